#include "beltwatch/media/video_writer.h"

#include "beltwatch/media/picture.h"
#include "beltwatch/media/test_media.h"

namespace beltwatch {
namespace {

using testing::HasSubstr;
using testing::IsEmpty;

TEST(VideoWriter, KeepsUnevenTimesInEveryContainer) {
  const ScratchFolder folder;
  const std::vector<double> times{0, 0.04, 0.08, 0.4, 0.44, 1.2, 1.24};
  for (const char* name : {"a%d:1.MP4", "a.mkv", "a.mov", "a.avi", "new/a.ts"}) {
    SCOPED_TRACE(name);
    VideoWriter writer(folder / name, 25);
    for (const double time : times) writer.Write(TestPicture({64, 48}), Seconds(100 + time));
    EXPECT_FALSE(std::filesystem::exists(folder / name));
    writer.Finish();
    const Reading reading = ReadAll(folder / name);
    EXPECT_THAT(reading.errors, IsEmpty());
    ASSERT_EQ(reading.frames.size(), times.size());
    for (size_t i = 0; i < times.size(); ++i) {
      EXPECT_NEAR(reading.frames[i].time.count(), times[i], 1e-3);
    }
  }
}

TEST(VideoWriter, PadsOddSizesScalesOthersAndKeepsColours) {
  const ScratchFolder folder;
  VideoWriter writer(folder / "a.mp4", 25, {.crf = 10});
  writer.Write(TestPicture({161, 121}), Seconds(0));
  writer.Write(TestPicture({300, 100}), Seconds(0));
  writer.Finish();
  const Reading reading = ReadAll(folder / "a.mp4");
  ASSERT_EQ(reading.frames.size(), 2);
  const cv::Mat expected = TestPicture({162, 122});
  for (const Frame& frame : reading.frames) {
    EXPECT_EQ(frame.colour_space, ColourSpace::kBt709);
    EXPECT_FALSE(frame.full_range);
    EXPECT_LT(Difference(frame, expected), 2);
  }
  Ffmpeg(folder, "-i a.mp4 -frames 1 a.png");
  EXPECT_LT(Difference(ReadPicture(folder / "a.png"), expected), 2.5);
}

TEST(VideoWriter, LeavesNothingUnlessFinished) {
  const ScratchFolder folder;
  VideoWriter(folder / "a.mp4", 25).Write(TestPicture({64, 48}), Seconds(0));
  EXPECT_THAT(ErrorOf([&] { VideoWriter(folder / "a.mp4", 25).Finish(); }), HasSubstr("no frames"));
  EXPECT_THAT(ErrorOf([&] { VideoWriter(folder / "a.gif", 25); }), HasSubstr("use .mp4"));
  EXPECT_THAT(ErrorOf([&] { VideoWriter(folder / "a.mp4", 0); }), HasSubstr("frame rate is 0"));
  EXPECT_THAT(ErrorOf([&] { VideoWriter(folder / "a.mp4", 25, {.crf = 99}); }), HasSubstr("crf"));
  EXPECT_TRUE(std::filesystem::is_empty(folder.path()));
  const auto file = folder.Write("file", "x");
  EXPECT_THAT(ErrorOf([&] { VideoWriter(file / "a.mp4", 25); }), HasSubstr("cannot be written"));
}

}  // namespace
}  // namespace beltwatch
