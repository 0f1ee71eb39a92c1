#include "beltwatch/simulate/bodies.h"

#include <algorithm>

namespace beltwatch {
namespace {

// Every shape is made about the origin, with its length along y.
using Shape = std::vector<Mesh>;

cv::Point2f AnyGrain(Random& random) {
  return {random.Uniform(0, Grain::kSide), random.Uniform(0, Grain::kSide)};
}

// A ball cut by random planes, then roughened and flattened.
Shape Rock(float size_m, int rings, const Material& material, Random& random) {
  std::vector<Vec3> cuts(8 + random.Below<size_t>(9));
  for (Vec3& cut : cuts) {
    cut = Unit({random.Normal(), random.Normal(), random.Normal()});
    cut /= random.Uniform(0.45F, 0.8F);
  }
  const Vec3 axes = Vec3{random.Uniform(0.7F, 1), 1, random.Uniform(0.5F, 0.85F)} * (size_m / 2);
  const float roughness = random.LogUniform(0.004F, 0.035F);
  std::vector<Ring> skin;
  for (int i = 0; i <= rings; ++i) {
    const float latitude = kPi * (static_cast<float>(i) / static_cast<float>(rings) - 0.5F);
    Ring& ring = skin.emplace_back();
    for (const cv::Point2f& p : RoundSection(std::cos(latitude), 2 * rings)) {
      const Vec3 way(p.y, std::sin(latitude), p.x);
      float reach = 1;
      for (const Vec3& cut : cuts) reach = std::max(reach, way.dot(cut));
      const float radius =
          1 / reach +
          roughness * Grain::Shared().At(material.grain_origin.x + 12 * (way.x + way.z),
                                         material.grain_origin.y + 12 * (way.y - way.z))[0];
      ring.push_back(Vec3(way.x * axes.x, way.y * axes.y, way.z * axes.z) * radius);
    }
  }
  return {Loft(skin, material)};
}

Shape Stone(const Scene& scene, float size_m, Random& random) {
  const float grain = random.LogUniform(120, 300);
  const Material material = {.colour = WarmTint(random.Uniform(-0.15F, 0.25F)) *
                                       (scene.coal_albedo * random.LogUniform(1.3F, 5.5F)),
                             .mottle = random.Uniform(0.08F, 0.22F),
                             .bump = random.Uniform(0.06F, 0.2F),
                             .gloss = random.Uniform(0, 0.08F),
                             .dust = random.Uniform(0.1F, 0.6F),
                             .grain_per_m = {grain * random.Uniform(0.5F, 1), grain},
                             .grain_origin = AnyGrain(random)};
  return Rock(size_m, 22, material, random);
}

Shape Bolt(const Scene& scene, float size_m, Random& random) {
  constexpr int kSegments = 20;
  const Material steel = {.colour = WarmTint(random.Uniform(-0.15F, 0.75F)) *
                                    (scene.coal_albedo * random.LogUniform(1.6F, 5)),
                          .mottle = 0.18F,
                          .bump = 0.1F,
                          .gloss = random.LogUniform(0.03F, 0.35F),
                          .dust = random.Uniform(0, 0.55F),
                          .grain_origin = AnyGrain(random)};
  const float curve = random.Normal() * 0.6F;
  const float wave = random.Normal() * 0.2F;
  const float kink = random.Chance(0.5F) ? random.Uniform(-1, 1) : 0;
  const float kink_at = random.Uniform(-0.35F, 0.35F);
  const float heave = random.Uniform(0, 0.018F);
  const float phase = random.Uniform(0, 2 * kPi);
  std::vector<Vec3> path;
  cv::Point2f at;
  for (int i = 0; i <= kSegments; ++i) {
    const float t = static_cast<float>(i) / kSegments - 0.5F;
    path.emplace_back(at.x, at.y, heave * std::sin(9 * t + phase));
    const float heading =
        curve * t + wave * std::sin(7 * t + phase) + kink * SmoothStep(-0.07F, 0.07F, t - kink_at);
    at += cv::Point2f(std::sin(heading), std::cos(heading)) * (size_m / kSegments);
  }
  const float radius = random.Uniform(0.009F, 0.015F);
  Shape shape = {Sweep(path, RoundSection(radius), steel)};
  const auto fitting = [&](float from_m, float to_m, const std::vector<cv::Point2f>& section) {
    const Vec3 along = Unit(path[1] - path[0]);
    shape.push_back(Sweep({path[0] + along * from_m, path[0] + along * to_m}, section, steel));
  };
  if (random.Chance(0.5F)) {
    fitting(0.02F, 0.05F, RoundSection(1.9F * radius, 6));
    if (random.Chance(0.6F)) fitting(0.05F, 0.062F, BoxSection(0.13F, 0.13F));
  }
  // Its chord goes along y, as the length of every shape does.
  const Vec3 chord = Unit({path.back().x, path.back().y, 0});
  Transform(shape, {chord.y, -chord.x, 0, chord.x, chord.y, 0, 0, 0, 1},
            {0, -Length(path.back()) / 2, 0});
  return shape;
}

// A plank, a baulk or a round prop, with its ends sawn or splintered.
Shape Timber(const Scene& scene, float size_m, Random& random) {
  constexpr int kSegments = 8;
  const Material wood = {.colour = WarmTint(random.Uniform(0.25F, 0.85F)) *
                                   (scene.coal_albedo * random.LogUniform(1.7F, 5.5F)),
                         .mottle = random.Uniform(0.18F, 0.38F),
                         .bump = 0.07F,
                         .dust = random.Uniform(0.2F, 0.8F),
                         .grain_per_m = {random.Uniform(15, 40), random.Uniform(300, 600)},
                         .grain_origin = AnyGrain(random)};
  const float width = std::min(random.Uniform(0.08F, 0.2F), 0.3F * size_m);
  const bool round = random.Chance(0.35F);
  std::vector<cv::Point2f> section = RoundSection(0.42F * width, 16);
  if (!round) {
    const float height = random.Chance(0.7F) ? random.Uniform(0.025F, 0.05F) : 0.7F * width;
    section.clear();
    for (const float side : {1.0F, -1.0F}) {
      for (int i = 3; i >= -3; --i)
        section.emplace_back(side * width * static_cast<float>(i) / 6, side * height / 2);
    }
  }
  const float bow = random.Normal() * (round ? 0.04F : 0.012F);
  const float taper = random.Uniform(0, 0.25F);
  std::vector<Ring> skin = {Ring(section.size(), {bow / 4, -0.49F * size_m, 0})};
  for (int i = 0; i <= kSegments; ++i) {
    const float t = static_cast<float>(i) / kSegments - 0.5F;
    const float splinter = i % kSegments == 0 && random.Chance(0.55F) ? 0.22F : 0.0F;
    Ring& ring = skin.emplace_back();
    for (const cv::Point2f& p : section) {
      const float scale = 1 + taper * t + random.Normal() * (round ? 0.025F : 0.008F);
      ring.emplace_back(bow * t * t - p.x * scale, t * size_m * (1 - splinter * random.Uniform()),
                        p.y * scale);
    }
  }
  skin.emplace_back(section.size(), Vec3(bow / 4, 0.49F * size_m, 0));
  return {Loft(skin, wood)};
}

cv::Matx33f Turn(float angle) {
  return {std::cos(angle), std::sin(angle), 0, -std::sin(angle), std::cos(angle), 0, 0, 0, 1};
}

// Moves the shape to `x`, tilts it to the slope there and lowers it until `sunk` of it is under.
void Settle(const Scene& scene, float x, float half_span, float sunk, Shape& shape) {
  const float tilt =
      std::atan2(scene.SurfaceAt(x + half_span) - scene.SurfaceAt(x - half_span), 2 * half_span);
  Transform(shape, {std::cos(tilt), 0, -std::sin(tilt), 0, 1, 0, std::sin(tilt), 0, std::cos(tilt)},
            {x, 0, 0});
  std::vector<float> heights;
  for (const Vec3& p : Corners(shape)) heights.push_back(p.z - scene.SurfaceAt(p.x));
  const auto level = heights.begin() + cvFloor(sunk * static_cast<float>(heights.size()));
  std::ranges::nth_element(heights, level);
  Transform(shape, cv::Matx33f::eye(), {0, 0, -*level});
}

}  // namespace

double UsualSizeMm(int class_id, Random& random) {
  constexpr std::array<std::array<float, 2>, 3> kRanges = {{{250, 600}, {500, 1500}, {400, 1300}}};
  const auto [least, most] = kRanges.at(class_id);
  return std::round(random.LogUniform(least, most));
}

Body MakeBody(const Scene& scene, const SimulatedObject& object, double belt_m, Random& random) {
  constexpr std::array kMakers = {Stone, Bolt, Timber};
  const auto size_m = static_cast<float>(object.size_mm / 1000);
  Shape shape = kMakers.at(object.class_id)(scene, size_m, random);
  Transform(shape, cv::Matx33f::eye() * (size_m / LongestExtent(shape)));

  // What would overhang the belt swings round until it does not.
  const float room = 0.85F * scene.half_width_m;
  const std::vector<Vec3> corners = Corners(shape);
  float angle = std::remainder(Radians(object.angle_deg.value_or(random.Uniform(-90, 90))), kPi);
  float left = 0;
  float right = 0;
  for (;; angle *= 0.9F) {
    const cv::Matx33f turn = Turn(angle);
    left = right = 0;
    for (const Vec3& corner : corners) {
      left = std::min(left, (turn * corner).x);
      right = std::max(right, (turn * corner).x);
    }
    if (right - left <= 2 * room || std::abs(angle) < 0.01F) break;
  }
  Transform(shape, Turn(angle) * Turn(random.Chance(0.5F) ? kPi : 0));
  const auto [leftmost, rightmost] = std::ranges::minmax(Corners(shape), {}, &Vec3::x);
  Transform(shape, cv::Matx33f::eye(), {-(leftmost.x + rightmost.x) / 2, 0, 0});

  const float half_span = (right - left) / 2;
  const float slack = std::max(room - half_span, 0.0F);
  const float x = object.across ? std::clamp(*object.across * scene.half_width_m, -slack, slack)
                                : random.Uniform(-0.85F, 0.85F) * slack;
  const bool on_coal = std::abs(x) + half_span < scene.load_half_width_m * 1.1F;
  const float sunk =
      object.class_id == kIron && random.Chance(0.6F) ? 0.08F : random.Uniform(0.15F, 0.33F);
  Settle(scene, x, half_span, on_coal ? sunk : 0.05F, shape);
  return {object.id, object.class_id, belt_m, std::move(shape)};
}

std::vector<Body> MakeLumps(const Scene& scene, std::int64_t metre) {
  Random random = RandomFor(scene.seed, Stream::kLumps, metre);
  std::vector<Body> lumps(
      cvRound(random.Uniform(25, 55) * scene.coarseness * scene.load_half_width_m));
  for (Body& lump : lumps) {
    const float rarity = random.Uniform();
    const float size_m = std::min(scene.lump_m * (0.7F + 1.1F * rarity * rarity * rarity), 0.17F);
    const float albedo = scene.coal_albedo * (random.Chance(0.12F) ? random.Uniform(1.5F, 3.5F)
                                                                   : random.Uniform(0.65F, 1.4F));
    const Material coal = {.colour = scene.coal_tint * albedo,
                           .mottle = 0.2F,
                           .bump = 0.22F,
                           .gloss = 0.09F * scene.glint * random.Uniform(),
                           .grain_origin = AnyGrain(random)};
    lump.belt_m = static_cast<double>(metre) + random.Uniform();
    lump.meshes = Rock(size_m * 1.15F, 5, coal, random);
    Transform(lump.meshes, Turn(random.Uniform(0, kPi)));
    const int side = random.Chance(0.5F) ? 1 : -1;
    const float x =
        static_cast<float>(side) * random.Uniform(0, 0.92F) * scene.LoadEdgeAt(lump.belt_m, side);
    Settle(scene, x, size_m / 2, random.Uniform(0.2F, 0.45F), lump.meshes);
  }
  return lumps;
}

float ShareInView(const Scene& scene, const Body& body, double travel_m) {
  const std::vector<Vec3> corners = Corners(body.meshes, 3);
  const auto shown = std::ranges::count_if(
      corners, [&](const Vec3& p) { return scene.Shows(p + body.ShiftAt(travel_m)); });
  return static_cast<float>(shown) / static_cast<float>(corners.size());
}

}  // namespace beltwatch
