#include "beltwatch/dataset/reader.h"

#include <algorithm>
#include <set>

#include "beltwatch/core/error.h"
#include "beltwatch/core/files.h"
#include "beltwatch/core/parallel.h"
#include "beltwatch/core/text.h"
#include "beltwatch/dataset/camera_files.h"
#include "beltwatch/dataset/class_spellings.h"
#include "beltwatch/dataset/folder_names.h"
#include "beltwatch/dataset/label_files.h"
#include "beltwatch/dataset/pairing.h"
#include "beltwatch/dataset/repair.h"
#include "beltwatch/media/picture.h"

namespace beltwatch {
namespace {

namespace fs = std::filesystem;

// A picture on its way to being a sample.
struct Candidate {
  Sample sample;
  Annotation* annotation = nullptr;
  bool wanted = false;
  bool in_doubt = false;  // A label may be this picture's or a namesake's.
  std::string unreadable;
};

bool IsBackgroundFolder(const fs::path& folder) {
  const std::string name = Lowercase(folder.filename());
  return name.starts_with("background") || name.starts_with("negative");
}

class DatasetReader {
 public:
  explicit DatasetReader(const fs::path& path)
      : inventory_(TakeInventory(path)), labels_(ReadLabelFiles(inventory_)), index_(inventory_) {
    dataset_.problems = inventory_.problems;
    for (const PictureFile& file : inventory_.pictures) {
      const Split split = file.listed ? file.split : index_.SplitOf(file.path);
      candidates_.push_back({{.picture = file.path, .split = split}});
    }
  }

  Dataset Read() && {
    PairLabels();
    ApplySplitLists();
    ChoosePictures();
    ParallelFor(candidates_.size(), [&](size_t i) { Measure(candidates_[i]); });
    NumberClasses();
    for (Candidate& candidate : candidates_) Collect(candidate);
    ReadCameraFiles(fs::exists(inventory_.root / "cameras") ? inventory_.root : inventory_.home,
                    dataset_.samples);
    return std::move(dataset_);
  }

 private:
  void Report(const fs::path& file, int line, std::string message, bool repaired) {
    dataset_.problems.push_back({file, line, std::move(message), repaired});
  }

  // Adds the annotation's problems, or only why it is refused, with `action` after each cause.
  void ReportAll(const Annotation& annotation, const std::string& action) {
    const bool refused = annotation.refused();
    const bool shared = annotation.source == LabelSource::kCoco && !annotation.picture_name.empty();
    const std::string about = shared ? annotation.picture_name + ": " : "";
    for (const Problem& problem : annotation.problems) {
      if (refused && problem.repaired) continue;
      Report(problem.file, problem.line, about + problem.message + (refused ? action : ""),
             !refused);
    }
  }

  void PairLabels() {
    const std::vector<std::vector<size_t>> pictures = index_.Pair(labels_.annotations);
    for (size_t i = 0; i < pictures.size(); ++i) {
      Annotation& annotation = labels_.annotations[i];
      const bool stray = annotation.source == LabelSource::kStray && !inventory_.single_file;
      if (stray && Lowercase(annotation.file.extension()) == ".txt")
        lists_.push_back(annotation.file);
      if (pictures[i].size() == 1) {
        Offer(annotation, pictures[i][0]);
      } else if (!stray || !pictures[i].empty()) {
        SetAside(annotation, pictures[i]);
      }
    }
    for (const auto& [folder, count] : passed_over_) {
      Report(folder, 0,
             fmt::format("a second set of labels for {}; not used", Counted(count, "picture")),
             true);
    }
  }

  // Of two annotations for one picture, the one with the lower rank is used.
  auto Rank(const Annotation& annotation) const {
    const bool described =
        annotation.source == LabelSource::kYolo && !inventory_.yaml_names.empty();
    return std::tuple(annotation.source == LabelSource::kStray,
                      annotation.outlines.empty() && !annotation.refused(), !described,
                      annotation.source, index_.SplitOf(annotation) == Split::kNone,
                      index_.SplitOf(annotation));
  }

