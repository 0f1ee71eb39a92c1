#include "beltwatch/detect/load_detector.h"

#include "beltwatch/detect/template_detector.h"
#include "beltwatch/detect/yolo_detector.h"

namespace beltwatch {

std::unique_ptr<Detector> LoadDetector(const std::filesystem::path& model) {
  if (IsTemplateModel(model)) return std::make_unique<TemplateDetector>(ReadTemplateModel(model));
  return std::make_unique<YoloDetector>(ReadModel(model));
}

}  // namespace beltwatch
