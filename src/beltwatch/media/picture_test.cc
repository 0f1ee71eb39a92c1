#include "beltwatch/media/picture.h"

#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

#include <opencv2/imgcodecs.hpp>

#include "beltwatch/media/test_media.h"

namespace beltwatch {
namespace {

namespace fs = std::filesystem;
using std::string_literals::operator""s;
using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;

const std::vector<int> kProgressive{cv::IMWRITE_JPEG_PROGRESSIVE, 1};
const std::vector<int> kRestarts{cv::IMWRITE_JPEG_RST_INTERVAL, 2};
const std::vector<std::pair<std::string, std::vector<int>>> kKinds{
    {".jpg", {}},
    {".jpg", kProgressive},
    {".jpg", kRestarts},
    {".jpg", {cv::IMWRITE_JPEG_SAMPLING_FACTOR, cv::IMWRITE_JPEG_SAMPLING_FACTOR_411}},
    {".jpg", {cv::IMWRITE_JPEG_SAMPLING_FACTOR, cv::IMWRITE_JPEG_SAMPLING_FACTOR_440}},
    {".png", {}},
    {".bmp", {}},
    {".tif", {}},
    {".webp", {}},
    {".webp", {cv::IMWRITE_WEBP_QUALITY, 90}}};

std::string Encoded(const std::string& extension, const cv::Mat& pixels,
                    const std::vector<int>& settings = {}) {
  std::vector<uchar> bytes;
  cv::imencode(extension, pixels, bytes, settings);
  return {bytes.begin(), bytes.end()};
}

cv::Mat Judge(const fs::path& path) { return cv::imread(path.string(), cv::IMREAD_COLOR_RGB); }

cv::Mat Noise(cv::Size size) {
  cv::Mat noise(size, CV_8UC3);
  cv::RNG(1).fill(noise, cv::RNG::UNIFORM, 0, 256);
  return noise;
}

std::string WithSegment(std::string jpeg, char marker, const std::string& body) {
  const size_t length = body.size() + 2;
  const std::string head{'\xFF', marker, static_cast<char>(length / 256),
                         static_cast<char>(length)};
  return jpeg.insert(2, head + body);
}

std::string Exif(char orientation, bool little_endian) {
  return little_endian
             ? "II*\0\x08\0\0\0\x01\0\x12\x01\x03\0\x01\0\0\0"s + orientation + "\0\0\0\0\0\0\0"s
             : "MM\0*\0\0\0\x08\0\x01\x01\x12\0\x03\0\0\0\x01\0"s + orientation + "\0\0\0\0\0\0"s;
}

class PictureTest : public testing::Test {
 protected:
  void ExpectAsJudge(const fs::path& path) {
    const cv::Mat expected = Judge(path);
    EXPECT_LT(Difference(ReadPicture(path), expected), 1.5) << path;
    EXPECT_EQ(ReadPictureSize(path), expected.size()) << path;
  }

  std::string ErrorFor(const std::string& bytes) {
    const fs::path path = folder_.Write("bad.jpg", bytes);
    std::string error = ErrorOf([&] { ReadPicture(path); });
    EXPECT_EQ(ErrorOf([&] { ReadThumbnail(path); }), error);
    return error;
  }

