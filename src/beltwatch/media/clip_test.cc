#include "beltwatch/media/clip.h"

#include "beltwatch/media/coded_clip.h"
#include "beltwatch/media/demuxer.h"
#include "beltwatch/media/test_media.h"

namespace beltwatch {
namespace {

namespace fs = std::filesystem;
using namespace std::chrono_literals;

class ClipTest : public testing::Test {
 protected:
  // Four seconds at 25 frames a second, with a keyframe at each.
  fs::path Video(const std::string& name, const std::string& codec, const char* size = "96x64") {
    Ffmpeg(folder, fmt::format("-f lavfi -i testsrc2=s={}:r=25:d=4 -threads 1 -g 25 -c:v {} {}",
                               size, codec, name));
    return folder / name;
  }

  static PacketRing::Clock::time_point At(int frame) {
    return PacketRing::Clock::time_point(frame * 40ms);
  }

  // Plays a file as a camera that connects at frame `start` and states no size.
  static void Play(const fs::path& video, PacketRing& ring, int start = 0, int skipped = 0) {
    Demuxer demuxer(VideoKind::kFile, video, {});
    demuxer.stream().codecpar->width = demuxer.stream().codecpar->height = 0;
    ring.Start(demuxer.stream());
    for (int frame = 0; const auto packet = demuxer.Read(); ++frame) {
      if (frame >= skipped) ring.Add(*packet, At(start + frame));
    }
  }

  Reading Written(const std::shared_ptr<const CodedClip>& clip) {
    if (!clip) return {.errors = {"no clip"}};
    WriteClip(*clip, folder / "clip.mp4");
    return ReadAll(folder / "clip.mp4");
  }

  ScratchFolder folder;
};

constexpr const char* kH264 = "libx264 -sc_threshold 0 -bf 0";
constexpr const char* kH265 = "libx265 -x265-params log-level=none:pools=none:scenecut=0";

TEST_F(ClipTest, HasTheCamerasOwnFramesFromBeforeToAfter) {
  const std::vector<std::pair<std::string, std::string>> kinds = {
      {"plain.ts", kH264},
      {"bare.h264", kH264},
      {"reordered.mp4", "libx264 -sc_threshold 0 -bf 3"},
      {"open-gop.ts", kH265}};
  for (const auto& [name, codec] : kinds) {
    SCOPED_TRACE(name);
    const fs::path video = Video(name, codec);
    PacketRing ring;
    Play(video, ring);
    const Reading whole = ReadAll(video);
    const Reading clip = Written(ring.Cut(At(60), 1s, 1s));
    EXPECT_THAT(clip.errors, testing::IsEmpty());
    ASSERT_NEAR(std::ssize(clip.frames), 61, 4);
    for (int i = 0; i < 55; ++i) {
      ASSERT_EQ(cv::norm(clip.frames[i].planes[0], whole.frames[25 + i].planes[0]), 0) << i;
      ASSERT_NEAR(clip.frames[i].time.count(), i / 25.0, 0.002);
    }
  }
}

TEST_F(ClipTest, TheRingIsBoundedAndStartsAtAKeyframe) {
  const fs::path video = Video("belt.ts", kH264);
  PacketRing late;
  Play(video, late, 0, 10);
  EXPECT_EQ(late.Cut(At(20), 1s, 1s), nullptr);
  EXPECT_EQ(late.Cut(At(30), 9s, 9s)->packets.size(), 75);
  EXPECT_EQ(late.Cut(At(500), 1s, 1s), nullptr);

  PacketRing brief(1500ms);
  Play(video, brief);
  EXPECT_EQ(brief.Cut(At(99), 9s, 9s)->packets.size(), 50);

  PacketRing small(15s, 40'000);
  Play(video, small);
  const auto clip = small.Cut(At(99), 9s, 9s);
  ASSERT_NE(clip, nullptr);
  EXPECT_LE(clip->packets.size(), 50);
  EXPECT_TRUE(clip->packets[0].is_key());

  PacketRing tiny(15s, 100);
  Play(video, tiny);
  EXPECT_EQ(tiny.Cut(At(99), 9s, 9s), nullptr);
}

TEST_F(ClipTest, AClipStaysWithinOneConnection) {
  PacketRing ring;
  Play(Video("first.ts", kH264), ring);
  Play(Video("second.ts", kH264, "64x48"), ring, 110);
  const Reading before_loss = Written(ring.Cut(At(95), 500ms, 3s));
  EXPECT_EQ(before_loss.frames.size(), 25);
  EXPECT_EQ(before_loss.frames.at(0).size(), cv::Size(96, 64));
  const Reading after_return = Written(ring.Cut(At(115), 3s, 1s));
  EXPECT_EQ(after_return.frames.size(), 31);
  EXPECT_EQ(after_return.frames.at(0).size(), cv::Size(64, 48));
}

TEST_F(ClipTest, ASourceFeedsTheRingUnlessItIsRaw) {
  const auto cut = [](const fs::path& video) {
    const auto ring = std::make_shared<PacketRing>(600s);
    ReadAll(video, {.ring = ring});
    return ring->Cut(PacketRing::Clock::now(), 600s, 0s);
  };
  EXPECT_EQ(Written(cut(Video("belt.mkv", kH264))).frames.size(), 100);
  EXPECT_TRUE(BrowsersPlay(folder / "clip.mp4"));
  EXPECT_EQ(cut(Video("raw.nut", "rawvideo")), nullptr);
}

TEST_F(ClipTest, ConvertsWhatBrowsersCannotPlay) {
  for (const char* codec : {kH265, "mjpeg", "libx264 -pix_fmt yuv444p"}) {
    SCOPED_TRACE(codec);
    PacketRing ring;
    Play(Video("belt.mkv", codec), ring);
    const Reading clip = Written(ring.Cut(At(0), 1s, 1s));
    EXPECT_FALSE(BrowsersPlay(folder / "clip.mp4"));
    ConvertClip(folder / "clip.mp4", folder / "converted.mp4");
    EXPECT_TRUE(BrowsersPlay(folder / "converted.mp4"));
    const Reading converted = ReadAll(folder / "converted.mp4");
    ASSERT_EQ(converted.frames.size(), clip.frames.size());
    EXPECT_NEAR(converted.frames.back().time.count(), clip.frames.back().time.count(), 0.002);
    EXPECT_LT(Difference(converted.frames.back(), PlainRgb(clip.frames.back())), 10);
  }
  EXPECT_THAT(ErrorOf([&] { ConvertClip(folder.Write("bad.mp4", "text"), folder / "out.mp4"); }),
              testing::HasSubstr("bad.mp4"));
  EXPECT_FALSE(fs::exists(folder / "out.mp4"));
}

}  // namespace
}  // namespace beltwatch
