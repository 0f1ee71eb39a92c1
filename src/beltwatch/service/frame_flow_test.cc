#include "beltwatch/service/frame_flow.h"

#include <atomic>
#include <thread>

#include "support/support.h"

namespace beltwatch {
namespace {

Instant At(double seconds) { return Instant() + Seconds(seconds); }

TEST(FrameQueue, ShedsEvenlyAndBoundsLagUnderOverload) {
  FrameQueue queue;
  std::int64_t next = 0;
  std::int64_t accounted = 0;
  for (int turn = 1; turn <= 200; ++turn) {
    const double now = turn * 0.1;  // Time for 10 frames a second, of 25.
    for (; static_cast<double>(next) * 0.04 <= now; ++next) {
      queue.Push({{.sequence = next}, At(static_cast<double>(next) * 0.04)});
    }
    const ArrivedFrame taken = queue.Take(At(now));
    accounted += taken.shed + 1;
    EXPECT_EQ(accounted, taken.frame.sequence + 1);
    EXPECT_LE(At(now) - taken.arrival, FrameQueue::kLongestWait);
    if (turn > 10) {
      EXPECT_THAT(taken.shed, testing::AnyOf(1, 2));
    }
  }
}

TEST(FrameQueue, KeepsABurstAndTheNewestFrame) {
  FrameQueue queue;
  for (int i = 0; i < 8; ++i) queue.Push({.arrival = At(0), .damaged = 1});
  for (int i = 0; i < 5; ++i) EXPECT_EQ(queue.Take(At(0.1)).shed, 0);
  const ArrivedFrame last = queue.Take(At(60));
  EXPECT_EQ(last.shed, 2);
  EXPECT_EQ(last.damaged, 3);
  queue.Close();
  EXPECT_FALSE(queue.Wait());
}

TEST(Turnstile, AdmitsNoMoreThanItsWidth) {
  Turnstile turns(2);
  std::atomic<int> inside = 0;
  std::vector<std::jthread> threads(6);
  for (std::jthread& thread : threads) {
    thread = std::jthread([&] {
      for (int i = 0; i < 20; ++i) {
        const std::scoped_lock turn(turns);
        EXPECT_LE(++inside, 2);
        std::this_thread::sleep_for(std::chrono::microseconds(200));
        --inside;
      }
    });
  }
}

TEST(BacklogMeter, TellsASlowDecoderFromASlowCameraClock) {
  const auto falls_behind = [](double interval_s, double idle_s) {
    BacklogMeter meter;
    bool behind = false;
    for (int i = 0; i < 1000; ++i) {
      behind = behind || meter.Behind(At(i * interval_s), Seconds(i * 0.04), Seconds(idle_s));
    }
    return behind;
  };
  EXPECT_TRUE(falls_behind(0.05, 0));
  EXPECT_FALSE(falls_behind(0.04, 0));
  EXPECT_FALSE(falls_behind(0.2, 0.19));
}

}  // namespace
}  // namespace beltwatch
