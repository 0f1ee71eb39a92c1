#include "beltwatch/cli/enhancer_scores.h"

#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "beltwatch/cli/output.h"
#include "beltwatch/core/install.h"
#include "beltwatch/core/parallel.h"
#include "beltwatch/enhance/load_enhancer.h"
#include "beltwatch/enhance/make_enhancer.h"

namespace beltwatch {

std::vector<PairFiles> LoadPairs(const std::filesystem::path& folder) {
  PairFolder found = FindPairs(folder);
  for (const Problem& problem : found.problems) ReportFailure(Describe(problem));
  return std::move(found.pairs);
}

void EnhancerTable::Add(const std::string& name, const EnhancerScores& scores) {
  for (const std::string& error : scores.errors) ReportFailure(error);
  if (json_) {
    const auto figure = [&](double value) {
      return scores.pairs > 0 ? Json(Rounded(value, 4)) : Json();
    };
    PrintJson({{key_, name},
               {"pairs", scores.pairs},
               {"psnr", figure(scores.unaided.psnr)},
               {"ssim", figure(scores.unaided.ssim)},
               {"aided_psnr", figure(scores.aided.psnr)},
               {"aided_ssim", figure(scores.aided.ssim)}});
    return;
  }
  if (scores.pairs == 0) return;
  if (!std::exchange(headed_, true)) {
    PrintLine(fmt::format("{}. Aided: the bright picture sets the brightness.",
                          Counted(scores.pairs, "pair")));
    PrintLine("PSNR dB   SSIM   aided dB   SSIM");
  }
  PrintLine(fmt::format("{:7.2f}  {:.3f}    {:7.2f}  {:.3f}  {}", scores.unaided.psnr,
                        scores.unaided.ssim, scores.aided.psnr, scores.aided.ssim, name));
}

bool EvaluateIfPairs(const std::filesystem::path& folder, const std::filesystem::path& model,
                     std::vector<std::string> methods, bool json) {
  if (methods.empty()) {
    const bool shipped = model == ShippedDetectorPath();
    if (!(shipped ? IsPairFolder(folder) : IsEnhancerModel(model))) return false;
    methods = {shipped ? "live" : model.string()};
  }
  if (methods == std::vector<std::string>{"all"})
    methods.assign(kEnhancerNames.begin(), kEnhancerNames.end());
  const std::vector<PairFiles> pairs = LoadPairs(folder);
  EnhancerTable table(json, "method");
  for (const std::string& method : methods) {
    EnhancerScores scores;
    {
      Progress progress;
      scores = ScoreEnhancer(*MakeEnhancer(method), pairs, AvailableCores(),
                             [&](double done) { progress.Update(done, method); });
    }
    table.Add(method, scores);
  }
  return true;
}

}  // namespace beltwatch
