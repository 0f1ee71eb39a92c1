#pragma once

#include <condition_variable>
#include <deque>
#include <functional>
#include <future>
#include <mutex>
#include <thread>

#include "beltwatch/service/clock.h"

namespace beltwatch {

// Background threads give way to the frame path and the decision loop.
enum class Urgency : bool { kBackground, kUrgent };

// Names the calling thread for `top`, in at most 15 characters. The threads that it starts inherit
// its urgency.
void SetUpThread(const char* name, Urgency urgency);

// A thread that does what it is given, in order, and calls `tick` once every `period`.
class TaskThread {
 public:
  using Task = std::function<void()>;

  TaskThread(const char* name, Urgency urgency, Seconds period, Task tick);
  ~TaskThread();  // Finishes the waiting tasks, and ticks once more.

  // Does not wait. What the task throws is logged.
  void Post(Task task);

  // Waits for the task, and passes on its result or exception.
  template <typename Function>
  auto Call(Function function) {
    auto task = std::make_shared<std::packaged_task<decltype(function())()>>(std::move(function));
    auto result = task->get_future();
    Post([task] { (*task)(); });
    return result.get();
  }

  // Whether the destructor has begun.
  bool closing() const;

 private:
  void Run(Seconds period, const Task& tick);

  mutable std::mutex mutex_;  // Guards the two members after the condition.
  std::condition_variable posted_;
  std::deque<Task> tasks_;
  bool closing_ = false;
  std::thread thread_;
};

}  // namespace beltwatch
