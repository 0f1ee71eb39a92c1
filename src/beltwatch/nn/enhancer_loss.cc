#include "beltwatch/nn/enhancer_loss.h"

namespace beltwatch::nn {
namespace {

constexpr int kSsimWindow = 11;

at::Tensor L1(const at::Tensor& a, const at::Tensor& b) { return (a - b).abs().mean(); }

at::Tensor Grey(const at::Tensor& rgb) {
  return 0.2989 * rgb.narrow(1, 0, 1) + 0.587 * rgb.narrow(1, 1, 1) + 0.114 * rgb.narrow(1, 2, 1);
}

// The authors' 2x2 differences, across and down, with zeros beyond the edge.
std::array<at::Tensor, 2> Gradients(const at::Tensor& x) {
  const at::Tensor padded = at::constant_pad_nd(x, {0, 1, 0, 1});
  const auto from = [&](int row, int column) {
    return padded.narrow(2, row, x.size(2)).narrow(3, column, x.size(3));
  };
  const at::Tensor corner = from(1, 1);
  return {corner - from(1, 0), corner - from(0, 1)};
}

// Stretched to 0 to 1 over the whole batch.
at::Tensor Rescaled(const at::Tensor& x) {
  const at::Tensor least = x.min();
  return (x - least) / (x.max() - least + 1e-4);
}

// The mean of `term` of the two tensors' gradients, summed over both directions.
template <typename Term>
at::Tensor OverGradients(const at::Tensor& a, const at::Tensor& b, const Term& term) {
  const auto of_a = Gradients(a);
  const auto of_b = Gradients(b);
  return term(of_a[0], of_b[0]).mean() + term(of_a[1], of_b[1]).mean();
}

at::Tensor Reconstruction(const Decomposed& colours, const Decomposed& lit) {
  return L1(colours.reflectance * lit.light, lit.picture);
}

at::Tensor StructureAwareSmoothness(const at::Tensor& light, const at::Tensor& reflectance) {
  return OverGradients(light, Grey(reflectance), [](const at::Tensor& l, const at::Tensor& r) {
    return l.abs() *
           (-10 * at::avg_pool2d(r.abs(), 3, 1, 1, false, /*count_include_pad=*/false)).exp();
  });
}

// The matrix whose product with a row of `side` values is their Gaussian mean in each window.
// A product is many times faster than a convolution of one channel.
at::Tensor WindowMatrix(std::int64_t side, const at::TensorOptions& options) {
  const at::Tensor centres = at::arange(side - kSsimWindow + 1, options) + kSsimWindow / 2;
  const at::Tensor distance = at::arange(side, options).unsqueeze(1) - centres;
  const at::Tensor weights =
      (distance.square() / (-2 * 1.5 * 1.5)).exp() * (distance.abs() <= kSsimWindow / 2);
  return weights / weights.sum(0);
}

}  // namespace

at::Tensor Ssim(const at::Tensor& a, const at::Tensor& b) {
  constexpr double kC1 = 0.01 * 0.01;
  constexpr double kC2 = 0.03 * 0.03;
  const at::Tensor across = WindowMatrix(a.size(3), a.options());
  const at::Tensor down = WindowMatrix(a.size(2), a.options());
  const auto mean = [&](const at::Tensor& x) {
    return x.matmul(across).transpose(2, 3).matmul(down);
  };
  const at::Tensor x = a.contiguous();
  const at::Tensor y = b.contiguous();
  const at::Tensor mean_x = mean(x);
  const at::Tensor mean_y = mean(y);
  const at::Tensor product = mean_x * mean_y;
  const at::Tensor squares = mean_x.square() + mean_y.square();
  return ((2 * product + kC1) * (2 * (mean(x * y) - product) + kC2) /
          ((squares + kC1) * (mean(x * x + y * y) - squares + kC2)))
      .mean();
}

at::Tensor MutualConsistency(const at::Tensor& dark_light, const at::Tensor& bright_light) {
  return OverGradients(dark_light, bright_light, [](const at::Tensor& a, const at::Tensor& b) {
    const at::Tensor edges = Rescaled(a.abs()) + Rescaled(b.abs());
    return edges * (-10 * edges).exp();
  });
}

at::Tensor LightSmoothness(const at::Tensor& light, const at::Tensor& picture) {
  return OverGradients(light, Grey(picture), [](const at::Tensor& l, const at::Tensor& p) {
    return Rescaled(l.abs()) / Rescaled(p.abs()).clamp_min(0.01);
  });
}

at::Tensor KindDecompositionLoss(const Decomposed& dark, const Decomposed& bright,
                                 const KindLossOptions& options) {
  return Reconstruction(dark, dark) + Reconstruction(bright, bright) +
         options.similarity_weight * L1(dark.reflectance, bright.reflectance) +
         options.mutual_weight * MutualConsistency(dark.light, bright.light) +
         options.smoothness_weight * (LightSmoothness(dark.light, dark.picture) +
                                      LightSmoothness(bright.light, bright.picture));
}

at::Tensor AdjustmentLoss(const at::Tensor& adjusted, const at::Tensor& wanted,
                          const KindLossOptions& options) {
  const auto compared = [&](const at::Tensor& gradient) {
    const at::Tensor x = options.signed_gradients ? gradient : gradient.abs();
    return options.rescaled_gradients ? Rescaled(x) : x;
  };
  return at::mse_loss(adjusted, wanted) +
         OverGradients(adjusted, wanted, [&](const at::Tensor& a, const at::Tensor& b) {
           return (compared(a) - compared(b)).square();
         });
}

at::Tensor RestorationLoss(const at::Tensor& restored, const at::Tensor& bright_reflectance,
                           const KindLossOptions& options) {
  const at::Tensor wanted = (options.target_gain * bright_reflectance).pow(options.target_gamma);
  at::Tensor loss = at::mse_loss(restored, wanted) + 1 - Ssim(restored, wanted);
  if (options.restoration_gradient_weight == 0) return loss;
  return loss + options.restoration_gradient_weight *
                    OverGradients(Grey(restored), Grey(wanted),
                                  [](const at::Tensor& a, const at::Tensor& b) {
                                    return (Rescaled(a.abs()) - Rescaled(b.abs())).square();
                                  });
}

at::Tensor RetinexNetDecompositionLoss(const Decomposed& dark, const Decomposed& bright) {
  return Reconstruction(dark, dark) + Reconstruction(bright, bright) +
         0.001 * (Reconstruction(dark, bright) + Reconstruction(bright, dark)) +
         0.01 * L1(dark.reflectance, bright.reflectance) +
         0.1 * (StructureAwareSmoothness(dark.light, dark.reflectance) +
                StructureAwareSmoothness(bright.light, bright.reflectance));
}

at::Tensor RelightingLoss(const at::Tensor& reflectance, const at::Tensor& adjusted,
                          const at::Tensor& bright_picture) {
  return L1(reflectance * adjusted, bright_picture) +
         3 * StructureAwareSmoothness(adjusted, reflectance);
}

}  // namespace beltwatch::nn
