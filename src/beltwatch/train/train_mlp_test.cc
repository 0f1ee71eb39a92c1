#include "beltwatch/train/train_mlp.h"

#include <opencv2/core.hpp>

#include "support/support.h"

namespace beltwatch {
namespace {

// No straight line parts its two classes. The third input never varies.
MlpExamples ExclusiveOr(int count, Random& random) {
  MlpExamples examples;
  for (int i = 0; i < count; ++i) {
    const std::array<float, 3> input = {
        static_cast<float>(i % 2) + 0.1F * random.Normal(),
        100 * (static_cast<float>(i / 2 % 2) + 0.1F * random.Normal()), 7};
    examples.Add(input, (i + i / 2) % 2, 2);
  }
  return examples;
}

double CrossEntropy(const Mlp& mlp, const MlpExamples& examples) {
  cv::Mat logs;
  cv::log(mlp.Predict(examples.inputs), logs);
  return -logs.dot(examples.targets) / examples.size();
}

TEST(Mlp, ComputesEquations4To6) {
  Mlp mlp{1, 2, MlpActivation::kTanh, {1}, {0.5F}, {2, -3, 1, 0, 0, 0.25F}};
  EXPECT_NEAR(mlp.Predict(std::vector{3.0F})[0], 1 / (1 + std::exp(0.25 - std::tanh(-1))), 1e-6);
  mlp.activation = MlpActivation::kRelu;
  EXPECT_NEAR(mlp.Predict(std::vector{3.0F})[0], 1 / (1 + std::exp(0.25)), 1e-6);
  EXPECT_NEAR(mlp.Predict(std::vector{6.0F})[0], 1 / (1 + std::exp(0.25 - 2)), 1e-6);
}

TEST(Mlp, GradientAgreesWithDifferences) {
  Random random(1);
  const MlpExamples examples = ExclusiveOr(9, random);
  for (const MlpActivation activation : {MlpActivation::kTanh, MlpActivation::kRelu}) {
    const Mlp mlp = StartMlp(examples, {5, activation, std::nullopt}, random);
    const std::vector<float> gradient =
        CrossEntropyGradient(mlp, mlp.Standardise(examples.inputs), examples.targets.t());
    for (size_t i = 0; i < gradient.size(); ++i) {
      Mlp up = mlp;
      Mlp down = mlp;
      up.weights[i] += 1e-3F;
      down.weights[i] -= 1e-3F;
      EXPECT_NEAR(gradient[i], (CrossEntropy(up, examples) - CrossEntropy(down, examples)) / 2e-3,
                  1e-3);
    }
  }
}

TEST(Mlp, TheWolvesAloneOrBackPropagationAloneLearnExclusiveOr) {
  Random random(2);
  const MlpExamples examples = ExclusiveOr(60, random);
  const MlpExamples unseen = ExclusiveOr(60, random);
  EXPECT_LT(CrossEntropy(StartMlp(examples, {.hidden = 8}, random), unseen), 0.2);
  for (const MlpActivation activation : {MlpActivation::kTanh, MlpActivation::kRelu}) {
    const MlpOptions options{8, activation, std::nullopt, 1000};
    Mlp mlp = StartMlp(examples, options, random);
    EXPECT_GT(CrossEntropy(mlp, unseen), 0.5);
    BackPropagate(mlp, examples, options, random);
    EXPECT_LT(CrossEntropy(mlp, unseen), 0.05);
  }
}

}  // namespace
}  // namespace beltwatch
