#pragma once

#include "beltwatch/train/train_detector.h"

namespace beltwatch {

// Steps a learner through the schedule, with its checkpoints and its history.
class TrainingLoop {
 public:
  // Scores the averaged weights on some validation pictures.
  using Validate = std::function<BoxScores()>;

  TrainingLoop(Learner& learner, const Checkpoint& checkpoint, const TrainOptions& options,
               const TrainListener& listener)
      : learner_(learner), checkpoint_(checkpoint), options_(options), listener_(listener) {}

  RunState Run(BatchMaker& batches, size_t samples, const InputShape& input,
               const Validate& validate);

  // See TrainSummary. Nothing if the run resumed after that part.
  std::optional<double> pictures_per_s() const;

 private:
  using Clock = std::chrono::steady_clock;

  // Work beside training, held to a share of the time however slow it is.
  class Chore {
   public:
    explicit Chore(double time_share) : time_share_(time_share) {}
    void RunIfAffordable(const std::function<void()>& work);

   private:
    double time_share_;
    Clock::time_point next_;
  };

  void Record(double epoch, const Validate& validate);

  Learner& learner_;
  const Checkpoint& checkpoint_;
  const TrainOptions& options_;
  const TrainListener& listener_;

  RunState state_;
  std::vector<Losses> unrecorded_;
  Chore validating_{0.05};
  Chore saving_{0.02};
  std::int64_t timed_pictures_ = 0;
  Seconds timed_{0};
};

}  // namespace beltwatch
