#include "beltwatch/simulate/composite_stage.h"

#include "beltwatch/core/box.h"
#include "beltwatch/simulate/noise.h"

namespace beltwatch {
namespace {

constexpr float kCameraDistanceM = 2.5F;
constexpr float kStepM = 0.01F;

cv::Point2f Apply(const cv::Matx33f& map, cv::Point2f point) {
  const Vec3 p = map * Vec3(point.x, point.y, 1);
  return cv::Point2f(p.x, p.y) / std::copysign(std::max(std::abs(p.z), 1e-6F), p.z);
}

}  // namespace

CompositeStage::CompositeStage(const BeltCorners& corners, cv::Size picture, Random& random)
    : picture_(picture) {
  const BeltGeometry geometry(corners, picture);
  const auto span = [&](cv::Point2d from, cv::Point2d to) {
    return static_cast<float>(cv::norm(geometry.ImageFromBelt(to) - geometry.ImageFromBelt(from)));
  };
  const float convergence = span({0, 0}, {1, 0}) / span({0, 1}, {1, 1});
  const float foreshortening =
      std::lerp(1.0F, 0.6F, SmoothStep(1, 4, convergence)) * random.Uniform(0.85F, 1);
  length_m_ =
      kWidthM * span({0.5, 0.3}, {0.5, 0.31}) / span({0.5, 0.3}, {0.51, 0.3}) / foreshortening;
  image_from_place_ = cv::Matx33f(geometry.image_from_belt()) *
                      cv::Matx33f(1 / kWidthM, 0, 0.5F, 0, 1 / length_m_, 0, 0, 0, 1);
  place_from_image_ = image_from_place_.inv();

  Box box = {1e9, 1e9, -1e9, -1e9};
  for (const cv::Point2d& corner : geometry.Outline({0.05, 0.05}))
    box = Enclosing(box, Box::Around(corner, {}));
  box = Intersection(box, Box::Of(picture));
  if (box.area() > 0) bounds_ = {cv::Point2f(box.x1, box.y1), cv::Point2f(box.x2, box.y2)};
}

cv::Point2f CompositeStage::Project(cv::Point2f place) const {
  return Apply(image_from_place_, place);
}

cv::Point2f CompositeStage::PlaceAt(cv::Point2f pixel) const {
  return Apply(place_from_image_, pixel);
}

std::optional<cv::Point2f> CompositeStage::AnyPlace(float least_m, float most_m,
                                                    Random& random) const {
  // Even over pixels, not over metres, so that the far end's specks are rare.
  for (int attempt = 0; attempt < 40; ++attempt) {
    const cv::Point2f place =
        PlaceAt(cv::Point{random.Below(picture_.width), random.Below(picture_.height)});
    const float off_m = std::abs(place.x);
    if (off_m >= least_m && off_m <= most_m && place.y > 0 && place.y < length_m_) return place;
  }
  return std::nullopt;
}

Pinhole CompositeStage::CameraAt(cv::Point2f place) const {
  const cv::Point2f origin = Project(place);
  cv::Point2f across = (Project(place + cv::Point2f(kStepM, 0)) - origin) / kStepM;
  cv::Point2f nearer = (origin - Project(place + cv::Point2f(0, kStepM))) / kStepM;
  const auto shortening = static_cast<float>(cv::norm(nearer) / (cv::norm(across) + 1e-6) + 1e-6);
  nearer /= shortening;
  if (across.cross(nearer) < 0) across = -across;  // A mirror would turn surfaces inside out.

  const float sine = std::clamp(shortening, 0.4F, 1.0F);
  const Vec3 forward(0, std::sqrt(1 - sine * sine), -sine);
  Pinhole camera;
  camera.size = picture_;
  camera.position = -forward * kCameraDistanceM;
  camera.right = {1, 0, 0};
  camera.focal_px = static_cast<float>(cv::norm(across)) * kCameraDistanceM;
  const Vec3 down = forward.cross(camera.right);
  across *= kCameraDistanceM;
  nearer *= kCameraDistanceM;
  camera.image_from_world =
      cv::Matx33f(across.x, nearer.x, origin.x, across.y, nearer.y, origin.y, 0, 0, 1) *
      cv::Matx33f(1, 0, 0, down.x, down.y, down.z, forward.x, forward.y, forward.z);
  return camera;
}

}  // namespace beltwatch
