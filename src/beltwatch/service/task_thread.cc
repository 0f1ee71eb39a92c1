#include "beltwatch/service/task_thread.h"

#include <pthread.h>
#include <sys/resource.h>

#include "beltwatch/service/log.h"

namespace beltwatch {
namespace {

constexpr int kBackgroundNiceness = 5;

void Attempt(const TaskThread::Task& task) {
  try {
    task();
  } catch (const std::exception& error) {
    LogWarning(error.what());
  }
}

}  // namespace

void SetUpThread(const char* name, Urgency urgency) {
  pthread_setname_np(pthread_self(), name);
  // On Linux this is the calling thread's alone.
  if (urgency == Urgency::kBackground) {
    setpriority(PRIO_PROCESS, 0, getpriority(PRIO_PROCESS, 0) + kBackgroundNiceness);
  }
}

TaskThread::TaskThread(const char* name, Urgency urgency, Seconds period, Task tick)
    : thread_([=, this, tick = std::move(tick)] {
        SetUpThread(name, urgency);
        Run(period, tick);
      }) {}

TaskThread::~TaskThread() {
  {
    const std::scoped_lock lock(mutex_);
    closing_ = true;
  }
  posted_.notify_one();
  thread_.join();
}

void TaskThread::Post(Task task) {
  {
    const std::scoped_lock lock(mutex_);
    tasks_.push_back(std::move(task));
  }
  posted_.notify_one();
}

bool TaskThread::closing() const {
  const std::scoped_lock lock(mutex_);
  return closing_;
}

void TaskThread::Run(Seconds period, const Task& tick) {
  Instant due = SteadyClock::now();
  while (true) {
    if (SteadyClock::now() >= due) {
      Attempt(tick);
      due = SteadyClock::now() + period;
    }
    std::unique_lock lock(mutex_);
    if (!posted_.wait_until(lock, due, [&] { return closing_ || !tasks_.empty(); })) continue;
    if (tasks_.empty()) break;
    const Task task = std::move(tasks_.front());
    tasks_.pop_front();
    lock.unlock();
    Attempt(task);
  }
  Attempt(tick);
}

}  // namespace beltwatch