  void Offer(Annotation& annotation, size_t picture) {
    Annotation*& chosen = candidates_[picture].annotation;
    Annotation* other = &annotation;
    if (chosen == nullptr || Rank(annotation) < Rank(*chosen)) std::swap(chosen, other);
    if (other == nullptr || other->source == LabelSource::kStray) return;
    ++passed_over_[other->source == LabelSource::kCoco ? other->file : other->file.parent_path()];
  }

  // Deals with an annotation that has no picture, or several.
  void SetAside(Annotation& annotation, const std::vector<size_t>& pictures) {
    const bool coco = annotation.source == LabelSource::kCoco;
    for (const size_t i : pictures) candidates_[i].in_doubt = true;
    if (!pictures.empty()) {
      annotation.Refuse(0, fmt::format("may belong to {} or to {}; rename one of them",
                                       Shown(pictures[0]), Shown(pictures[1])));
    } else if (annotation.refused()) {
      unplaced_objects_ |=
          annotation.picture_name.empty() && annotation.source != LabelSource::kYolo;
    } else if (annotation.outlines.empty() && annotation.source == LabelSource::kYolo) {
      return;
    } else {
      annotation.Refuse(0, coco ? "no such picture" : "has no picture with the same stem");
    }
    ReportAll(annotation, "; left out");
  }

  std::string Shown(size_t picture) const {
    return inventory_.pictures[picture].path.lexically_relative(inventory_.root);
  }

  // VOC's ImageSets/Main/val.txt, Darknet's train.txt and the like.
  void ApplySplitLists() {
    for (size_t i = 0; i < candidates_.size(); ++i) {
      const Annotation* annotation = candidates_[i].annotation;
      if (annotation == nullptr || inventory_.pictures[i].listed) continue;
      const Split split = index_.SplitOf(*annotation);
      if (split != Split::kNone) candidates_[i].sample.split = split;
    }
    // Later lists win, so trainval.txt stands for train only where nothing else is said.
    std::multimap<int, std::pair<fs::path, Split>> lists;
    for (const fs::path& file : lists_) {
      const Split split = SplitInName(file.stem());
      if (Lowercase(file.filename()) == "trainval.txt") lists.insert({0, {file, Split::kTrain}});
      if (IsLayoutName(file.filename()) && split != Split::kNone) {
        lists.insert({4 - static_cast<int>(split), {file, split}});
      }
    }
    for (const auto& [order, list] : lists) {
      const std::string text = ReadFile(list.first, kMaxTextFileBytes);
      size_t unknown = 0;
      for (const TextLine& line : TextLines(text)) {
        const std::vector<size_t> found = index_.FindListed(list.first, line.text);
        if (found.empty()) ++unknown;
        if (found.size() != 1 || inventory_.pictures[found[0]].listed) continue;
        candidates_[found[0]].sample.split = list.second;
      }
      if (unknown > 0 && inventory_.yaml_names.empty()) {
        Report(list.first, 0,
               fmt::format("no picture found for {}; skipped", Counted(unknown, "line")), true);
      }
    }
  }

  // A picture with no label file is background only among pictures that have one. A whole folder
  // without labels has more likely lost them, or was never labelled.
  void ChoosePictures() {
    std::set<fs::path> labelled;
    for (const Candidate& candidate : candidates_) {
      if (candidate.annotation != nullptr && candidate.annotation->source != LabelSource::kCoco) {
        labelled.insert(candidate.sample.picture.parent_path());
      }
    }
    std::map<fs::path, std::pair<size_t, bool>> skipped;  // How many, and whether they are needed.
    size_t unlisted = 0;
    for (size_t i = 0; i < candidates_.size(); ++i) {
      Candidate& candidate = candidates_[i];
      const fs::path folder = candidate.sample.picture.parent_path();
      if (inventory_.pictures[i].excluded) {
        if (candidate.annotation != nullptr) ++unlisted;
      } else if (candidate.annotation != nullptr) {
        candidate.wanted = true;
      } else if (!candidate.in_doubt && !inventory_.single_file) {
        const bool background = labelled.contains(folder) || IsBackgroundFolder(folder);
        candidate.wanted = background && !unplaced_objects_;
        if (candidate.wanted) continue;
        const Split split = candidate.sample.split;
        ++skipped[folder].first;
        skipped[folder].second |= background || split == Split::kTrain || split == Split::kVal;
      }
    }
    const bool any_labels =
        !dataset_.problems.empty() || std::ranges::any_of(candidates_, &Candidate::wanted);
    if (!any_labels) return;
    for (const auto& [folder, skip] : skipped) {
      Report(folder, 0, fmt::format("no labels for {}; not used", Counted(skip.first, "picture")),
             !skip.second);
    }
    if (unlisted > 0) {
      Report(inventory_.root, 0,
             fmt::format("data.yaml puts {} in no split; not used",
                         Counted(unlisted, "labelled picture")),
             true);
    }
  }

