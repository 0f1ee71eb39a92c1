#include <fmt/ranges.h>

#include <nlohmann/json.hpp>

#include "beltwatch/cli/annotated_folder.h"
#include "beltwatch/cli/detector_input.h"
#include "beltwatch/cli/footage.h"
#include "beltwatch/cli/output.h"
#include "beltwatch/core/parallel.h"
#include "beltwatch/imaging/colour.h"
#include "beltwatch/imaging/draw.h"
#include "beltwatch/media/picture.h"

namespace beltwatch {
namespace {

struct DetectArguments {
  std::vector<std::string> inputs;
  DetectorArguments detector;
  std::optional<std::filesystem::path> annotate;
  bool json = false;
};

bool IsPictureFile(const std::string& input) {
  std::error_code code;
  return HasPictureExtension(input) && std::filesystem::is_regular_file(input, code);
}

class DetectRun {
 public:
  explicit DetectRun(const DetectArguments& arguments)
      : arguments_(arguments),
        camera_(arguments.detector.LoadCamera()),
        detector_(arguments.detector.LoadDetector()) {
    if (arguments.annotate) annotated_.emplace(*arguments.annotate, arguments.inputs);
  }

  void Run() {
    const std::vector<std::string>& inputs = arguments_.inputs;
    for (auto next = inputs.begin(); next != inputs.end() && !Interrupted();) {
      // Pictures named one by one go through together, so that they too are spread over the cores.
      const auto pictures_end = std::find_if_not(next, inputs.end(), IsPictureFile);
      const bool stills = pictures_end != next;
      const auto first = std::exchange(next, stills ? pictures_end : next + 1);
      Footage footage;
      try {
        footage = stills ? Footage{OpenPictures({first, next}, 1)} : OpenFootage(*first);
      } catch (const Error& error) {
        ReportFailure(error.what());
        continue;
      }
      std::error_code code;
      Search(std::move(footage), stills, !stills && !std::filesystem::is_directory(*first, code));
    }
  }

 private:
  // A folder may hold unrelated pictures, so only those of a video or a camera are `consecutive`.
  void Search(Footage footage, bool stills, bool consecutive) {
    const CameraSettings camera = camera_.value_or(footage.camera);
    const double fps = footage.source->fps();
    Pipeline pipeline(*detector_, camera,
                      {.min_score = arguments_.detector.min_score,
                       .track = false,
                       .threads = AvailableCores(),
                       .consecutive = consecutive});
    Analyse(std::move(footage.source), pipeline,
            [&](const std::string& origin, const Frame& frame, const FrameResult& result) {
              Print(origin, stills ? 0 : frame.sequence, result.detections);
              if (annotated_)
                annotated_->Add(origin, Drawn(frame, camera, result.detections), frame.time, fps);
            });
    if (annotated_) annotated_->FinishVideo();
  }

  std::string Caption(const Detection& found) const {
    return fmt::format("{} {:.2f}", detector_->classes()[found.class_id], found.score);
  }

  void Print(const std::string& origin, std::int64_t frame,
             const std::vector<Detection>& detections) const {
    if (arguments_.json) {
      Json objects = Json::array();
      for (const auto& [class_id, score, box] : detections) {
        objects.push_back({{"class", detector_->classes()[class_id]},
                           {"score", Rounded(score, 6)},
                           {"box", BoxJson(box)}});
      }
      PrintJson({{"source", origin}, {"frame", frame}, {"objects", std::move(objects)}});
      return;
    }
    std::vector<std::string> objects;
    objects.reserve(detections.size());
    for (const Detection& found : detections) {
      const auto& [x1, y1, x2, y2] = found.box;
      objects.push_back(
          fmt::format("{} at [{:.0f}, {:.0f}, {:.0f}, {:.0f}]", Caption(found), x1, y1, x2, y2));
    }
    if (objects.empty()) objects = {"nothing"};
    const std::string where = HasPictureExtension(origin) ? "" : fmt::format(" frame {}", frame);
    PrintLine(fmt::format("{}{}: {}", origin, where, fmt::join(objects, "; ")));
  }

  cv::Mat Drawn(const Frame& frame, const CameraSettings& camera,
                const std::vector<Detection>& detections) const {
    cv::Mat rgb = ToRgb(frame);
    if (camera.belt_corners) DrawBeltOutline(rgb, *camera.belt_corners);
    for (const Detection& found : detections)
      DrawBox(rgb, found.box, found.class_id, Caption(found));
    return rgb;
  }

  const DetectArguments& arguments_;
  std::optional<CameraSettings> camera_;
  std::unique_ptr<Detector> detector_;
  std::optional<AnnotatedFolder> annotated_;
};

}  // namespace

void AddDetectCommand(CLI::App& app) {
  const auto arguments = std::make_shared<DetectArguments>();
  CLI::App* command =
      AddCommand(app, "detect", "Find objects in each picture or frame",
                 "beltwatch detect frames/ photo.jpg --annotate seen/", arguments->json);
  command
      ->add_option("INPUT", arguments->inputs, "Pictures, folders of pictures, videos or cameras")
      ->required()
      ->default_str("");
  arguments->detector.AddTo(*command);
  command->add_option("--annotate", arguments->annotate,
                      "Write copies with the boxes drawn in to this folder");
  command->callback([arguments] { DetectRun(*arguments).Run(); });
}

}  // namespace beltwatch
