#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <vector>

#include "beltwatch/dataset/dataset.h"

namespace beltwatch {

// A picture's brightness on a coarse grid, scaled to a fixed mean and contrast.
struct Fingerprint {
  static constexpr int kSide = 32;

  std::array<std::uint8_t, size_t{kSide} * kSide> cells{};
  bool flat = true;   // Blank or damaged, and so the duplicate of nothing.
  std::string error;  // Why the picture cannot be decoded, if it cannot.
};

// Decodes a thumbnail of every sample's picture, in parallel.
std::vector<Fingerprint> TakeFingerprints(const std::vector<Sample>& samples,
                                          const ProgressCallback& progress = {});

// Sets of numbers that are merged pair by pair.
class Groups {
 public:
  explicit Groups(size_t count);

  // The lowest number in the set of `member`.
  size_t Find(size_t member);
  void Join(size_t a, size_t b);

 private:
  std::vector<size_t> parents_;
};

// Groups pictures that are the same but for compression, size, brightness or noise. Two frames of
// one camera are not the same if anything the size of a grid cell has moved.
//
// Takes n log n time by comparing only likely pairs, and so may miss a pair near the threshold.
Groups FindNearDuplicates(const std::vector<Fingerprint>& fingerprints);

}  // namespace beltwatch
