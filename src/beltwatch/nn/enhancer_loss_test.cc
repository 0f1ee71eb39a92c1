#include "beltwatch/nn/enhancer_loss.h"

#include <gtest/gtest.h>

#include <cmath>
#include <valarray>

// Each loss beside its formula, worked out a pixel at a time in double.
namespace beltwatch::nn {
namespace {

constexpr int kCount = 2;
constexpr int kRows = 13;
constexpr int kColumns = 16;
constexpr size_t kArea = size_t{kRows} * kColumns;

using Values = std::valarray<double>;  // [picture][channel][row][column]

// Smooth, so that the exponentials in the losses matter, and different for each `seed`.
Values Waves(int channels, double seed) {
  Values values(kArea * kCount * channels);
  for (size_t i = 0; i < values.size(); ++i) {
    const auto t = static_cast<double>(i);
    values[i] = 0.5 + 0.3 * std::sin(0.37 * t + seed) * std::cos(0.011 * t * seed) +
                0.02 * std::sin(t * t + seed);
  }
  return values;
}

at::Tensor Tensor(const Values& values) {
  return at::tensor(std::vector<float>(begin(values), end(values)))
      .view({kCount, -1, kRows, kColumns});
}

template <typename Formula>
Values EachPixel(size_t size, const Formula& formula) {
  Values out(size);
  for (size_t i = 0; i < size; ++i) {
    out[i] =
        formula(i / kArea, static_cast<int>(i % kArea / kColumns), static_cast<int>(i % kColumns));
  }
  return out;
}

bool Inside(int y, int x) { return y >= 0 && x >= 0 && y < kRows && x < kColumns; }
double At(const Values& v, size_t plane, int y, int x) {
  return Inside(y, x) ? v[(plane * kRows + y) * kColumns + x] : 0;
}
double Mean(const Values& v) { return v.sum() / static_cast<double>(v.size()); }
Values Stretched(const Values& v) { return (v - v.min()) / (v.max() - v.min() + 1e-4); }

Values Slope(const Values& v, bool across) {
  return EachPixel(v.size(), [&](size_t p, int y, int x) {
    return At(v, p, y + 1, x + 1) - (across ? At(v, p, y + 1, x) : At(v, p, y, x + 1));
  });
}

Values Edges(const Values& v, bool across) { return Stretched(abs(Slope(v, across))); }

Values Grey(const Values& v) {
  return EachPixel(v.size() / 3, [&](size_t p, int y, int x) {
    return 0.2989 * At(v, 3 * p, y, x) + 0.587 * At(v, 3 * p + 1, y, x) +
           0.114 * At(v, 3 * p + 2, y, x);
  });
}

double ProductError(const Values& reflectance, const Values& light, const Values& picture) {
  return Mean(EachPixel(picture.size(), [&](size_t p, int y, int x) {
    return std::abs(At(reflectance, p, y, x) * At(light, p / 3, y, x) - At(picture, p, y, x));
  }));
}

double PlainSsim(const Values& a, const Values& b) {
  const auto at_window = [&](size_t p, int y, int x) {
    if (!Inside(y + 10, x + 10)) return 0.0;
    Values sums(6);
    for (int i = 0; i < 121; ++i) {
      const int down = i / 11;
      const int across = i % 11;
      const double u = At(a, p, y + down, x + across);
      const double v = At(b, p, y + down, x + across);
      sums += std::exp(-(std::pow(down - 5, 2) + std::pow(across - 5, 2)) / 4.5) *
              Values{1, u, v, u * u, v * v, u * v};
    }
    const Values m = sums / sums[0];
    return (2 * m[1] * m[2] + 1e-4) * (2 * (m[5] - m[1] * m[2]) + 9e-4) /
           ((m[1] * m[1] + m[2] * m[2] + 1e-4) * (m[3] - m[1] * m[1] + m[4] - m[2] * m[2] + 9e-4));
  };
  return Mean(EachPixel(a.size(), at_window)) * kArea / ((kRows - 10) * (kColumns - 10));
}

double PlainStructureSmoothness(const Values& light, const Values& reflectance) {
  double sum = 0;
  for (const bool across : {true, false}) {
    const Values edges = abs(Slope(Grey(reflectance), across));
    const Values around = EachPixel(edges.size(), [&](size_t p, int y, int x) {
      double total = 0;
      int count = 0;
      for (int i = 0; i < 9; ++i) {
        total += At(edges, p, y + i / 3 - 1, x + i % 3 - 1);
        count += Inside(y + i / 3 - 1, x + i % 3 - 1) ? 1 : 0;
      }
      return total / count;
    });
    sum += Mean(abs(Slope(light, across)) * exp(-10.0 * around));
  }
  return sum;
}

struct EnhancerLosses : testing::Test {
  static void Expect(const at::Tensor& loss, double expected) {
    EXPECT_NEAR(loss.item<float>(), expected, 1e-5 * (1 + expected));
  }

