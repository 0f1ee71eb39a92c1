#include "beltwatch/detect/yolo_detector.h"

#include "beltwatch/detect/nms.h"
#include "support/random_model.h"
#include "support/support.h"

namespace beltwatch {
namespace {

TEST(DecodeHead, FollowsDarknetsFormulas) {
  Head head{.anchors = {{10, 20}, {30, 40}}, .scale_xy = 1.2F};
  // Two anchors of seven fields over 3x2 cells. One object: second anchor, last cell.
  std::vector<float> values(size_t{2} * 7 * 6, -20);
  const float three_to_one = std::log(3.0F);
  const std::array<float, 7> fields = {three_to_one, 0, std::log(2.0F), 0, 0, -20, three_to_one};
  for (size_t i = 0; i < 7; ++i) values[(7 + i) * 6 + 5] = fields[i];
  const FeatureMap output{"", {3, 2}, values};

  const std::vector<Detection> found = DecodeHead(head, output, {48, 32}, 0.1F);
  ASSERT_EQ(found.size(), 1);
  EXPECT_EQ(found[0].class_id, 1);
  EXPECT_NEAR(found[0].score, 0.5 * 0.75, 1e-5);
  EXPECT_GT(Iou(found[0].box, Box::Around({(2 + 1.2F * 0.75F - 0.1F) * 16, 24}, {60, 40})), 0.9999);

  head.squared_size = true;
  EXPECT_NEAR(DecodeHead(head, output, {48, 32}, 0.1F).at(0).box.width(), 30 * 16.0 / 9, 1e-3);
  EXPECT_TRUE(DecodeHead(head, output, {48, 32}, 0.4F).empty());
}

TEST(SuppressOverlaps, SparesANeighbourThatPlainNmsWouldDrop) {
  const Detection best{0, 0.9F, {0, 0, 100, 100}};
  const Detection same_centre{0, 0.8F, {14, 14, 86, 86}};  // IoU 0.52.
  const Detection beside{0, 0.7F, {31, 0, 131, 100}};      // IoU 0.53, less 0.13 for the distance.
  const Detection other_class{1, 0.6F, best.box};
  const auto kept = SuppressOverlaps({other_class, beside, same_centre, best}, 0.45F);
  ASSERT_EQ(kept.size(), 3);
  EXPECT_EQ(kept[0].box, best.box);
  EXPECT_EQ(kept[1].box, beside.box);
  EXPECT_EQ(kept[2].class_id, 1);
}

TEST(YoloDetector, AFileOfFormat1StillFindsWhatItDid) {
  const DetectorModel model = ReadModel(BELTWATCH_CHECKOUT "/tests/data/format-1.onnx");
  EXPECT_EQ(model.classes, (std::vector<std::string>{"stone", "铁"}));
  EXPECT_STREQ(model.precision(), "int8");
  cv::Mat rgb(64, 96, CV_8UC3, cv::Scalar(30, 60, 90));
  rgb(cv::Rect(20, 10, 30, 30)).setTo(255);
  const Detection best = YoloDetector(model).Detect(rgb, model.score_threshold).at(0);
  EXPECT_EQ(best.class_id, 1);
  EXPECT_NEAR(best.score, 0.4417, 0.002);
  EXPECT_GT(Iou(best.box, {0, 16.28F, 45.25F, 27.85F}), 0.97);
}

TEST(YoloDetector, GivesABoundedSortedListInsideAnyView) {
  const YoloDetector detector(RandomModel());
  for (const cv::Size size : {cv::Size(128, 96), cv::Size(32, 320)}) {
    const std::vector<Detection> found = detector.Detect(RandomPicture(size), 0);
    EXPECT_EQ(found.size(), kMaxDetections);
    EXPECT_TRUE(std::ranges::is_sorted(found, std::greater{}, &Detection::score));
    for (const Detection& one : found) EXPECT_EQ(Intersection(one.box, Box::Of(size)), one.box);
  }
}

}  // namespace
}  // namespace beltwatch
