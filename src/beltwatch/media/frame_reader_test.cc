#include "beltwatch/media/frame_reader.h"

#include <future>

#include "beltwatch/media/test_media.h"

namespace beltwatch {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;

// Follows a script: 'f' is a frame of 300 bytes, 'e' an Error, 'x' a bug, and '.' waits for
// Interrupt().
class ScriptedSource : public Source {
 public:
  ScriptedSource(std::string script, bool live) : script_(std::move(script)), live_(live) {}

  std::optional<Frame> Next() override {
    const int index = calls++;
    const char step = script_[index];
    if (step == 'e') throw Error("bad {}", index);
    if (step == 'x') throw std::logic_error("bug");
    if (step == '.') interrupted_.wait(false);
    if (step != 'f') return std::nullopt;
    Frame frame = Frame::FromRgb(cv::Mat::zeros(10, 10, CV_8UC3));
    frame.sequence = index;
    return frame;
  }
  std::string origin() const override { return fmt::format("at {}", calls - 1); }
  double fps() const override { return 25; }
  bool live() const override { return live_; }
  void Interrupt() override {
    interrupted_ = true;
    interrupted_.notify_all();
  }

  std::atomic<int> calls = 0;

 private:
  std::string script_;
  bool live_;
  std::atomic<bool> interrupted_ = false;
};

class FrameReaderTest : public testing::Test {
 protected:
  void Start(const std::string& script, bool live, const FrameReaderOptions& options = {}) {
    auto source = std::make_unique<ScriptedSource>(script, live);
    source_ = source.get();
    reader_ = std::make_unique<FrameReader>(std::move(source), &stop_, options);
  }

  void AwaitCalls(int calls) const {
    while (source_->calls < calls) std::this_thread::sleep_for(std::chrono::milliseconds(1));
  }

  // Each item's origin, or its error.
  std::vector<std::string> Take() {
    std::vector<std::string> taken;
    for (const auto& item : reader_->Take()) taken.push_back(item.frame ? item.origin : item.error);
    return taken;
  }

  std::atomic<bool> stop_ = false;
  ScriptedSource* source_ = nullptr;
  std::unique_ptr<FrameReader> reader_;
};

TEST_F(FrameReaderTest, AFileWaitsAndComesInFullBatchesInOrder) {
  Start("fefff", false, {.max_items = 3});
  AwaitCalls(3);
  std::this_thread::sleep_for(std::chrono::milliseconds(30));
  EXPECT_EQ(source_->calls, 3);
  EXPECT_THAT(Take(), ElementsAre("at 0", "bad 1", "at 2"));
  EXPECT_THAT(Take(), ElementsAre("at 3", "at 4"));
  EXPECT_THAT(Take(), IsEmpty());
  EXPECT_EQ(reader_->dropped(), 0);
}

TEST_F(FrameReaderTest, BytesBoundTheQueueButOneFrameAlwaysFits) {
  Start("fff", false, {.max_bytes = 600});
  EXPECT_EQ(Take().size(), 2);
  Start("fff", false, {.max_bytes = 0});
  EXPECT_EQ(Take().size(), 1);
}

TEST_F(FrameReaderTest, ALiveSourceDropsItsOldestFramesButNoError) {
  Start("feffff.", true, {.max_items = 3});
  AwaitCalls(7);
  EXPECT_THAT(Take(), ElementsAre("bad 1", "at 4", "at 5"));
  EXPECT_EQ(reader_->dropped(), 3);
}

TEST_F(FrameReaderTest, ErrorsAloneCannotOverfillALiveQueue) {
  Start("eeeee", true, {.max_items = 2});
  AwaitCalls(2);
  std::this_thread::sleep_for(std::chrono::milliseconds(30));
  EXPECT_EQ(source_->calls, 2);
}

TEST_F(FrameReaderTest, ALiveFrameComesAtOnceAndStopEndsTheWaitForTheNext) {
  Start("f.", true);
  EXPECT_THAT(Take(), ElementsAre("at 0"));
  auto waiting = std::async(std::launch::async, [&] { return Take(); });
  EXPECT_EQ(waiting.wait_for(std::chrono::milliseconds(50)), std::future_status::timeout);
  stop_ = true;
  EXPECT_THAT(waiting.get(), IsEmpty());
}

TEST_F(FrameReaderTest, AnUnexpectedExceptionIsReportedAndEndsTheReading) {
  Start("fxf", false);
  EXPECT_THAT(Take(), ElementsAre("at 0", "at 1: bug"));
  EXPECT_THAT(Take(), IsEmpty());
}

}  // namespace
}  // namespace beltwatch
