#include "beltwatch/nn/learner.h"

#include <ATen/core/grad_mode.h>

#include <cstring>

#include "beltwatch/nn/network.h"
#include "beltwatch/nn/optimiser.h"
#include "beltwatch/nn/runtime.h"
#include "beltwatch/nn/yolo_loss.h"

namespace beltwatch::nn {
namespace {

// The average spans about the last twentieth of the steps so far, and at most this many.
constexpr double kAverageShare = 0.05;
constexpr double kMaxAverageSteps = 1000;

constexpr double kBatchNormMomentum = 0.03;

class TorchLearner : public Learner {
 public:
  TorchLearner(const Graph& graph, const LearnerOptions& options)
      : device_(FindDevice(options.device)),
        type_(FastestType(device_)),
        network_(graph, device_),
        average_(network_.Detached()),
        optimiser_(network_.HiddenKernels(), network_.OtherParameters(), options.weight_decay,
                   type_) {}

  Losses Step(const Batch& batch, const StepOptions& options) override {
    if (options.drop_block > 0) at::manual_seed(options.seed);
    // Statistics that reach further back than the average does would not fit its weights.
    const double batch_weight = std::max(1 / AverageSpan(), kBatchNormMomentum);
    const auto outputs = network_.Forward(Pictures(batch), {.training = true,
                                                            .type = type_,
                                                            .drop_block = options.drop_block,
                                                            .batch_weight = batch_weight});
    const LossTerms terms = YoloLoss(network_.graph(), outputs, batch);
    const Losses losses = {terms.box.item<float>(), terms.objectness.item<float>(),
                           terms.classes.item<float>()};
    RefuseDivergence(losses.total());
    (terms.box + terms.objectness + terms.classes).backward();
    optimiser_.Step(options.learning_rate, ++steps_);
    UpdateAverage();
    return losses;
  }

  Graph Averaged() const override { return average_.ToGraph(); }

  std::vector<std::vector<float>> Predict(const Batch& batch) const override {
    std::vector<std::vector<float>> outputs;
    for (const at::Tensor& output : average_.Forward(Pictures(batch), {})) {
      outputs.push_back(ToValues(output));
    }
    return outputs;
  }

  std::string Save() const override {
    return std::string(reinterpret_cast<const char*>(&steps_), sizeof steps_) +
           SaveTensors(State());
  }

  void Restore(const std::string& state) override {
    RestoreTensors(std::string_view(state).substr(std::min(sizeof steps_, state.size())), State());
    std::memcpy(&steps_, state.data(), sizeof steps_);
  }

  std::string precision() const override { return type_ == at::kFloat ? "float" : "bf16"; }

 private:
  at::Tensor Pictures(const Batch& batch) const {
    // from_blob wants a pointer to change, but the pictures are only read.
    return at::from_blob(const_cast<std::uint8_t*>(batch.rgb.data()),
                         {batch.count, batch.height, batch.width, 3}, at::kByte)
        .to(device_);
  }

  double AverageSpan() const {
    return std::clamp(static_cast<double>(steps_) * kAverageShare, 1.0, kMaxAverageSteps);
  }

  void UpdateAverage() {
    const at::NoGradGuard no_grad;
    at::_foreach_lerp_(average_.State(), network_.State(), 1 / AverageSpan());
  }

  std::vector<at::Tensor> State() const {
    std::vector<at::Tensor> state;
    for (const auto& part : {network_.State(), average_.State(), optimiser_.State()}) {
      state.insert(state.end(), part.begin(), part.end());
    }
    return state;
  }

  at::Device device_;
  at::ScalarType type_;
  Network network_;
  Network average_;
  Optimiser optimiser_;
  std::int64_t steps_ = 0;
};

}  // namespace
}  // namespace beltwatch::nn

beltwatch::Learner* beltwatch_make_learner(const beltwatch::Graph& graph,
                                           const beltwatch::LearnerOptions& options) {
  beltwatch::nn::PrepareRuntime(options);
  return new beltwatch::nn::TorchLearner(graph, options);
}