  Values low = 0.2 * Waves(3, 1);
  Values high = Waves(3, 2);
  Values low_r = Waves(3, 3);
  Values high_r = Waves(3, 3.2);
  Values low_l = 0.3 * Waves(1, 5);
  Values high_l = Waves(1, 6);
  Decomposed dark = {Tensor(low), Tensor(low_r), Tensor(low_l)};
  Decomposed bright = {Tensor(high), Tensor(high_r), Tensor(high_l)};
  double rebuilding = ProductError(low_r, low_l, low) + ProductError(high_r, high_l, high);
};

TEST_F(EnhancerLosses, KindDecomposition) {
  double mutual = 0;
  double smoothness = 0;
  const auto floored = [](double edge) { return std::max(edge, 0.01); };
  for (const bool across : {true, false}) {
    const Values both = Edges(low_l, across) + Edges(high_l, across);
    mutual += Mean(both * exp(-10.0 * both));
    smoothness += Mean(Edges(low_l, across) / Edges(Grey(low), across).apply(floored)) +
                  Mean(Edges(high_l, across) / Edges(Grey(high), across).apply(floored));
  }
  Expect(MutualConsistency(dark.light, bright.light), mutual);
  Expect(LightSmoothness(dark.light, dark.picture) + LightSmoothness(bright.light, bright.picture),
         smoothness);
  Expect(KindDecompositionLoss(dark, bright, {}),
         rebuilding + 0.009 * Mean(abs(low_r - high_r)) + 0.2 * mutual + 0.15 * smoothness);
}

TEST_F(EnhancerLosses, Adjustment) {
  const auto mse = [](const Values& a, const Values& b) { return Mean((a - b) * (a - b)); };
  double kind_plus = mse(low_l, high_l);
  double kind = kind_plus;
  double paper = kind_plus;
  for (const bool across : {true, false}) {
    kind_plus += mse(Stretched(Slope(low_l, across)), Stretched(Slope(high_l, across)));
    kind += mse(Edges(low_l, across), Edges(high_l, across));
    paper += mse(Slope(low_l, across), Slope(high_l, across));
  }
  Expect(AdjustmentLoss(dark.light, bright.light, {}), kind_plus);
  Expect(AdjustmentLoss(dark.light, bright.light, {.signed_gradients = false}), kind);
  Expect(AdjustmentLoss(dark.light, bright.light, {.rescaled_gradients = false}), paper);
}

TEST_F(EnhancerLosses, Restoration) {
  const auto plain = [&](const Values& wanted) {
    return Mean(pow(low_r - wanted, 2.0)) + 1 - PlainSsim(low_r, wanted);
  };
  Expect(Ssim(dark.reflectance, bright.reflectance), PlainSsim(low_r, high_r));
  Expect(RestorationLoss(dark.reflectance, bright.reflectance, {}), plain(pow(0.99 * high_r, 1.2)));

  const Values wanted = pow(high_r, 1.2);
  double edges = 0;
  for (const bool across : {true, false})
    edges += Mean(pow(Edges(Grey(low_r), across) - Edges(Grey(wanted), across), 2.0));
  Expect(RestorationLoss(dark.reflectance, bright.reflectance,
                         {.restoration_gradient_weight = 1, .target_gain = 1}),
         plain(wanted) + edges);
}

TEST_F(EnhancerLosses, RetinexNet) {
  Expect(
      RetinexNetDecompositionLoss(dark, bright),
      rebuilding + 0.001 * (ProductError(high_r, low_l, low) + ProductError(low_r, high_l, high)) +
          0.01 * Mean(abs(low_r - high_r)) +
          0.1 *
              (PlainStructureSmoothness(low_l, low_r) + PlainStructureSmoothness(high_l, high_r)));
  Expect(RelightingLoss(dark.reflectance, bright.light, bright.picture),
         ProductError(low_r, high_l, high) + 3 * PlainStructureSmoothness(high_l, low_r));
}

}  // namespace
}  // namespace beltwatch::nn
