#include "beltwatch/detect/template_model.h"

#include "beltwatch/core/checksum.h"
#include "beltwatch/detect/load_detector.h"
#include "support/pictures.h"
#include "support/support.h"

namespace beltwatch {
namespace {

using testing::HasSubstr;

const std::filesystem::path kFormat1 = BELTWATCH_CHECKOUT "/tests/data/format-1.templates";

std::string Refusal(const std::string& bytes) {
  const ScratchFolder folder;
  return ErrorOf([&] { ReadTemplateModel(folder.Write("bad.templates", bytes)); });
}

TEST(TemplateModel, IsWrittenAsItWasRead) {
  EXPECT_TRUE(EncodeTemplateModel(ReadTemplateModel(kFormat1)) == ReadFile(kFormat1, 1 << 20));
}

TEST(TemplateModel, RefusesDamageAndLaterFormats) {
  const std::string bytes = ReadFile(kFormat1, 1 << 20);
  for (const size_t length : {size_t{20}, size_t{25}, size_t{40}, bytes.size() - 2}) {
    EXPECT_THAT(Refusal(bytes.substr(0, length)), HasSubstr("bad.templates: is damaged"));
  }
  EXPECT_THAT(Refusal(""), HasSubstr("not a template model"));
  EXPECT_THAT(Refusal("beltwatch-templates 2 0\n"), HasSubstr("format 2, from a later release"));
}

TEST(TemplateModel, RefusesContentsThatDoNotAgree) {
  const std::string bytes = ReadFile(kFormat1, 1 << 20);
  const auto with = [&](const std::string& old, const std::string& replacement) {
    std::string body = bytes.substr(bytes.find('\n') + 1);
    body.pop_back();
    body.replace(body.find(old), old.size(), replacement);
    return Refusal("beltwatch-templates 1 " + Checksum(body) + "\n" + body);
  };
  EXPECT_EQ(with("plain", "travel"), "");
  EXPECT_THAT(with("plain", "other"), HasSubstr("unknown name"));
  EXPECT_THAT(with("\"grain\",", ""), HasSubstr("does not fit"));
  EXPECT_THAT(with("\"hidden\":", "\"hidden\":-"), HasSubstr("out of range"));
  EXPECT_THAT(with("\"pixels\":[", "\"pixels\":[1,"), HasSubstr("not a rectangle"));
  EXPECT_THAT(with("\"classes\"", "\"glasses\""), HasSubstr("not a valid template model"));
  EXPECT_THAT(with("[", std::string(100'000, '[')), HasSubstr("nested too deeply"));
}

TEST(TemplateModel, RefusesAFlatTemplate) {
  TemplateModel model = ReadTemplateModel(kFormat1);
  model.templates[0].grey = 90;
  EXPECT_THAT(ErrorOf([&] { EncodeTemplateModel(model); }), HasSubstr("flat"));
}

TEST(TemplateDetector, FindsNothingInABlankViewOfAnySize) {
  const std::unique_ptr<Detector> detector = LoadDetector(kFormat1);
  for (const cv::Size size : {cv::Size(1, 1), cv::Size(7680, 32), cv::Size(640, 384)}) {
    EXPECT_THAT(detector->Detect(cv::Mat(size, CV_8UC3, cv::Scalar::all(70)), 0),
                testing::IsEmpty());
  }
}

TEST(TemplateDetector, BoxesAreInsideTheViewAndBestFirst) {
  const cv::Mat view = CloudPicture({640, 384}, 3, 3);
  const std::vector<Detection> found = LoadDetector(kFormat1)->Detect(view, 0);
  ASSERT_FALSE(found.empty());
  EXPECT_TRUE(std::ranges::is_sorted(found, std::greater{}, &Detection::score));
  for (const Detection& one : found)
    EXPECT_EQ(Intersection(one.box, Box::Of(view.size())), one.box);
}

}  // namespace
}  // namespace beltwatch