  static void Measure(Candidate& candidate) {
    if (!candidate.wanted) return;
    try {
      candidate.sample.size = ReadPictureSize(candidate.sample.picture);
    } catch (const Error& error) {
      candidate.unreadable = CauseOf(error, candidate.sample.picture);
      return;
    }
    if (candidate.annotation != nullptr && !candidate.annotation->refused()) {
      FitToPicture(*candidate.annotation, candidate.sample.size);
    }
  }

  // Declared classes keep their order, and the others follow by name.
  void NumberClasses() {
    std::vector<Annotation*> annotations;
    for (const Candidate& candidate : candidates_) {
      if (candidate.wanted && candidate.annotation != nullptr)
        annotations.push_back(candidate.annotation);
    }
    UnifySpellings(labels_.classes, annotations);
    std::set<std::string> used;
    bool yolo = false;
    for (const Annotation* annotation : annotations) {
      yolo |= annotation->source == LabelSource::kYolo;
      for (const Outline& outline : annotation->outlines) used.insert(outline.name);
    }
    std::vector<std::string> names = labels_.classes;
    if (yolo && labels_.unnamed_classes > 0) {
      Report(inventory_.root, 0, "no data.yaml or classes.txt names the classes; numbers are used",
             true);
      for (int id = 0; id < labels_.unnamed_classes; ++id) names.push_back(std::to_string(id));
    }
    const auto rest = names.insert(names.end(), used.begin(), used.end());
    std::sort(rest, names.end(), NaturalLess);
    for (const std::string& name : names) {
      const auto id = static_cast<int>(class_ids_.size());
      if (class_ids_.emplace(name, id).second) dataset_.classes.push_back(name);
    }
  }

  void Collect(Candidate& candidate) {
    if (!candidate.wanted) return;
    Sample& sample = candidate.sample;
    if (!candidate.unreadable.empty()) {
      return Report(sample.picture, 0, candidate.unreadable + "; left out", false);
    }
    if (candidate.annotation == nullptr) {
      Report(sample.picture, 0, "has no label file; taken as background", true);
    } else {
      ReportAll(*candidate.annotation, "; picture left out");
      if (candidate.annotation->refused()) return;
      sample.belt_corners = candidate.annotation->belt_corners;
      for (const auto& [name, line, e, crowd] : candidate.annotation->outlines) {
        const Box box{static_cast<float>(e.x1), static_cast<float>(e.y1), static_cast<float>(e.x2),
                      static_cast<float>(e.y2)};
        sample.labels.push_back({class_ids_.at(name), box, crowd});
      }
    }
    dataset_.samples.push_back(std::move(sample));
  }

  const Inventory inventory_;
  LabelFile labels_;
  const PictureIndex index_;

  std::vector<Candidate> candidates_;  // One for each picture of the inventory.
  std::vector<fs::path> lists_;        // Text files that are not labels.
  std::map<fs::path, size_t> passed_over_;
  bool unplaced_objects_ = false;  // A damaged file may hold the objects of any picture.
  std::unordered_map<std::string, int> class_ids_;
  Dataset dataset_;
};

}  // namespace

Dataset ReadDataset(const fs::path& path) {
  Dataset dataset = DatasetReader(path).Read();
  if (dataset.samples.empty() && dataset.problems.empty()) {
    throw Error("{}: holds no pictures with Pascal VOC, YOLO, COCO or LabelMe labels",
                path.string());
  }
  if (path.is_relative()) {
    const fs::path here = fs::current_path();
    for (Sample& sample : dataset.samples)
      sample.picture = sample.picture.lexically_proximate(here);
    for (Problem& problem : dataset.problems) problem.file = problem.file.lexically_proximate(here);
  }
  return dataset;
}

}  // namespace beltwatch
