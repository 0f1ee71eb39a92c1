#include "beltwatch/dataset/augment.h"

#include <algorithm>

#include "beltwatch/dataset/degrade.h"
#include "beltwatch/dataset/occlusion.h"

namespace beltwatch {
namespace {

int Share(int length, float least, float most, Random& random) {
  return cvRound(static_cast<float>(length) * random.Uniform(least, most));
}

std::vector<cv::Rect> MosaicTiles(cv::Size size, Random& random) {
  const cv::Point cut{Share(size.width, 0.25F, 0.75F, random),
                      Share(size.height, 0.25F, 0.75F, random)};
  std::vector<cv::Rect> tiles;
  for (const int y : {0, size.height}) {
    for (const int x : {0, size.width}) tiles.emplace_back(cv::Point(x, y), cut);
  }
  std::erase_if(tiles, [](const cv::Rect& tile) { return tile.empty(); });
  random.Shuffle(tiles);
  return tiles;
}

cv::Rect CutMixPatch(cv::Size size, Random& random) {
  const cv::Size patch{std::max(Share(size.width, 0.3F, 0.6F, random), 1),
                       std::max(Share(size.height, 0.3F, 0.6F, random), 1)};
  return {cv::Point{random.Below(size.width - patch.width + 1),
                    random.Below(size.height - patch.height + 1)},
          patch};
}

}  // namespace

std::vector<Label> LabelsAround(const std::vector<Label>& labels, const Box& patch) {
  std::vector<Label> kept;
  for (Label label : labels) {
    const Box& box = label.box;
    const Box covered = Intersection(box, patch);
    if (covered.area() == 0) {
      kept.push_back(label);
      continue;
    }
    Box shown = box;
    if (covered.height() == box.height()) {
      if (patch.x1 <= box.x1) shown.x1 = covered.x2;
      if (patch.x2 >= box.x2) shown.x2 = covered.x1;
    }
    if (covered.width() == box.width()) {
      if (patch.y1 <= box.y1) shown.y1 = covered.y2;
      if (patch.y2 >= box.y2) shown.y2 = covered.y1;
    }
    label.crowd = label.crowd || covered.area() > 0.7F * box.area();
    KeepShown(label, shown, kept);
  }
  return kept;
}

LabelledPicture Augment(const LabelledPicture& picture, const DrawPicture& draw, cv::Size size,
                        const AugmentOptions& options, Random& random) {
  LabelledPicture result{cv::Mat(size, CV_8UC3)};
  const auto place = [&](const LabelledPicture& source, cv::Rect tile) {
    PlaceJittered(source, tile, options.jitter, random, result);
    cv::Mat part = result.rgb(tile);
    if (options.jitter > 0) JitterColour(part, options.jitter, random);
  };

  const auto tiles =
      random.Chance(options.mosaic) ? MosaicTiles(size, random) : std::vector{cv::Rect({}, size)};
  for (size_t i = 0; i < tiles.size(); ++i) place(i == 0 ? picture : draw(random), tiles[i]);
  if (random.Chance(options.cutmix)) {
    const cv::Rect patch = CutMixPatch(size, random);
    result.labels = LabelsAround(result.labels, Box::Of(cv::Rect2f(patch)));
    place(draw(random), patch);
  }

  if (options.degrade > 0 && random.Chance(options.degrade * options.jitter))
    Degrade(result.rgb, random);
  if (random.Chance(options.gridmask)) {
    ApplyGridMask(result.rgb, RandomGrid(size, options.gridmask_kept_edge, random));
  }
  if (random.Chance(options.random_erasing)) RandomErase(result.rgb, random);
  if (random.Chance(options.cutout)) Cutout(result.rgb, random);
  if (random.Chance(options.hide_and_seek)) HideAndSeek(result.rgb, random);
  return result;
}

}  // namespace beltwatch
