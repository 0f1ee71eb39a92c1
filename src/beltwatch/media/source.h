#pragma once

#include <optional>
#include <string>

#include "beltwatch/core/frame.h"

namespace beltwatch {

// Anything that gives frames: a picture, a folder, a video, a camera or the simulator.
// One thread at a time may use it.
class Source {
 public:
  virtual ~Source() = default;

  // The next frame, or nothing at the end. Throws Error for a frame or a stream that cannot be
  // read. The caller may go on: a folder continues with its next picture, and a source that
  // cannot continue reports its end.
  virtual std::optional<Frame> Next() = 0;

  // Where the frame last returned came from: a folder's picture, or else the source itself, with
  // any password hidden.
  virtual std::string origin() const = 0;

  // Frames per second, as declared or assumed.
  virtual double fps() const = 0;

  // Whether frames arrive in real time, so that a slow reader must drop some.
  virtual bool live() const { return false; }

  // Makes a Next() that waits for a camera, now or later, report the end instead. This alone may
  // be called from any thread.
  virtual void Interrupt() {}
};

}  // namespace beltwatch
