#pragma once

#include <string>
#include <vector>

#include "beltwatch/evaluate/picture_scores.h"

namespace beltwatch {

// FindPairs, with each picture that is left out reported as a failure.
std::vector<PairFiles> LoadPairs(const std::filesystem::path& folder);

// Prints enhancers' scores as they come: a table, or a JSON line each with the name under `key`.
class EnhancerTable {
 public:
  EnhancerTable(bool json, std::string key) : json_(json), key_(std::move(key)) {}

  void Add(const std::string& name, const EnhancerScores& scores);

 private:
  bool json_;
  std::string key_;
  bool headed_ = false;
};

// `eval` for enhancers: the `methods`, where "all" stands for every one, or else the `model`, or
// else live. Returns false, having done nothing, if the request is about a detector instead.
bool EvaluateIfPairs(const std::filesystem::path& folder, const std::filesystem::path& model,
                     std::vector<std::string> methods, bool json);

}  // namespace beltwatch