  ScratchFolder folder_;
  cv::Mat picture_ = TestPicture({161, 131});
};

TEST_F(PictureTest, ReadsEachFormatByContentInColourAndGrey) {
  cv::Mat grey;
  cv::extractChannel(picture_, grey, 0);
  for (const auto& [extension, settings] : kKinds) {
    SCOPED_TRACE(extension + testing::PrintToString(settings));
    ExpectAsJudge(folder_.Write("皮带 %03d:1.png", Encoded(extension, picture_, settings)));
    ExpectAsJudge(folder_.Write("grey", Encoded(extension, grey, settings)));
  }
}

TEST_F(PictureTest, ReadsDeepPaletteAndOneBitPictures) {
  WritePicture(folder_ / "in.png", picture_);
  Ffmpeg(folder_,
         "-i in.png -pix_fmt rgb48be a.png -pix_fmt gray16be b.png -pix_fmt pal8 c.png "
         "-pix_fmt monob d.png -pix_fmt rgb48le -compression_algo deflate e.tif");
  for (const char* name : {"a.png", "b.png", "c.png", "d.png", "e.tif"}) {
    ExpectAsJudge(folder_ / name);
  }
}

TEST_F(PictureTest, ReadsCmykJpeg) {
  // Nothing here writes CMYK, so this is one flat block for each ink, built back to front.
  std::string bytes = "\xFF\xD8\x50\0\x10\0\x70\0\x60\0\xFF\xD9"s;
  bytes = WithSegment(bytes, '\xDA', "\4C\0M\0Y\0K\0\0\x3F\0"s);
  bytes = WithSegment(bytes, '\xC4', "\0\1"s + std::string(15, '\0') + "\7");
  bytes = WithSegment(bytes, '\xC4', "\x10\0\0\0\0\0\0\0\1"s + std::string(9, '\0'));
  bytes = WithSegment(bytes, '\xC0', "\x08\0\x08\0\x08\4C\x11\0M\x11\0Y\x11\0K\x11\0"s);
  bytes = WithSegment(bytes, '\xDB', '\0' + std::string(64, 8));
  bytes = WithSegment(bytes, '\xEE', "Adobe\0\x64\0\0\0\0\0"s);
  ExpectAsJudge(folder_.Write("cmyk.jpg", bytes));
}

TEST_F(PictureTest, ShowsTransparencyOverBlack) {
  const cv::Mat bgra(9, 7, CV_8UC4, cv::Scalar(50, 100, 200, 128));
  for (const char* extension : {".png", ".webp"}) {
    const Frame frame = ReadPicture(folder_.Write("a", Encoded(extension, bgra)));
    EXPECT_EQ(Difference(frame, cv::Mat(9, 7, CV_8UC3, cv::Scalar(100, 50, 25))), 0) << extension;
  }
}

TEST_F(PictureTest, TurnsUprightForEveryExifValue) {
  for (char value = 1; value <= 8; ++value) {
    SCOPED_TRACE(static_cast<int>(value));
    for (const bool little_endian : {false, true}) {
      const std::string exif = Exif(value, little_endian);
      const std::string jpeg = WithSegment(Encoded(".jpg", picture_), '\xE1', "Exif\0\0"s + exif);
      ExpectAsJudge(folder_.Write("a.jpg", jpeg));
      const std::vector<std::vector<uchar>> metadata{{exif.begin(), exif.end()}};
      for (const char* name : {"a.png", "a.webp"}) {
        cv::imwriteWithMetadata(folder_ / name, picture_, {cv::IMAGE_METADATA_EXIF}, metadata);
        EXPECT_LT(Difference(ReadPicture(folder_ / name), Judge(folder_ / "a.jpg")), 2) << name;
        EXPECT_EQ(ReadPictureSize(folder_ / name).width, value >= 5 ? 131 : 161) << name;
      }
    }
  }
}

TEST_F(PictureTest, AcceptsTheOdditiesOfCameras) {
  const std::string jpeg = Encoded(".jpg", picture_);
  const std::string thumbnail = Encoded(".jpg", Noise({16, 16}));
  const cv::Mat expected = Judge(folder_.Write("clean.jpg", jpeg));
  int index = 0;
  for (const std::string& odd :
       {jpeg + std::string(999, '\0'), jpeg + "\xFF\xC4 trailer", jpeg + thumbnail,
        jpeg.substr(0, jpeg.size() - 2), WithSegment(jpeg, '\xE5', ""),
        WithSegment(jpeg, '\xE0', "AVI1\0\0\0\0"s), WithSegment(jpeg, '\xE1', "Exif\0\0junk"s),
        WithSegment(jpeg, '\xE1', "Exif\0\0II*\0\xFF\xFF\xFF\x7F....."s),
        WithSegment(jpeg, '\xE1', "Exif\0\0"s + Exif(0, true) + thumbnail),
        WithSegment(jpeg, '\xE1', "Exif\0\0"s + Exif(9, true)),
        WithSegment(jpeg, '\xE2', "ICC_PROFILE\0\x05\x02junk"s),
        std::string(jpeg).insert(20, "\0\0\xFF\xFF"s), Encoded(".png", picture_) + "trailer"}) {
    SCOPED_TRACE(index++);
    ASSERT_EQ(ErrorFor(odd), "");
    EXPECT_LT(Difference(ReadPicture(folder_ / "bad.jpg"), expected), 2);
  }
}

TEST_F(PictureTest, RefusesAPictureCutAnywhere) {
  for (const auto& [extension, settings] : kKinds) {
    const std::string bytes = Encoded(extension, Noise({130, 130}), settings);
    for (size_t percent = 1; percent < 100; percent += 7) {
      EXPECT_THAT(ErrorFor(bytes.substr(0, bytes.size() * percent / 100)),
                  HasSubstr("bad.jpg: is truncated"))
          << extension << testing::PrintToString(settings) << percent;
    }
  }
  const std::string progressive = Encoded(".jpg", picture_, kProgressive);
  EXPECT_THAT(ErrorFor(progressive.substr(0, progressive.rfind("\xFF\xDA"))),
              HasSubstr("truncated"));
  const std::string restarts = Encoded(".jpg", picture_, kRestarts);
  EXPECT_THAT(ErrorFor(restarts.substr(0, restarts.rfind("\xFF\xD3"))), HasSubstr("truncated"));
}

TEST_F(PictureTest, NamesTheCauseForWhatIsNoPicture) {
  EXPECT_THAT(ErrorFor(""), HasSubstr("bad.jpg: is empty"));
  EXPECT_THAT(ErrorFor("BMW parts, a list of them"), HasSubstr("bad.jpg: is not a JPEG"));
  EXPECT_THAT(ErrorOf([&] { ReadPicture(folder_ / "x.jpg"); }), HasSubstr("x.jpg: no such file"));
  EXPECT_THAT(ErrorOf([&] { ReadPictureSize(folder_.path()); }), HasSubstr("is a folder"));
}

TEST_F(PictureTest, RefusesAHugePictureFromItsHeader) {
  std::string jpeg = Encoded(".jpg", picture_);
  jpeg.replace(jpeg.find("\xFF\xC0") + 5, 4, "\x1F\x40\x1F\x41");
  EXPECT_THAT(ErrorFor(jpeg), AllOf(HasSubstr("8001x8000"), HasSubstr("64 megapixels")));
  EXPECT_THAT(ErrorFor(Encoded(".png", picture_).replace(16, 8, 8, '\xFF')),
              HasSubstr("4294967295x4294967295"));
}

TEST_F(PictureTest, ThumbnailIsASmallUprightCopy) {
  for (const std::vector<int>& settings : {std::vector<int>{}, kProgressive}) {
    const std::string jpeg = Encoded(".jpg", TestPicture({1024, 512}), settings);
    const fs::path path =
        folder_.Write("a.jpg", WithSegment(jpeg, '\xE1', "Exif\0\0"s + Exif(6, true)));
    cv::Mat expected;
    cv::resize(Judge(path), expected, {64, 128}, 0, 0, cv::INTER_AREA);
    EXPECT_LT(Difference(ReadThumbnail(path), expected), 2);
  }
}

TEST_F(PictureTest, WritesWhatTheJudgeReadsBack) {
  for (const char* name : {"a.JPG", "a.png", "a.bmp", "a.tiff", "new/a%d.webp"}) {
    WritePicture(folder_ / name, picture_);
    EXPECT_LT(Difference(Frame::FromRgb(Judge(folder_ / name)), picture_), 2) << name;
  }
  EXPECT_THAT(ErrorOf([&] { WritePicture(folder_ / "a.gif", picture_); }), HasSubstr("use .jpg"));
  EXPECT_FALSE(fs::exists(folder_ / "a.gif"));
  EXPECT_LT(2 * EncodeJpeg(Noise({64, 64}), 30).size(), EncodeJpeg(Noise({64, 64}), 95).size());
  EXPECT_THAT(ErrorOf([&] { EncodeJpeg(picture_, 0); }), HasSubstr("1 to 100"));
}

TEST_F(PictureTest, ListsInNaturalOrderWithoutStrays) {
  for (const char* name : {"f10.jpg", "F2.PNG", "._f1.jpg", "Thumbs.db", "jpg", "d.jpg/f.jpg"}) {
    folder_.Write(name, "x");
  }
  EXPECT_THAT(ListPictures(folder_.path()), ElementsAre(folder_ / "F2.PNG", folder_ / "f10.jpg"));
  EXPECT_THAT(ErrorOf([&] { ListPictures(folder_ / "no"); }), HasSubstr("cannot be listed"));
}

RC_GTEST_PROP(PictureProperty, AnySizeSurvivesWritingAndReading, ()) {
  const ScratchFolder folder;
  const cv::Size size(*rc::gen::inRange(1, 70), *rc::gen::inRange(1, 70));
  const cv::Mat region = Noise({80, 80})(cv::Rect({3, 5}, size));
  const fs::path path = folder / *rc::gen::element("a.png"s, "a.bmp"s, "a.tif"s);
  WritePicture(path, region);
  RC_ASSERT(Difference(ReadPicture(path), region) == 0);
  const cv::Mat flat(size, CV_8UC3, cv::Scalar(200, 90, 30));
  RC_ASSERT(Difference(ReadPicture(folder.Write("a.jpg", EncodeJpeg(flat))), flat) < 2);
}

RC_GTEST_PROP(PictureProperty, ADamagedHeaderGivesAnErrorOrTheSizeItStates, ()) {
  const ScratchFolder folder;
  const auto [extension, settings] = *rc::gen::elementOf(kKinds);
  std::string bytes = Encoded(extension, Noise({24, 16}), settings);
  bytes[*rc::gen::resize(100, rc::gen::inRange(0, 200))] = *rc::gen::arbitrary<char>();
  const fs::path path = folder.Write("a", bytes);
  const std::string error =
      ErrorOf([&] { RC_ASSERT(ReadPicture(path).size() == ReadPictureSize(path)); });
  RC_ASSERT(error.empty() || error.starts_with(path.string()));
}

}  // namespace
}  // namespace beltwatch
