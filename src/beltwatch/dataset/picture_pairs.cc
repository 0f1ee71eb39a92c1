#include "beltwatch/dataset/picture_pairs.h"

#include <map>
#include <set>

#include "beltwatch/core/error.h"
#include "beltwatch/core/files.h"
#include "beltwatch/core/random.h"
#include "beltwatch/dataset/duplicates.h"
#include "beltwatch/media/picture.h"

namespace beltwatch {
namespace {

namespace fs = std::filesystem;

std::optional<fs::path> SubFolder(const fs::path& folder, std::string_view name) {
  std::error_code code;
  if (fs::is_directory(folder / name, code)) return folder / name;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder, code)) {
    if (Lowercase(entry.path().filename()) == name && entry.is_directory(code)) return entry.path();
  }
  return std::nullopt;
}

// Why the pictures of one name are no pair, if they are not.
std::optional<Problem> CheckPair(const std::vector<fs::path>& dark,
                                 const std::vector<fs::path>& bright) {
  if (bright.empty()) return Problem{dark[0], 0, "has no partner in high/; left out"};
  if (dark.empty()) return Problem{bright[0], 0, "has no partner in low/; left out"};
  for (const auto* side : {&dark, &bright}) {
    if (side->size() == 1) continue;
    return Problem{
        side->at(0), 0,
        fmt::format("shares its name with {}; both left out", side->at(1).filename().string())};
  }
  try {
    const cv::Size size = ReadPictureSize(dark[0]);
    const cv::Size other = ReadPictureSize(bright[0]);
    if (size == other) return std::nullopt;
    return Problem{dark[0], 0,
                   fmt::format("is {}x{}, but {} is {}x{}; left out", size.width, size.height,
                               bright[0].string(), other.width, other.height)};
  } catch (const Error& error) {
    return Problem{dark[0], 0, fmt::format("left out, since {}", error.what())};
  }
}

}  // namespace

bool IsPairFolder(const fs::path& folder) {
  return SubFolder(folder, "low") && SubFolder(folder, "high");
}

PairFolder FindPairs(const fs::path& folder) {
  std::error_code code;
  if (!fs::is_directory(folder, code)) throw Error("{}: no such folder", folder.string());
  std::map<std::string, std::array<std::vector<fs::path>, 2>> by_name;
  for (const size_t side : {0, 1}) {
    const std::optional<fs::path> pictures = SubFolder(folder, std::array{"low", "high"}.at(side));
    if (!pictures)
      throw Error("{}: needs the folders low/ and high/, with pictures of the same names",
                  folder.string());
    for (const fs::path& path : ListPictures(*pictures))
      by_name[Lowercase(path.stem())].at(side).push_back(path);
  }
  PairFolder found;
  for (const auto& [name, sides] : by_name) {
    if (std::optional<Problem> problem = CheckPair(sides[0], sides[1])) {
      found.problems.push_back(std::move(*problem));
    } else {
      found.pairs.push_back({sides[0][0], sides[1][0]});
    }
  }
  if (found.pairs.empty()) {
    throw Error("{}: has no pair of pictures{}", folder.string(),
                found.problems.empty() ? "" : "; " + DescribeFirst(found.problems));
  }
  return found;
}

std::vector<PairFiles> HoldOutScenes(std::vector<PairFiles>& pairs, double share,
                                     std::uint64_t seed) {
  if (share <= 0) return {};
  std::vector<Sample> samples;
  samples.reserve(pairs.size());
  for (const PairFiles& pair : pairs)
    samples.push_back({pair.bright, ReadPictureSize(pair.bright)});
  Groups groups = FindNearDuplicates(TakeFingerprints(samples));
  std::vector<size_t> scenes;
  for (size_t i = 0; i < pairs.size(); ++i) {
    if (groups.Find(i) == i) scenes.push_back(i);
  }
  Random(seed).Shuffle(scenes);
  scenes.resize(static_cast<size_t>(share * static_cast<double>(scenes.size())));
  const std::set<size_t> chosen(scenes.begin(), scenes.end());

  std::vector<PairFiles> kept;
  std::vector<PairFiles> held_out;
  for (size_t i = 0; i < pairs.size(); ++i)
    (chosen.contains(groups.Find(i)) ? held_out : kept).push_back(pairs[i]);
  pairs = std::move(kept);
  return held_out;
}

}  // namespace beltwatch
