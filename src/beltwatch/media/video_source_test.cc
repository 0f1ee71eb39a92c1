#include "beltwatch/media/picture.h"
#include "beltwatch/media/test_media.h"

namespace beltwatch {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

constexpr size_t kFrames = 40;
constexpr std::string_view kH265ReferenceSlice("\0\0\1\2\1", 5);

// Clips of 40 frames at 10 fps, with B-frames and a keyframe every 10. Starting ffmpeg is what
// takes time, so they are made once.
const ScratchFolder& Clips() {
  static const ScratchFolder folder;
  if (std::filesystem::exists(folder / "h264.mp4")) return folder;
  Ffmpeg(folder,
         "-f lavfi -i testsrc2=160x120:r=10:d=4 "
         "-c:v libx264 -g 10 -bf 2 -sc_threshold 0 h264.mp4 "
         "-c:v libx264 -g 10 -x264-params open-gop=1:b-adapt=0:scenecut=0 open-gop.ts "
         "-c:v libx265 -preset ultrafast -x265-params keyint=10:log-level=none h265.mp4 "
         "-c:v mjpeg mjpeg.avi -c:v mjpeg raw.mjpeg -c:v libx264 -g 10 h264.avi");
  Ffmpeg(folder,
         "-i h264.mp4 -i h265.mp4 -f lavfi -i sine=d=5 -ss 0.55 -i h264.mp4 -i mjpeg.avi "
         "-map 0 -c copy h264.mkv -map 0 -c copy h264.ts -map 0 -c copy raw.h264 "
         "-map 0 -c copy h264.m2ts -map 0 -c copy h264.flv "
         "-map 0 -c copy -bsf h264_mp4toannexb -f vob program.mp4 "
         "-map 0 -c copy -movflags faststart faststart.mp4 -map 0 -c copy -live 1 live.mkv "
         "-map 0 -c copy -movflags frag_keyframe+empty_moov fragments.mp4 "
         "-map 2 -map 0 -c:v copy sound.mp4 -map 3 -c copy edited.mp4 -map 2 audio.m4a "
         "-map 1 -c copy h265.mkv -map 1 -c copy h265.ts -map 1 -c copy raw.hevc "
         "-map 4 -c copy -f avi - > live.avi");
  return folder;
}

bool SamePixels(const Frame& a, const Frame& b) {
  return a.size() == b.size() && cv::norm(a.planes[0], b.planes[0]) == 0;
}

// Every frame given is one of the whole clip's: none is half decoded. It also has the same time,
// unless the format stores no display times to tell that a frame is missing.
void ExpectOnlySoundFrames(const Reading& part, const std::string& clip) {
  const Reading whole = ReadAll(Clips() / clip);
  for (const Frame& frame : part.frames) {
    const auto same = std::ranges::find_if(whole.frames, std::bind_front(SamePixels, frame));
    ASSERT_TRUE(same != whole.frames.end()) << frame.sequence;
    if (clip == "h264.avi" || clip == "raw.hevc") continue;
    EXPECT_NEAR(frame.time.count(), same->time.count(), 1e-3);
  }
}

class VideoTest : public testing::Test {
 protected:
  Frame FirstFrame(const std::string& name) { return ReadAll(folder_ / name).frames.at(0); }

  std::string OpenError(const std::string& name, const std::string& bytes) {
    return ErrorOf([&] { OpenSource(folder_.Write(name, bytes)); });
  }

