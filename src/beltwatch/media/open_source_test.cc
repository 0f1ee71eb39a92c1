#include "beltwatch/media/open_source.h"

#include "beltwatch/media/picture.h"
#include "beltwatch/media/test_media.h"

namespace beltwatch {
namespace {

using testing::HasSubstr;

std::string OpenError(const std::string& location, const SourceOptions& options = {}) {
  return ErrorOf([&] { OpenSource(location, options); });
}

TEST(OpenSource, AFolderGoesOnPastABadPictureAndKeepsItsNumber) {
  const ScratchFolder folder;
  WritePicture(folder / "f1.jpg", TestPicture({8, 8}));
  folder.Write("f2.jpg", "notes");
  WritePicture(folder / "f10.png", TestPicture({9, 9}));
  const auto source = OpenSource(folder.path(), {.folder_fps = 5});
  EXPECT_EQ(source->fps(), 5);
  EXPECT_FALSE(source->live());
  EXPECT_EQ(source->Next().value_or(Frame()).size(), cv::Size(8, 8));
  EXPECT_THAT(ErrorOf([&] { source->Next(); }), HasSubstr("f2.jpg: is not a JPEG"));
  const Frame last = source->Next().value_or(Frame());
  EXPECT_EQ(last.sequence, 2);
  EXPECT_DOUBLE_EQ(last.time.count(), 0.4);
  EXPECT_EQ(source->origin(), folder / "f10.png");
  EXPECT_FALSE(source->Next());
  EXPECT_FALSE(source->Next());
}

TEST(OpenSource, APictureIsOneFrameUnderAnyName) {
  const ScratchFolder folder;
  const Reading reading = ReadAll(folder.Write("snap:%d.mp4", EncodeJpeg(TestPicture({8, 6}))));
  ASSERT_EQ(reading.frames.size(), 1);
  EXPECT_EQ(reading.frames[0].size(), cv::Size(8, 6));
}

TEST(OpenSource, NamesTheCauseWhenThereIsNothingToRead) {
  const ScratchFolder folder;
  EXPECT_THAT(OpenError(folder.path()), HasSubstr("no pictures"));
  EXPECT_THAT(OpenError(folder / "a.mp4"), HasSubstr("a.mp4: no such file"));
  for (const char* mistyped : {"rtsp:/me:secret@here", " rtsp://me:secret@here"}) {
    EXPECT_THAT(OpenError(mistyped), HasSubstr("me:***@here: no such file, and a camera's URL"));
  }
  EXPECT_THAT(OpenError(""), HasSubstr("empty"));
  EXPECT_EQ(OpenError("nothing://me:secret@here"),
            "nothing://me:***@here: only rtsp:// URLs can be read");
  EXPECT_THAT(OpenError(folder.path(), {.folder_fps = -1}), HasSubstr("frame rate is -1"));
  EXPECT_THAT(OpenError(folder.path(), {.decode_threads = 0}), HasSubstr("decode_threads is 0"));
  EXPECT_THAT(OpenError(folder.path(), {.timeout = Seconds(0)}), HasSubstr("timeout is 0"));
}

TEST(OpenSource, LoadsV4l2AndRefusesADeviceThatIsNoCamera) {
  EXPECT_EQ(OpenError("/dev/video9999"), "/dev/video9999: no such camera");
  EXPECT_EQ(OpenError("/dev/null"), "/dev/null: is not a video capture device");
}

}  // namespace
}  // namespace beltwatch
