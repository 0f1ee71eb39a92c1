#pragma once

#include "beltwatch/core/error.h"

namespace beltwatch {

// What was asked for does not exist.
class NotFound : public Error {
 public:
  using Error::Error;
};

// The request is sound, but the present state does not allow it.
class Conflict : public Error {
 public:
  using Error::Error;
};

}  // namespace beltwatch
