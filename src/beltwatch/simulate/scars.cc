#include "beltwatch/simulate/scars.h"

#include "beltwatch/simulate/bed.h"

namespace beltwatch {
namespace {

constexpr int kStretchesPerSplice = 12;

// Blends a soft disc toward `contrast`.
void Dab(cv::Point2f center, float radius, float contrast, cv::Mat1f& marks) {
  const int reach = cvCeil(radius + 1);
  const cv::Rect area = cv::Rect(cv::Point(center) - cv::Point(reach, reach),
                                 cv::Size(2 * reach + 1, 2 * reach + 1)) &
                        cv::Rect({}, marks.size());
  for (int y = area.y; y < area.br().y; ++y) {
    for (int x = area.x; x < area.br().x; ++x) {
      const cv::Point2f offset = cv::Point2f(cv::Point(x, y)) - center;
      const float cover = SmoothStep(radius + 1, 0.4F * radius, std::sqrt(offset.dot(offset)));
      marks(y, x) += (contrast - marks(y, x)) * 0.6F * cover;
    }
  }
}

// Where something once dragged along the belt: it bites, wanders and fades out.
void AddScar(float top, Random random, cv::Mat1f& marks) {
  cv::Point2f at = {static_cast<float>(marks.cols) * random.Uniform(0.04F, 0.96F),
                    top + random.Uniform(0, kStretchRows)};
  const float kind = random.Uniform();
  const bool lengthwise = kind < 0.3F;
  const float heading =
      lengthwise ? 0.02F * random.Normal() : random.Uniform(-1, 1) * (kind - 0.1F);
  const float waviness = lengthwise || random.Chance(0.35F) ? 0.03F : random.Uniform(0.1F, 0.4F);
  const float length = random.LogUniform(0.45F, lengthwise ? 2.3F : 1.5F) / kTexelM;
  const float radius = random.LogUniform(0.007F, 0.024F) / kTexelM;
  const float contrast = random.Chance(0.85F) ? random.LogUniform(0.8F, 3) : -0.6F;
  const float skew = random.LogUniform(0.4F, 2.5F);  // Moves the widest place toward one end.
  const std::uint64_t seed = random.Next();
  for (int step = 0; step < cvFloor(length); ++step) {
    const double way = step;
    const float angle =
        heading + waviness * (Wander(seed, way / 90) + 0.3F * Wander(~seed, way / 17));
    at += cv::Point2f(std::sin(angle), std::cos(angle));
    if (at.y < -2 * radius || at.y > static_cast<float>(marks.rows) + 2 * radius) continue;
    const float depth =
        std::sqrt(std::abs(std::sin(kPi * std::pow(static_cast<float>(step) / length, skew))));
    Dab(at, radius * depth * (1 + 0.25F * Wander(seed + 1, way / 7)),
        contrast * (0.4F + 0.6F * depth) * (1 + 0.3F * Wander(seed + 2, way / 20)), marks);
  }
}

// A row of steel clips, or a vulcanised seam, which runs on the bias.
void AddSplice(float top, Random random, cv::Mat1f& marks) {
  const float start = top + random.Uniform(0, kStretchRows);
  const bool clipped = random.Chance(0.5F);
  const float bias = clipped ? 0 : random.Uniform(0.2F, 0.4F);
  const float contrast = clipped || random.Chance(0.4F) ? random.Uniform(0.7F, 2.5F) : -0.6F;
  const float radius = random.Uniform(1.5F, 4);
  const int half_clip = 6 + random.Below(10);
  for (int x = 0; x < marks.cols; ++x) {
    const cv::Point2f at(static_cast<float>(x), start + bias * static_cast<float>(x));
    if (clipped && x % 7 == 3) {
      for (int y = -half_clip; y <= half_clip; ++y) {
        Dab(at + cv::Point2f(0, static_cast<float>(y)), 2, contrast, marks);
      }
    }
    Dab(at, clipped ? 1 : radius, clipped ? -0.7F : contrast * random.Uniform(0.6F, 1), marks);
  }
}

}  // namespace

void AddScars(const Scene& scene, std::int64_t stretch, float top, cv::Mat1f& marks) {
  Random random = RandomFor(scene.seed, Stream::kScars, stretch);
  for (int scars = random.Below(3); scars > 0; --scars) AddScar(top, Random(random.Next()), marks);
  if (random.Below(kStretchesPerSplice) == 0) AddSplice(top, Random(random.Next()), marks);
}

}  // namespace beltwatch
