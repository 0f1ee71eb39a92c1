#pragma once

#include "beltwatch/cli/detector_input.h"

namespace beltwatch {

// `eval` on footage: the acceptance test.
struct AcceptanceArguments {
  std::vector<std::filesystem::path> passes;
  bool no_objects = false;
  std::optional<std::string> start;
  std::optional<double> tolerance_s;
  std::vector<double> speeds;
  std::optional<double> fps;

  void AddTo(CLI::App& command);

  // Whether these or the inputs show that footage is meant, rather than a dataset.
  bool Wanted(const std::vector<std::string>& inputs) const;
};

void EvaluateEvents(const std::vector<std::string>& inputs, const AcceptanceArguments& arguments,
                    const DetectorArguments& detector_arguments,
                    const std::optional<std::filesystem::path>& report, bool json);

}  // namespace beltwatch
