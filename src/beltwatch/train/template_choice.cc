#include "beltwatch/train/template_choice.h"

#include <algorithm>
#include <bit>
#include <opencv2/imgproc.hpp>

#include "beltwatch/core/error.h"
#include "beltwatch/core/parallel.h"
#include "beltwatch/imaging/colour.h"
#include "beltwatch/media/picture.h"

namespace beltwatch {
namespace {

constexpr size_t kMostSeeds = 80;      // Each gives two templates to try.
constexpr size_t kMostPictures = 100;  // To try them on.
constexpr size_t kAveraged = 8;
constexpr float kMargin = 0.2F;  // Of the object's mean side.
constexpr int kCoarsestSide = 8;
constexpr int kMinSide = 4 * kCoarsestSide;  // A smaller template is slow to search for.
constexpr float kLeastScore = 0.25F;
constexpr float kHandCutScore = 0.5F;

int LevelsFor(cv::Size size) {
  return std::max(
      std::bit_width(static_cast<unsigned>(std::min(size.width, size.height) / kCoarsestSide)), 1);
}

// An object and its surroundings, stretched so that the object fills `shape.object`.
cv::Mat1f Stretched(const cv::Mat& rgb, const Box& object, const ObjectTemplate& shape) {
  const Box source = Remap(Box::Of(shape.grey.size()), shape.object, object);
  const cv::Matx23f view_from_template(
      source.width() / static_cast<float>(shape.grey.cols), 0, source.x1, 0,
      source.height() / static_cast<float>(shape.grey.rows), source.y1);
  cv::Mat piece;
  cv::warpAffine(rgb, piece, view_from_template, shape.grey.size(),
                 cv::INTER_LINEAR | cv::WARP_INVERSE_MAP, cv::BORDER_REPLICATE);
  cv::cvtColor(piece, piece, cv::COLOR_RGB2GRAY);
  return piece;
}

// The object `seed` itself, and its average with those most like it in shape and look.
std::array<ObjectTemplate, 2> TemplatesFrom(std::span<const LabelledPicture> pictures,
                                            const ObjectInPicture& seed,
                                            std::vector<ObjectInPicture> others, int levels) {
  const Box& box = seed.label.box;
  const cv::Size room = pictures[seed.picture].rgb.size();
  const float margin = 2 * kMargin * std::sqrt(box.area());
  const cv::Size size(std::min(std::max(cvCeil(box.width() + margin), kMinSide), room.width),
                      std::min(std::max(cvCeil(box.height() + margin), kMinSide), room.height));
  ObjectTemplate own{cv::Mat1b(size),
                     Intersection(Box::Around(Box::Of(size).center(), box.size()), Box::Of(size)),
                     levels > 0 ? levels : LevelsFor(size), kLeastScore};
  const cv::Mat1f look = Stretched(pictures[seed.picture].rgb, box, own);
  look.convertTo(own.grey, CV_8U);

  std::ranges::stable_sort(others, std::greater{}, [&](const ObjectInPicture& other) {
    return Iou(box, Box::Around(box.center(), other.label.box.size()));
  });
  others.resize(std::min(others.size(), 3 * kAveraged));
  std::vector<std::pair<double, cv::Mat1f>> likes;
  for (const auto& [picture, label] : others) {
    cv::Mat1f other = Stretched(pictures[picture].rgb, label.box, own);
    other -= cv::mean(other);
    other /= cv::norm(other) + 1;
    likes.emplace_back(other.dot(look), other);
  }
  std::ranges::stable_sort(likes, std::greater{}, [](const auto& like) { return like.first; });
  likes.resize(std::min(likes.size(), kAveraged));
  cv::Mat1f sum = cv::Mat1f::zeros(size);
  for (const auto& [likeness, other] : likes) sum += other;
  ObjectTemplate average = own;
  average.grey = cv::Mat1b();
  cv::normalize(sum, average.grey, 0, 255, cv::NORM_MINMAX, CV_8U);
  return {own, average};
}

// A template's best match with one object.
struct Find {
  size_t object = 0;
  float quality = 0;  // From 0 to 1.
  float score = 0;
};

struct Contender {
  ObjectTemplate pattern;
  std::optional<size_t> source;  // The picture that it came from, where finding proves little.
  std::vector<Find> finds;
};

void TryOut(std::vector<Contender>& contenders, std::span<const LabelledPicture> pictures,
            std::span<const ObjectInPicture> objects, const TemplateChoiceOptions& options) {
  std::vector<ObjectTemplate> patterns(contenders.size());
  std::ranges::transform(contenders, patterns.begin(), &Contender::pattern);
  const TemplateSearch search(patterns, options.search);
  std::vector<size_t> tried;
  for (const ObjectInPicture& object : objects) {
    if (tried.size() < kMostPictures && !std::ranges::count(tried, object.picture)) {
      tried.push_back(object.picture);
    }
  }
  std::vector<std::vector<TemplateCandidate>> matches(pictures.size());
  const auto find = [&](size_t i) {
    if (i == 0 || !options.stop()) matches[tried[i]] = search.Find(pictures[tried[i]].rgb);
  };
  ParallelFor(tried.size(), find, options.threads);

  for (size_t i = 0; i < objects.size(); ++i) {
    for (const auto& [index, score, box] : matches[objects[i].picture]) {
      auto& [pattern, source, finds] = contenders[index];
      const float quality = std::min((Iou(box, objects[i].label.box) - 0.3F) / 0.4F, 1.0F);
      if (quality <= 0 || (!finds.empty() && finds.back().object == i)) continue;
      finds.push_back({i, source == objects[i].picture ? 0.1F * quality : quality, score});
    }
  }
}

}  // namespace

std::vector<ObjectTemplate> ChooseTemplates(std::span<const LabelledPicture> pictures,
                                            std::vector<ObjectTemplate> offered,
                                            const TemplateChoiceOptions& options, Random& random) {
  std::vector<ObjectInPicture> objects = ListObjects(pictures);
  std::erase_if(objects, [&](const ObjectInPicture& object) {
    const float whole = Box::Of(pictures[object.picture].rgb.size()).area();
    return object.label.box.area() < std::max(options.min_share * whole, 4.0F);
  });
  if (objects.empty()) {
    throw Error(
        "no labelled object is large enough for a template: the least is {:.3g}% of the frame",
        100 * options.min_share);
  }
  random.Shuffle(objects);

  std::vector<Contender> contenders;
  contenders.reserve(offered.size());
  for (ObjectTemplate& pattern : offered) contenders.push_back({std::move(pattern)});
  std::string refusal;
  for (const ObjectInPicture& seed :
       std::span(objects).first(std::min(objects.size(), kMostSeeds))) {
    for (ObjectTemplate& pattern : TemplatesFrom(pictures, seed, objects, options.levels)) {
      try {
        const TemplateSearch usable({&pattern, 1}, options.search);
        contenders.push_back({std::move(pattern), seed.picture});
      } catch (const Error& error) {
        refusal = error.what();
      }
    }
  }
  if (contenders.empty()) throw Error("no labelled object makes a template: {}", refusal);
  TryOut(contenders, pictures, objects, options);

  // An object that has been found still counts for something, since a second template that finds
  // it is likely to find others like it.
  std::vector<float> need(objects.size(), 1);
  const auto gain = [&](const Contender& contender) {
    float sum = 0;
    for (const Find& find : contender.finds) sum += need[find.object] * find.quality;
    return sum;
  };
  std::vector<ObjectTemplate> chosen;
  while (std::ssize(chosen) < options.count && !contenders.empty()) {
    const auto best = std::ranges::max_element(contenders, {}, gain);
    float weakest = 0.7F;
    for (const Find& find : best->finds) {
      need[find.object] *= 1 - 0.7F * find.quality;
      weakest = std::min(weakest, find.score);
    }
    best->pattern.min_score = std::max(0.7F * weakest, kLeastScore);
    chosen.push_back(std::move(best->pattern));
    contenders.erase(best);
  }
  return chosen;
}

ObjectTemplate ReadHandCutTemplate(const std::filesystem::path& path, cv::Size frame,
                                   const InputShape& input) {
  const Frame cut = ReadPicture(path);
  if (cut.size().width > frame.width || cut.size().height > frame.height) {
    throw Error("{}: the template, {}x{}, is larger than the pictures, {}x{}", path.string(),
                cut.size().width, cut.size().height, frame.width, frame.height);
  }
  const Box scaled = Remap(Box::Of(cut.size()), Box::Of(frame), Box::Of(input.Fit(frame)));
  const cv::Size size(std::max(cvRound(scaled.x2), 1), std::max(cvRound(scaled.y2), 1));
  ObjectTemplate pattern{{}, Box::Of(size), LevelsFor(size), kHandCutScore, true};
  cv::cvtColor(ToRgb(cut, size), pattern.grey, cv::COLOR_RGB2GRAY);
  try {
    const TemplateSearch usable({&pattern, 1}, {});
  } catch (const Error& error) {
    throw Error("{}: {}", path.string(), error.what());
  }
  return pattern;
}

}  // namespace beltwatch
