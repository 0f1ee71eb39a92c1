#pragma once

#include <cstddef>
#include <functional>

namespace beltwatch {

// The number of cores that this process may run on.
int AvailableCores();

// Calls `job(0)` to `job(count - 1)` on up to `threads` threads, the caller's among them, and
// returns when all are done. If a job throws, no more start and the exception reaches the caller.
void ParallelFor(size_t count, const std::function<void(size_t)>& job,
                 int threads = AvailableCores());

}  // namespace beltwatch
