#include "beltwatch/imaging/image_health.h"

#include <opencv2/core.hpp>
#include <opencv2/imgproc.hpp>

#include "beltwatch/imaging/colour.h"
#include "beltwatch/media/picture.h"
#include "beltwatch/simulate/simulator.h"
#include "support/support.h"

namespace beltwatch {
namespace {

using Spoil = std::function<cv::Mat(const cv::Mat&)>;

cv::Mat Unspoilt(const cv::Mat& rgb) { return rgb; }

cv::Mat Blurred(const cv::Mat& rgb) {
  cv::Mat out;
  cv::GaussianBlur(rgb, out, {}, rgb.cols / 120.0);
  return out;
}

cv::Mat Shifted(const cv::Mat& rgb, double share) {
  cv::Mat out;
  cv::warpAffine(rgb, out, cv::Matx23d(1, 0, share * rgb.cols, 0, 1, share * rgb.rows), rgb.size(),
                 cv::INTER_LINEAR, cv::BORDER_REFLECT);
  return out;
}

std::vector<cv::Mat> Simulated(const SimulatorOptions& options) {
  Simulator simulator(options);
  std::vector<cv::Mat> pictures;
  while (simulator.Next()) pictures.push_back(simulator.picture().clone());
  return pictures;
}

// Shows pictures to an ImageHealth, two a second and in a loop.
class Viewing {
 public:
  explicit Viewing(std::vector<cv::Mat> pictures) : pictures_(std::move(pictures)) {}

  ImageFaults Show(int seconds, const Spoil& spoil = Unspoilt, bool running = true) {
    ImageFaults faults;
    for (int i = 0; i < 2 * seconds; ++i, ++shown_) {
      Frame frame = Frame::FromRgb(spoil(pictures_[shown_ % pictures_.size()]));
      frame.time = Seconds(0.5 * static_cast<double>(shown_));
      faults = health.Update(frame, running);
    }
    return faults;
  }

  ImageHealth health;

 private:
  std::vector<cv::Mat> pictures_;
  size_t shown_ = 0;
};

void ExpectFaultsAreToldApart(Viewing viewing) {
  const ImageFaults none;
  EXPECT_EQ(viewing.Show(14), none);
  EXPECT_EQ(viewing.Show(3, [](const cv::Mat& rgb) { return cv::Mat(rgb / 30); }),
            ImageFaults{.dark = true});
  EXPECT_EQ(viewing.Show(6, [](const cv::Mat& rgb) { return cv::Mat(rgb / 2); }), none);
  const auto cloth = [](const cv::Mat& rgb) {
    cv::Mat out(rgb.size(), CV_8UC3, cv::Scalar::all(70));
    rgb.rowRange(0, rgb.rows / 10).copyTo(out.rowRange(0, rgb.rows / 10));  // A clock, say.
    return out;
  };
  EXPECT_EQ(viewing.Show(1, cloth), none);
  EXPECT_EQ(viewing.Show(2, cloth), ImageFaults{.covered = true});
  EXPECT_EQ(viewing.Show(3, Blurred), ImageFaults{.blurred = true});
  EXPECT_EQ(viewing.Show(6, [](const cv::Mat& rgb) { return Shifted(rgb, 0.002); }), none);

  const auto reference = ViewReference::Decode(viewing.health.TakeNewReference()->Encode());
  viewing.health = ImageHealth(reference);
  EXPECT_EQ(viewing.Show(6, [](const cv::Mat& rgb) { return Shifted(rgb, 0.04); }),
            ImageFaults{.moved = true});
  EXPECT_EQ(viewing.Show(1), none);
  EXPECT_EQ(viewing.Show(1, [](const cv::Mat& rgb) { return rgb.rowRange(0, rgb.rows * 3 / 4); }),
            ImageFaults{.wrong_shape = true});
}

TEST(ImageHealth, TellsFaultsApartOnSimulatedBelts) {
  for (std::uint64_t seed = 1; seed <= 3; ++seed) {
    SCOPED_TRACE(seed);
    ExpectFaultsAreToldApart(
        Viewing(Simulated({.seed = seed, .size = {480, 270}, .fps = 2, .seconds = 5})));
  }
}

TEST(ImageHealth, TellsFaultsApartOnRealBelts) {
  const auto folder = SharedPath("data/belt-stones/images/train");
  SKIP_WITHOUT(folder);
  for (const char* camera : {"a_", "b_"}) {
    SCOPED_TRACE(camera);
    std::vector<std::filesystem::path> paths = ListPictures(folder);
    std::erase_if(paths,
                  [&](const auto& path) { return !path.filename().string().starts_with(camera); });
    std::vector<cv::Mat> pictures(23);
    for (size_t i = 0; i < pictures.size(); ++i) pictures[i] = ToRgb(ReadPicture(paths[7 * i]));
    ExpectFaultsAreToldApart(Viewing(pictures));
  }
}

TEST(ImageHealth, FindsNoFaultInAnotherMinesDimStills) {
  const auto folder = SharedPath("data/other-mine");
  SKIP_WITHOUT(folder);
  for (const auto& path : ListPictures(folder)) {
    EXPECT_EQ(Viewing({ToRgb(ReadPicture(path))}).Show(3), ImageFaults()) << path;
  }
}

TEST(ImageHealth, AStoppedBeltIsNotAFrozenCamera) {
  const auto stopped = Simulated({.size = {320, 180}, .fps = 2, .seconds = 5, .speed_m_per_s = 0});
  EXPECT_EQ(Viewing(stopped).Show(20, Unspoilt, false), ImageFaults());
  // A coder that repeats each picture until a keyframe, every 10 s.
  std::vector<cv::Mat> coded;
  for (const cv::Mat& picture : stopped) coded.insert(coded.end(), 20, picture);
  EXPECT_EQ(Viewing(coded).Show(30, Unspoilt, false), ImageFaults());
  EXPECT_EQ(Viewing({stopped[0]}).Show(14), ImageFaults{.frozen = true});
  EXPECT_EQ(Viewing({stopped[0], stopped[0] + cv::Scalar(1)}).Show(14),
            ImageFaults{.frozen = true});
}

TEST(ViewReference, RefusesDamage) {
  std::string bytes = ViewReference{{640, 360}}.Encode();
  EXPECT_EQ(ViewReference::Decode(bytes)->picture, cv::Size(640, 360));
  bytes[bytes.size() - 2] = '1';
  EXPECT_FALSE(ViewReference::Decode(bytes));
  EXPECT_FALSE(ViewReference::Decode(""));
}

}  // namespace
}  // namespace beltwatch