  ScratchFolder folder_;
};

TEST_F(VideoTest, ReadsEveryFrameOfAWholeFileOnTime) {
  for (const std::string name :
       {"h264.mp4",      "h264.mkv",      "h264.ts",   "h264.m2ts",   "h264.avi",
        "h264.flv",      "raw.h264",      "h265.mp4",  "h265.mkv",    "h265.ts",
        "raw.hevc",      "mjpeg.avi",     "raw.mjpeg", "open-gop.ts", "program.mp4",
        "faststart.mp4", "fragments.mp4", "live.mkv",  "live.avi",    "sound.mp4"}) {
    for (const int threads : {1, 3}) {
      SCOPED_TRACE(fmt::format("{} on {} threads", name, threads));
      const auto path = folder_.Write("皮带 %d:" + name, BytesOf(Clips() / name));
      const Reading reading = ReadAll(path, {.decode_threads = threads});
      const double fps = name == "raw.mjpeg" ? 25 : 10;
      EXPECT_THAT(reading.errors, IsEmpty());
      EXPECT_NEAR(reading.fps, fps, 0.01);
      ASSERT_EQ(reading.frames.size(), kFrames);
      for (int i = 0; i < std::ssize(reading.frames); ++i) {
        ASSERT_EQ(reading.frames[i].sequence, i);
        ASSERT_NEAR(reading.frames[i].time.count(), i / fps, 1e-3);
      }
    }
  }
}

TEST_F(VideoTest, IgnoresBytesAfterAWholeFile) {
  for (const char* name : {"faststart.mp4", "h264.mp4", "h264.mkv", "mjpeg.avi", "h264.ts"}) {
    for (const std::string& tail : {std::string(100, '\0'), std::string("recorded by unit 7\n")}) {
      const Reading reading = ReadAll(folder_.Write(name, BytesOf(Clips() / name) + tail));
      EXPECT_THAT(reading.errors, IsEmpty()) << name;
      EXPECT_EQ(reading.frames.size(), kFrames) << name;
    }
  }
}

TEST_F(VideoTest, HonoursAnEditList) {
  const Reading reading = ReadAll(Clips() / "edited.mp4");
  EXPECT_THAT(reading.errors, IsEmpty());
  ASSERT_EQ(reading.frames.size(), 34);
  EXPECT_EQ(reading.frames[0].time.count(), 0);
  EXPECT_TRUE(SamePixels(reading.frames[0], ReadAll(Clips() / "h264.mp4").frames[6]));
}

TEST_F(VideoTest, StartsAtTheFirstKeyframeOfARecordingBegunMidway) {
  for (const char* name : {"h264.ts", "h265.ts", "open-gop.ts", "raw.h264", "raw.hevc"}) {
    SCOPED_TRACE(name);
    const std::string bytes = BytesOf(Clips() / name);
    const Reading whole = ReadAll(Clips() / name);
    const Reading part = ReadAll(folder_.Write(name, bytes.substr(bytes.size() * 3 / 8)));
    EXPECT_THAT(part.errors, IsEmpty());
    ASSERT_EQ(part.frames.size(), 20);
    EXPECT_EQ(part.frames[0].sequence, 0);
    for (int i = 0; i < 20; ++i) EXPECT_TRUE(SamePixels(part.frames[i], whole.frames[20 + i]));
  }
}

TEST_F(VideoTest, GivesTheGoodFramesOfATruncatedFileAndThenOneError) {
  for (const char* name :
       {"faststart.mp4", "fragments.mp4", "h264.mkv", "h265.mkv", "live.mkv", "h264.avi",
        "mjpeg.avi", "live.avi", "h264.ts", "h265.ts", "h264.m2ts", "h264.flv"}) {
    const std::string bytes = BytesOf(Clips() / name);
    for (const size_t percent : {41, 63, 87}) {
      SCOPED_TRACE(fmt::format("{}% of {}", percent, name));
      const Reading part =
          ReadAll(folder_.Write(name, bytes.substr(0, bytes.size() * percent / 100 | 1)));
      EXPECT_THAT(part.errors, ElementsAre(AllOf(HasSubstr(name), HasSubstr("truncated"))));
      EXPECT_GE(part.frames.size(), kFrames * percent / 100 - 8);
      ExpectOnlySoundFrames(part, name);
    }
  }
}

TEST_F(VideoTest, ReportsDamageOnceAndResumesAtAKeyframe) {
  for (const char* name : {"h264.mp4", "h265.mp4", "raw.h264", "mjpeg.avi"}) {
    SCOPED_TRACE(name);
    std::string bytes = BytesOf(Clips() / name);
    const size_t middle = bytes.size() * 3 / 8;
    if (name == std::string("mjpeg.avi")) {
      bytes.replace(bytes.find("\xFF\xDA", middle) + 100, 2, "\xFF\xD9");
    } else if (name == std::string("raw.h264")) {
      bytes.erase(bytes.find(std::string("\0\0\1\x41", 4), middle) + 100, 100);
    } else if (name == std::string("h265.mp4")) {
      // H.265 shows no damage inside a slice, so this spoils the length that stands before one.
      const std::string raw = BytesOf(Clips() / "raw.hevc");
      const size_t slice = raw.find(kH265ReferenceSlice, raw.size() * 3 / 8) + 3;
      bytes[bytes.find(raw.substr(slice, 32)) - 4] = '\x7F';
    } else {
      bytes.replace(middle, 3000, 3000, '\xFF');
    }
    const Reading part = ReadAll(folder_.Write(name, bytes));
    EXPECT_THAT(part.errors,
                ElementsAre(testing::ContainsRegex("is damaged: .* from frame 1[0-9] on")));
    EXPECT_GE(part.frames.size(), 28);
    EXPECT_EQ(part.frames.back().sequence, kFrames - 1);
    ExpectOnlySoundFrames(part, name);
  }
}

TEST_F(VideoTest, GivesNoGreyFramesAfterALostH265Reference) {
  std::string bytes = BytesOf(Clips() / "raw.hevc");
  const size_t slice = bytes.find(kH265ReferenceSlice, bytes.size() * 5 / 16);
  bytes.erase(slice, bytes.find(kH265ReferenceSlice.substr(0, 3), slice + 3) - slice);
  const Reading part = ReadAll(folder_.Write("a.hevc", bytes));
  EXPECT_THAT(part.errors, ElementsAre(HasSubstr("is damaged")));
  EXPECT_GE(part.frames.size(), 28);
  ExpectOnlySoundFrames(part, "raw.hevc");
}

TEST_F(VideoTest, NamesTheCauseForWhatIsNoVideo) {
  EXPECT_THAT(OpenError("a.mp4", ""), HasSubstr("a.mp4: is empty"));
  for (const char* name : {"a.mp4", "a.txt", "a.jpg", "a.ts"}) {
    EXPECT_THAT(OpenError(name, std::string(5000, 'x')), HasSubstr("is not a video")) << name;
  }
  EXPECT_THAT(OpenError("a.h264", "some notes\n"), HasSubstr("no video frame"));
  EXPECT_THAT(OpenError("a.mp4", BytesOf(Clips() / "audio.m4a")), HasSubstr("no video stream"));
  EXPECT_THAT(OpenError("a.mp4", BytesOf(Clips() / "h264.mp4").substr(0, 9000)),
              HasSubstr("a.mp4: is truncated"));
  EXPECT_THAT(OpenError("a.mp4", BytesOf(Clips() / "faststart.mp4").substr(0, 2000)),
              HasSubstr("a.mp4: is truncated"));
}

TEST_F(VideoTest, RefusesHugeFrames) {
  std::string bytes = BytesOf(Clips() / "h264.mp4");
  EXPECT_THAT(OpenError("a.y4m", "YUV4MPEG2 W9000 H8000 F25:1\nFRAME\n" + bytes),
              AllOf(HasSubstr("9000x8000"), HasSubstr("64 megapixels")));
}

TEST_F(VideoTest, FollowsNoPlaylistToAnotherFile) {
  folder_.Write("real.ts", BytesOf(Clips() / "h264.ts"));
  const std::string hls = "#EXTM3U\n#EXT-X-TARGETDURATION:4\n#EXTINF:4,\nreal.ts\n#EXT-X-ENDLIST\n";
  EXPECT_THAT(OpenError("a.m3u8", hls), HasSubstr("is not a video"));
  EXPECT_THAT(OpenError("a.mp4", "ffconcat version 1.0\nfile real.ts\n"),
              HasSubstr("is not a video"));
  EXPECT_THAT(ErrorOf([&] { OpenSource("concat:" + (folder_ / "real.ts").string()); }),
              HasSubstr("no such file"));
}

TEST_F(VideoTest, FollowsAChangeOfSizeAndAClockThatRestarts) {
  Ffmpeg(folder_, "-f lavfi -i testsrc2=96x64:r=10:d=1 -c:v libx264 -pix_fmt yuv420p10 b.ts");
  const Reading reading =
      ReadAll(folder_.Write("joined.ts", BytesOf(Clips() / "h264.ts") + BytesOf(folder_ / "b.ts")));
  EXPECT_THAT(reading.errors, IsEmpty());
  ASSERT_EQ(reading.frames.size(), 50);
  EXPECT_EQ(reading.frames[39].size(), cv::Size(160, 120));
  EXPECT_EQ(reading.frames[40].size(), cv::Size(96, 64));
  EXPECT_NEAR(reading.frames[49].time.count(), 4.9, 1e-3);
}

TEST_F(VideoTest, GivesTrueColoursForEveryPixelFormat) {
  struct Case {
    const char* name;
    const char* arguments;
    ColourSpace space;
  };
  const std::vector<Case> cases{
      {"nv12.nut", "-c:v rawvideo -pix_fmt nv12", ColourSpace::kBt601},
      {"yuyv.nut", "-c:v rawvideo -pix_fmt yuyv422", ColourSpace::kBt601},
      {"bgr.avi", "-c:v rawvideo -pix_fmt bgr24", ColourSpace::kRgb},
      {"odd.mkv", "-c:v ffv1 -pix_fmt yuv420p", ColourSpace::kBt601},
      {"jpeg.avi", "-c:v mjpeg -q 1 -pix_fmt yuvj422p", ColourSpace::kBt601},
      {"709.mp4", "-qp 0 -pix_fmt yuv444p -colorspace bt709", ColourSpace::kBt709},
      {"full.mp4", "-qp 0 -pix_fmt yuv444p -colorspace bt709 -color_range pc", ColourSpace::kBt709},
      {"deep.mp4", "-qp 0 -pix_fmt yuv444p10 -colorspace bt2020nc", ColourSpace::kBt2020}};
  const cv::Mat picture = TestPicture({161, 121});
  WritePicture(folder_ / "in.png", picture);
  std::string outputs;
  for (const Case& c : cases) outputs += fmt::format(" {} {}", c.arguments, c.name);
  Ffmpeg(folder_,
         "-i in.png -c:v rawvideo -pix_fmt gray grey.nut "
         "-s 64x720 -pix_fmt yuv420p tall.y4m -s 64x720 -c:v mjpeg tall.avi" +
             outputs);
  for (const Case& c : cases) {
    const Frame frame = FirstFrame(c.name);
    EXPECT_EQ(frame.colour_space, c.space) << c.name;
    EXPECT_LT(Difference(frame, picture), 1.5) << c.name;
  }
  cv::Mat grey;
  cv::cvtColor(picture, grey, cv::COLOR_RGB2GRAY);
  cv::cvtColor(grey, grey, cv::COLOR_GRAY2RGB);
  EXPECT_LT(Difference(FirstFrame("grey.nut"), grey), 1);
  EXPECT_EQ(FirstFrame("tall.y4m").colour_space, ColourSpace::kBt709);
  EXPECT_EQ(FirstFrame("tall.avi").colour_space, ColourSpace::kBt601);
}

TEST_F(VideoTest, TurnsAndMirrorsAsFfmpegDoes) {
  std::string tag_inputs, tag_outputs, inputs, outputs;
  for (int i = 0; i < 8; ++i) {
    tag_inputs += fmt::format(" -display_rotation {} {} -i {}", i % 4 * 90,
                              i < 4 ? "" : "-display_hflip", (Clips() / "h264.mp4").string());
    tag_outputs += fmt::format(" -map {0} -frames 2 -c copy {0}.mp4", i);
    inputs += fmt::format(" -i {}.mp4", i);
    outputs += fmt::format(" -map {0} -frames 1 {0}.y4m", i);
  }
  Ffmpeg(folder_, tag_inputs + tag_outputs);
  Ffmpeg(folder_, inputs + outputs);
  for (int i = 0; i < 8; ++i) {
    const Frame frame = FirstFrame(fmt::format("{}.mp4", i));
    EXPECT_EQ(frame.size().width, i % 2 == 0 ? 160 : 120);
    EXPECT_EQ(Difference(frame, PlainRgb(FirstFrame(fmt::format("{}.y4m", i)))), 0) << i;
  }
}

}  // namespace
}  // namespace beltwatch
