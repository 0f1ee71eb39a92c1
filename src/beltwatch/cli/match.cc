#include <nlohmann/json.hpp>
#include <opencv2/imgproc.hpp>
#include <ranges>

#include "beltwatch/cli/commands.h"
#include "beltwatch/cli/output.h"
#include "beltwatch/core/error.h"
#include "beltwatch/core/files.h"
#include "beltwatch/core/parallel.h"
#include "beltwatch/detect/matcher.h"
#include "beltwatch/imaging/colour.h"
#include "beltwatch/imaging/draw.h"
#include "beltwatch/media/picture.h"

namespace beltwatch {
namespace {

struct MatchArguments {
  std::filesystem::path image;
  std::vector<std::filesystem::path> templates;
  std::vector<std::filesystem::path> masks;
  NccTemplateOptions poses;
  MatchOptions search{.max_matches = 100, .threads = AvailableCores()};
  std::optional<std::filesystem::path> annotate;
  bool json = false;
};

void CheckUsage(const MatchArguments& arguments) {
  if (!arguments.masks.empty() && arguments.masks.size() != arguments.templates.size())
    throw CLI::ValidationError("--mask", "give one for each --template, or none");
  if (arguments.poses.min_scale > arguments.poses.max_scale)
    throw CLI::ValidationError("--min-scale", "it is more than --max-scale");
  if (!arguments.annotate) return;
  for (const auto& inputs : {{arguments.image}, arguments.templates, arguments.masks}) {
    for (const std::filesystem::path& input : inputs) RefuseOverwrite(input, *arguments.annotate);
  }
}

// Light is kept and dark ignored, however light the mask's brightest pixel is.
cv::Mat ReadMask(const std::filesystem::path& path) {
  cv::Mat grey;
  cv::cvtColor(ToRgb(ReadPicture(path)), grey, cv::COLOR_RGB2GRAY);
  return grey > cv::norm(grey, cv::NORM_INF) / 2;
}

NccTemplate ReadTemplate(const MatchArguments& arguments, size_t index, cv::Size picture) {
  const std::filesystem::path& path = arguments.templates[index];
  const cv::Mat rgb = ToRgb(ReadPicture(path));
  cv::Mat mask = arguments.masks.empty() ? cv::Mat() : ReadMask(arguments.masks[index]);
  // A cut-out's transparent pixels are no part of it, nor its soft edge, which reads as darkened.
  if (const cv::Mat opacity = ReadOpacity(path); !opacity.empty()) {
    if (mask.empty()) mask = opacity > 0;
    if (mask.size() == opacity.size())
      mask.setTo(0, opacity <= 0.95 * cv::norm(opacity, cv::NORM_INF));
  }
  try {
    NccTemplate wanted(rgb, mask, arguments.poses);
    wanted.RequireFitIn(picture);
    return wanted;
  } catch (const Error& error) {
    throw Error("{}: {}", path.string(), error.what());
  }
}

void Print(const MatchArguments& arguments, const std::vector<TemplateMatch>& matches) {
  Json list = Json::array();
  for (const auto& [index, center, angle_deg, scale, score, box] : matches) {
    const std::string name = arguments.templates[index].string();
    // Adding 0 turns -0 into 0.
    const double angle = Rounded(angle_deg, 2) + 0.0;
    list.push_back({{"center", {Rounded(center.x, 3), Rounded(center.y, 3)}},
                    {"angle_deg", angle},
                    {"scale", Rounded(scale, 4)},
                    {"score", Rounded(score, 6)},
                    {"box", BoxJson(box)},
                    {"template", name}});
    if (!arguments.json) {
      PrintLine(fmt::format("{} {:.3f} at ({:.2f}, {:.2f}), angle {:.2f}, scale {:.3f}", name,
                            score, center.x, center.y, angle, scale));
    }
  }
  if (arguments.json) {
    PrintJson({{"source", arguments.image.string()}, {"matches", std::move(list)}});
  } else if (matches.empty()) {
    PrintLine(fmt::format("no match scores {} or more", arguments.search.min_score));
  }
}

void RunMatch(const MatchArguments& arguments) {
  CheckUsage(arguments);
  cv::Mat rgb = ToRgb(ReadPicture(arguments.image));
  std::vector<NccTemplate> templates;
  templates.reserve(arguments.templates.size());
  for (size_t i = 0; i < arguments.templates.size(); ++i)
    templates.push_back(ReadTemplate(arguments, i, rgb.size()));
  const std::vector<TemplateMatch> matches = FindMatches(rgb, templates, arguments.search);
  if (arguments.annotate) {
    for (const TemplateMatch& match : matches | std::views::reverse)
      DrawBox(rgb, match.box, match.template_index, fmt::format("{:.2f}", match.score));
    WritePicture(*arguments.annotate, rgb);
  }
  Print(arguments, matches);
  for (int i = 0; i < std::ssize(templates); ++i) {
    const int most = arguments.search.max_matches;
    if (most > 1 && std::ranges::count(matches, i, &TemplateMatch::template_index) == most)
      PrintNote(
          fmt::format("{}: stopped at --max-matches {}", arguments.templates[i].string(), most));
  }
}

}  // namespace

void AddMatchCommand(CLI::App& app) {
  const auto arguments = std::make_shared<MatchArguments>();
  CLI::App* command =
      AddCommand(app, "match", "Find a template in a picture",
                 "beltwatch match frame.jpg --template stone.png --max-angle 180", arguments->json);
  command->add_option("IMAGE", arguments->image, "The picture to search")
      ->required()
      ->default_str("");
  command->add_option("--template", arguments->templates, "A picture to look for; may be repeated")
      ->required()
      ->allow_extra_args(false)
      ->default_str("");
  command
      ->add_option("--mask", arguments->masks,
                   "A picture that is black where its template is to be ignored")
      ->allow_extra_args(false)
      ->default_str("");
  auto& [max_angle_deg, min_scale, max_scale, levels] = arguments->poses;
  command->add_option("--max-angle", max_angle_deg, "Degrees that it may be turned, either way")
      ->check(Between(0, 360));
  command->add_option("--min-scale", min_scale, "Its least size, as a multiple")
      ->check(Between(0.25, 4));
  command->add_option("--max-scale", max_scale, "Its greatest size, as a multiple")
      ->check(Between(0.25, 4));
  command->add_option("--levels", levels, "The pyramid's depth; 0 lets each template choose")
      ->check(Between(0, 11));
  MatchOptions& search = arguments->search;
  command->add_option("--min-score", search.min_score, "The least score to report")
      ->check(Between(0, 1));
  command->add_option("--max-matches", search.max_matches, "The most to report for each template")
      ->check(Between(1, 1000));
  command
      ->add_option("--max-overlap", search.max_overlap,
                   "The share of a match that a better one may cover")
      ->check(Between(0, 1));
  command->add_option("--annotate", arguments->annotate,
                      "Write the picture with the matches drawn in to this file");
  command->callback([arguments] {
    // 180 either way is already every angle.
    arguments->poses.max_angle_deg = std::min(arguments->poses.max_angle_deg, 180.0F);
    RunMatch(*arguments);
  });
}

}  // namespace beltwatch
