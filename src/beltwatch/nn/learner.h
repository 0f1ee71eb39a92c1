#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "beltwatch/graph/graph.h"

// The training module's interface. It names no LibTorch type, so that a program can load the
// module on demand, through beltwatch_make_learner, and need LibTorch only then.
namespace beltwatch {

// A true box in the pixels of one of a batch's pictures.
struct TrainingBox {
  int picture = 0;
  int class_id = 0;
  float center_x = 0;
  float center_y = 0;
  float width = 0;
  float height = 0;
  bool ignore = false;  // Doubtful or mostly hidden: taught neither as object nor as background.
};

struct Batch {
  int count = 0;
  int width = 0;
  int height = 0;
  std::vector<std::uint8_t> rgb;  // [picture][row][column][channel]
  std::vector<TrainingBox> boxes;
};

struct Losses {
  float box = 0;
  float objectness = 0;
  float classes = 0;

  float total() const { return box + objectness + classes; }
};

struct StepOptions {
  float learning_rate = 0;
  float drop_block = 0;    // The share of the coarse features that DropBlock hides.
  std::uint64_t seed = 0;  // For DropBlock.
};

struct LearnerOptions {
  std::string device = "cpu";  // Or "cuda".
  int threads = 1;
  std::uint64_t seed = 0;  // For the layers that have no weights yet.
  float weight_decay = 0.05F;
};

// Training that a checkpoint can hold.
class Resumable {
 public:
  virtual ~Resumable() = default;

  // All that training changes. Another that was made from the same graph can go on from it.
  virtual std::string Save() const = 0;
  virtual void Restore(const std::string& state) = 0;
};

// A detector being trained. Its methods throw std::exception.
class Learner : public Resumable {
 public:
  virtual Losses Step(const Batch& batch, const StepOptions& options) = 0;

  // The graph with the running average of its weights, which scores better than the latest ones.
  virtual Graph Averaged() const = 0;

  // Each head's raw output, [picture][channel][row][column], from the averaged weights in float.
  virtual std::vector<std::vector<float>> Predict(const Batch& batch) const = 0;

  // "bf16" or "float".
  virtual std::string precision() const = 0;
};

}  // namespace beltwatch

// The caller owns the result.
// NOLINTNEXTLINE(readability-identifier-naming): a C symbol.
extern "C" beltwatch::Learner* beltwatch_make_learner(const beltwatch::Graph& graph,
                                                      const beltwatch::LearnerOptions& options);
