#include "beltwatch/store/export.h"

#include "beltwatch/dataset/reader.h"
#include "beltwatch/media/picture.h"
#include "beltwatch/store/test_store.h"

namespace beltwatch {
namespace {

using testing::ElementsAre;
using testing::EndsWith;
using testing::HasSubstr;
using testing::IsEmpty;

TEST_F(StoreTest, CsvKeepsTextAsText) {
  EventRecord event = TestEvent(1);
  event.camera = "=cmd|' /C calc'!A0";
  store().PutEvent(event, "");
  store().Judge(
      1, {EventVerdict::kOtherClass, "铁", std::nullopt, "a \"bolt\",\nbent", "@li", kMorning});
  std::string text;
  EXPECT_EQ(ExportEventsCsv(store(), {}, [&](std::string_view piece) { text += piece; }), 1);
  EXPECT_THAT(
      text,
      EndsWith(
          "note,model\r\n1,2027-01-02T06:00:01.000Z,'=cmd|' /C calc'!A0,object,stone,0.875,120,log,"
          "8.0,12.0,24.0,36.0,other-class,铁,'@li,2027-01-02T06:00:00.000Z,"
          "\"a \"\"bolt\"\",\nbent\",detector.onnx 0badf00d\r\n"));
}

TEST_F(StoreTest, VerdictsBecomeADatasetInWhichNoObjectIsBackground) {
  const std::string jpeg = EncodeJpeg(cv::Mat(48, 64, CV_8UC3, cv::Scalar::all(90)));
  const BeltCorners corners = {{{0, 1}, {1, 1}, {0.75, 0}, {0.25, 0}}};
  for (int id = 1; id <= 7; ++id) {
    EventRecord event = TestEvent(id);
    event.camera = "../尾 5";
    event.context.belt_corners = corners;
    if (id == 4 || id == 5) event.others = {{"wood", {30, 0, 50, 9}}};
    store().PutEvent(event, id == 6 ? "" : jpeg);
  }
  EXPECT_THAT(ErrorOf([&] { ExportVerdicts(store(), {}, folder / "set"); }), HasSubstr("verdict"));
  store().Judge(1, {EventVerdict::kTrue});
  store().Judge(2, {EventVerdict::kFalse});
  store().Judge(3, {EventVerdict::kOtherClass, "iron"});
  store().Judge(
      4, {EventVerdict::kMissed, "", {{{"Iron", {0, 0, 16, 12}}, {"wood", {32, 0, 48, 12}}}}});
  store().Judge(5, {EventVerdict::kFalse});
  store().Judge(6, {EventVerdict::kTrue});

  const VerdictExport summary = ExportVerdicts(store(), {}, folder / "set");
  EXPECT_EQ(summary.backgrounds, 1);
  EXPECT_THAT(summary.need_boxes, ElementsAre(5));
  EXPECT_THAT(summary.lack_pictures, ElementsAre(6));
  const Dataset dataset = ReadDataset(folder / "set");
  EXPECT_THAT(dataset.problems, IsEmpty());
  std::vector<std::string> seen;
  for (const Sample& sample : dataset.samples) {
    EXPECT_EQ(sample.belt_corners, corners);
    std::string& line = seen.emplace_back(sample.picture.stem());
    for (const Label& label : sample.labels) {
      line += fmt::format(" {} {:.0f}", dataset.classes[label.class_id], label.box.x2);
    }
  }
  EXPECT_THAT(seen,
              ElementsAre("---尾-5_2027-01-02_1 stone 24", "---尾-5_2027-01-02_2",
                          "---尾-5_2027-01-02_3 Iron 24", "---尾-5_2027-01-02_4 Iron 16 wood 48"));
}

}  // namespace
}  // namespace beltwatch
