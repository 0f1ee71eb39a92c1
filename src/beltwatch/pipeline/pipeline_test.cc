#include "beltwatch/pipeline/pipeline.h"

#include "beltwatch/core/install.h"
#include "beltwatch/detect/yolo_detector.h"
#include "beltwatch/simulate/simulator.h"
#include "support/support.h"

namespace beltwatch {
namespace {

std::string Digest(const FrameResult& result) {
  std::string text;
  for (const auto& [class_id, score, box] : result.detections)
    text += fmt::format("{} {} {}, ", class_id, score, box.x1);
  for (const Event& event : result.tracks.confirmed) text += fmt::format("event {}", event.id);
  return text;
}

TEST(Pipeline, FramesGivenTogetherGiveTheSameResults) {
  Simulator simulator({.fps = 10, .seconds = 1.6, .objects = {{{.time_s = 0.8}}}});
  std::vector<Frame> frames;
  while (const std::optional<Frame> frame = simulator.Next()) frames.push_back(*frame);
  const YoloDetector detector(ReadModel(ShippedDetectorPath()));

  Pipeline one_by_one(detector, simulator.camera());
  Pipeline together(detector, simulator.camera(), {.threads = 3});
  const std::vector<FrameResult> results = together.Process(frames);
  size_t events = 0;
  for (size_t i = 0; i < frames.size(); ++i) {
    EXPECT_EQ(Digest(results[i]), Digest(one_by_one.Process(frames[i])));
    events += results[i].tracks.confirmed.size();
  }
  EXPECT_EQ(events, 1);
}

TEST(Pipeline, CopesWithBlankFramesOfChangingSize) {
  const YoloDetector detector(ReadModel(ShippedDetectorPath()));
  Pipeline pipeline(detector, {.belt_corners = kWholeFrame, .belt_width_mm = 1000});
  for (const cv::Size size :
       {cv::Size(1, 1), cv::Size(1, 1), cv::Size(999, 3), cv::Size(64, 48), cv::Size(64, 48)}) {
    EXPECT_TRUE(pipeline.Process(Frame::FromRgb(cv::Mat::zeros(size, CV_8UC3))).detections.empty());
  }
  EXPECT_TRUE(pipeline.Finish().empty());
}

}  // namespace
}  // namespace beltwatch
