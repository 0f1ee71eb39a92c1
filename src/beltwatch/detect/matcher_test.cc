#include "beltwatch/detect/matcher.h"

#include "beltwatch/detect/test_stones.h"
#include "support/pictures.h"
#include "support/support.h"
// RapidCheck's macros need GoogleTest's.
#include <rapidcheck/gtest.h>

namespace beltwatch {
namespace {

using testing::HasSubstr;

std::vector<TemplateMatch> Find(const cv::Mat& picture, const NccTemplate& wanted,
                                const MatchOptions& options = {.max_matches = 1}) {
  return FindMatches(picture, {&wanted, 1}, options);
}

double ExactNcc(const cv::Mat& first, const cv::Mat& second, const cv::Mat& mask = {}) {
  cv::Mat a;
  cv::Mat b;
  cv::subtract(first, cv::mean(first, mask), a, mask, CV_64F);
  cv::subtract(second, cv::mean(second, mask), b, mask, CV_64F);
  return a.dot(b) / (cv::norm(a) * cv::norm(b));
}

cv::Rect WindowOf(const TemplateMatch& match, cv::Size size) {
  return {cv::Point(match.center - CenterOf({{}, size})), size};
}

cv::Mat Disc(cv::Size size) {
  cv::Mat mask = cv::Mat::zeros(size, CV_8U);
  cv::ellipse(mask, {CenterOf({{}, size}), size, 0}, 255, cv::FILLED);
  return mask;
}

RC_GTEST_PROP(Matcher, FindsAnyCutAndEveryScoreIsTheExactNcc, ()) {
  const auto pick = [](int low, int high) {
    return *rc::gen::resize(100, rc::gen::inRange(low, high));
  };
  const cv::Size size(pick(8, 150), pick(8, 150));
  const cv::Rect cut({pick(0, 70), pick(0, 70)}, size);
  const cv::Mat scene =
      CloudPicture({cut.br().x + pick(0, 70), cut.br().y + pick(0, 70)}, pick(0, 999));
  const cv::Mat picture = DimmedAndNoised(scene, 1, 1);
  const cv::Mat mask = pick(0, 2) == 0 ? cv::Mat() : Disc(size);

  const auto matches = Find(picture, NccTemplate(scene(cut), mask), {.min_score = 0.3F});
  RC_ASSERT(!matches.empty());
  RC_ASSERT(matches[0].score >= ExactNcc(picture(cut), scene(cut), mask) - 1e-6);
  for (const TemplateMatch& match : matches)
    RC_ASSERT(std::abs(match.score - ExactNcc(picture(WindowOf(match, size)), scene(cut), mask)) <
              1e-5);
}

TEST(Matcher, ATurnedScoreIsTheExactNccOfThePictureTurnedBack) {
  const cv::Mat scene = CloudPicture({300, 260}, 1);
  const cv::Rect cut(100, 90, 81, 60);
  const cv::Mat picture =
      DimmedAndNoised(Turned(scene, CenterOf(cut), {140.3F, 131.6F}, 70, 1.1), 5, 1);
  const auto matches = Find(picture, NccTemplate(scene(cut), {}, {180, 0.8F, 1.3F}), {});
  ASSERT_FALSE(matches.empty());
  cv::Mat real;
  picture.convertTo(real, CV_32F);
  for (const auto& [index, center, angle_deg, scale, score, box] : matches) {
    if (Intersection(box, Box::Of(picture.size())) != box) continue;
    const cv::Mat back = Turned(real, center, CenterOf(cut), -angle_deg, 1 / scale);
    EXPECT_NEAR(score, ExactNcc(back(cut), scene(cut)), 1e-3);
  }
  EXPECT_NEAR(matches[0].angle_deg, 70, 0.2);
  EXPECT_NEAR(matches[0].scale, 1.1, 0.005);
}

TEST(Matcher, PositionsAreFinerThanAPixel) {
  const cv::Mat scene = CloudPicture({200, 200}, 2);
  const cv::Rect cut(60, 70, 64, 51);
  for (const cv::Point2f to : {cv::Point2f(100.2F, 90.7F), {80.5F, 100.4F}, {111.9F, 77.1F}}) {
    const TemplateMatch match =
        Find(Turned(scene, CenterOf(cut), to, 0), NccTemplate(scene(cut))).at(0);
    EXPECT_LT(cv::norm(match.center - to), 0.1) << to;
  }
  const TemplateMatch copy = Find(scene, NccTemplate(scene(cut))).at(0);
  EXPECT_EQ(copy.center, cv::Point2f(91.5, 95));
  EXPECT_EQ(copy.box, Box::Of(cv::Rect2f(cut)));
}

TEST(Matcher, AnglesAreAnticlockwiseAndKeepWithinTheLimit) {
  const cv::Mat scene = CloudPicture({160, 160}, 3);
  const cv::Mat patch = scene({50, 60, 60, 40});
  cv::Mat picture;
  cv::rotate(scene, picture, cv::ROTATE_90_COUNTERCLOCKWISE);
  const TemplateMatch match = Find(picture, NccTemplate(patch, {}, {100})).at(0);
  EXPECT_NEAR(match.angle_deg, 90, 0.1);
  EXPECT_NEAR(match.box.width(), 40, 0.2);
  for (const TemplateMatch& other : Find(picture, NccTemplate(patch, {}, {85}), {.min_score = 0}))
    EXPECT_LE(std::abs(other.angle_deg), 85);
}

TEST(Matcher, ScoresAndPositionsAreFiniteAndRightAtEveryAngle) {
  // Flat all round, where a careless NCC divides 0 by 0.
  cv::Mat scene(180, 180, CV_8U, cv::Scalar(200));
  const cv::Rect cut(60, 70, 60, 40);
  CloudPicture(cut.size(), 4).copyTo(scene(cut));
  const NccTemplate wanted(scene(cut), {}, {180});
  for (int angle = -180; angle <= 180; angle += 3) {
    const auto matches =
        Find(Turned(scene, CenterOf(cut), {88, 91}, angle), wanted, {.min_score = 0});
    for (const TemplateMatch& match : matches) {
      ASSERT_TRUE(std::isfinite(match.center.x + match.center.y + match.angle_deg));
      ASSERT_TRUE(match.score >= 0 && match.score <= 1);
    }
    ASSERT_LT(cv::norm(matches.at(0).center - cv::Point2f(88, 91)), 0.5) << angle;
    ASSERT_NEAR(std::remainder(matches[0].angle_deg - static_cast<float>(angle), 360), 0, 1);
  }
}

TEST(Matcher, FindsScalesFromAQuarterToFour) {
  const cv::Mat scene = CloudPicture({400, 400}, 5);
  const cv::Rect cut(160, 170, 80, 64);
  const NccTemplate wanted(scene(cut), {}, {0, 0.25F, 4});
  for (const double scale : {0.3, 0.5, 0.72, 1.0, 1.41, 2.3, 3.9}) {
    const TemplateMatch match =
        Find(Turned(scene, CenterOf(cut), {200, 200}, 0, scale), wanted).at(0);
    EXPECT_NEAR(match.scale / scale, 1, 0.02);
    EXPECT_EQ(match.angle_deg, 0);
  }
}

TEST(Matcher, AFlatWindowMatchesNothing) {
  for (const float max_angle_deg : {0.0F, 180.0F}) {
    const NccTemplate wanted(CloudPicture({30, 30}, 6), {}, {max_angle_deg});
    for (const int grey : {0, 77, 255})
      EXPECT_THAT(Find({90, 120, CV_8U, cv::Scalar(grey)}, wanted, {.min_score = 0}),
                  testing::IsEmpty());
  }
}

TEST(Matcher, FindsEachCopyOfEachTemplateOnceWhateverTheThreads) {
  const std::array patches = {CloudPicture({40, 30}, 7), CloudPicture({21, 33}, 8)};
  cv::Mat picture = CloudPicture({500, 400}, 9);
  for (int i = 0; i < 60; ++i)
    patches[i % 2].copyTo(picture({{i % 10 * 49, i / 10 * 71}, patches[i % 2].size()}));
  const std::array templates = {NccTemplate(patches[0]), NccTemplate(patches[1], {}, {30})};
  const auto alone = FindMatches(picture, templates, {.min_score = 0.97F, .max_matches = 100});
  const auto shared =
      FindMatches(picture, templates, {.min_score = 0.97F, .max_matches = 100, .threads = 3});
  EXPECT_EQ(std::ranges::count(alone, 0, &TemplateMatch::template_index), 30);
  EXPECT_EQ(std::ranges::count(alone, 1, &TemplateMatch::template_index), 30);
  EXPECT_TRUE(std::ranges::is_sorted(alone, std::greater(), &TemplateMatch::score));
  EXPECT_TRUE(
      std::ranges::equal(alone, shared, {}, &TemplateMatch::center, &TemplateMatch::center));
  EXPECT_EQ(FindMatches(picture, templates, {.max_matches = 4}).size(), 8);
}

TEST(Matcher, RoundObjectsDoNotCrowdEachOtherOut) {
  cv::Mat picture = cv::Mat::zeros(500, 700, CV_8U);
  for (int i = 0; i < 30; ++i)
    cv::circle(picture, {60 + i % 6 * 111, 50 + i / 6 * 99}, 25, 200, -1);
  const NccTemplate wanted(picture({20, 10, 81, 81}), {}, {180});
  EXPECT_EQ(Find(picture, wanted, {.min_score = 0.95F, .max_matches = 30}).size(), 30);
}

TEST(Matcher, AMaskIgnoresWhatItHides) {
  const cv::Mat mask = Disc({70, 50});
  const cv::Mat object = CloudPicture(mask.size(), 10);
  cv::Mat patch(mask.size(), CV_8U, cv::Scalar(255));
  cv::Mat picture = cv::Mat::zeros(200, 200, CV_8U);
  const cv::Rect place({61, 83}, mask.size());
  object.copyTo(patch, mask);
  object.copyTo(picture(place), mask);
  for (const float max_angle_deg : {0.0F, 180.0F}) {
    const TemplateMatch match = Find(picture, NccTemplate(patch, mask, {max_angle_deg})).at(0);
    EXPECT_LT(cv::norm(match.center - CenterOf(place)), 0.05);
    EXPECT_GT(match.score, 0.99);
  }
}

TEST(Matcher, FindsAPartlyCoveredObjectUnderOtherLight) {
  cv::Mat grain(300, 300, CV_8U);  // No coarse level keeps anything of this.
  cv::RNG(1).fill(grain, cv::RNG::UNIFORM, 0, 256);
  const cv::Rect cut(101, 77, 90, 90);
  for (const cv::Mat& scene : {CloudPicture(grain.size(), 11), grain}) {
    cv::Mat picture = scene * 0.6 + 50;
    picture({cut.tl(), cv::Size(30, 45)}) = cv::mean(picture(cut)) - cv::Scalar(10);
    for (const float max_angle_deg : {0.0F, 20.0F}) {
      const TemplateMatch match = Find(picture, NccTemplate(scene(cut), {}, {max_angle_deg})).at(0);
      EXPECT_LT(cv::norm(match.center - CenterOf(cut)), 1);
    }
  }
}

TEST(Matcher, DepthComesFromTheTemplateOrIsForced) {
  const cv::Mat scene = CloudPicture({520, 500}, 12);
  const cv::Rect cut(33, 7, 480, 480);
  EXPECT_EQ(NccTemplate(scene(cut)).levels(), 6);
  for (const int levels : {1, 3, 7}) {  // At 1 the sums pass 32 bits.
    const NccTemplate wanted(scene(cut), {}, {.levels = levels});
    EXPECT_EQ(wanted.levels(), levels);
    EXPECT_EQ(Find(scene, wanted).at(0).center, CenterOf(cut));
  }
  EXPECT_LT(cv::norm(Find(scene, NccTemplate(scene(cut)), {.finest_level = 2}).at(0).center -
                     CenterOf(cut)),
            1);
}

TEST(Matcher, ATemplateMayFillThePicture) {
  for (const cv::Size size : {cv::Size(3, 3), {97, 13}, {75, 101}}) {
    const cv::Mat picture = CloudPicture(size, 13, 3);
    for (const float max_angle_deg : {0.0F, 180.0F})
      EXPECT_GT(Find(picture, NccTemplate(picture, {}, {max_angle_deg})).at(0).score, 0.999)
          << size;
  }
}

TEST(Matcher, RefusesWithTheCause) {
  const cv::Mat patch = CloudPicture({40, 20}, 14);
  const auto refusal = [](const cv::Mat& picture, const cv::Mat& mask = {},
                          NccTemplateOptions options = {}) {
    return ErrorOf([&] { NccTemplate(picture, mask, options); });
  };
  EXPECT_THAT(refusal({20, 20, CV_8UC3, cv::Scalar(9, 99, 199)}), HasSubstr("flat"));
  EXPECT_THAT(refusal(patch, patch == 255), HasSubstr("the mask leaves only"));
  EXPECT_THAT(refusal(patch, patch.t()), HasSubstr("the mask is 20x40"));
  EXPECT_THAT(refusal(patch.row(0)), HasSubstr("40x1"));
  EXPECT_THAT(refusal(patch, {}, {.levels = 5}), HasSubstr("it allows 3"));
  EXPECT_THAT(refusal(patch, {}, {NAN}), HasSubstr("max_angle_deg is nan"));
  EXPECT_THAT(refusal(patch, {}, {0, 2, 1}), HasSubstr("from 2 to 1"));
  EXPECT_THAT(refusal(CloudPicture({500, 500}, 1), {}, {180, 1, 1, 1}),
              HasSubstr("too large to try"));

  const NccTemplate huge(CloudPicture({1500, 1500}, 1), {}, {.levels = 1});
  EXPECT_THAT(ErrorOf([&] { Find(cv::Mat::zeros(3500, 3500, CV_8U), huge); }),
              HasSubstr("minutes"));

  const cv::Mat tall = CloudPicture({30, 100}, 15);
  EXPECT_EQ(ErrorOf([&] { Find(tall, NccTemplate(patch)); }),
            "the template, 40x20, is larger than the picture, 30x100");
  EXPECT_TRUE(NccTemplate(patch, {}, {90}).FitsIn(tall.size()));
  EXPECT_THAT(ErrorOf([&] { Find(patch, NccTemplate(patch), {.max_matches = 0}); }),
              HasSubstr("max_matches is 0"));
}

TEST(Matcher, FindsRealStonesTurnedDimmedAndNoised) {
  const std::filesystem::path folder = SharedPath("data/belt-stones");
  SKIP_WITHOUT(folder);
  const std::vector<TurnedStone> trials = TurnStones(ReadStones(folder, "val", 8), 4);
  const auto found = std::ranges::count_if(trials, [](const TurnedStone& trial) {
    return trial.IsFirstOf(Find(trial.picture, NccTemplate(trial.patch, {}, {180})));
  });
  EXPECT_GT(trials.size(), 60);
  EXPECT_GE(100 * found, 97 * std::ssize(trials));
}

}  // namespace
}  // namespace beltwatch
