#include "beltwatch/train/view_cache.h"

#include "beltwatch/dataset/degrade.h"
#include "beltwatch/media/picture.h"

namespace beltwatch {

LabelledPicture RenderView(const Sample& sample, const InputShape& input, bool use_belt_corners) {
  const Frame frame = ReadPicture(sample.picture);
  const BeltView view(frame.size(), use_belt_corners ? sample.belt_corners : std::nullopt, input);
  LabelledPicture picture{view.Render(frame)};
  for (Label label : sample.labels) {
    label.box = view.ViewFromImage(label.box);
    label.crowd = label.crowd || !view.Shows(label.box.center());
    KeepShown(label, Intersection(label.box, Box::Of(view.size())), picture.labels);
  }
  picture.belt_corners = sample.belt_corners;
  if (picture.belt_corners) {
    for (cv::Point2d& corner : *picture.belt_corners) {
      corner = view.ViewFromImage(
          cv::Point2d(corner.x * frame.size().width, corner.y * frame.size().height));
      corner = {corner.x / view.size().width, corner.y / view.size().height};
    }
  }
  return picture;
}

LabelledPicture ViewCache::Get(const Sample& sample, bool use_belt_corners, bool dark) {
  use_belt_corners = use_belt_corners && sample.belt_corners;
  const std::tuple key(sample.picture.string(), use_belt_corners, dark);
  std::unique_lock lock(mutex_);
  if (const auto found = views_.find(key); found != views_.end()) return found->second;
  lock.unlock();
  LabelledPicture picture = RenderView(sample, input_, use_belt_corners);
  if (dark) {
    Random random(std::hash<std::string>()(sample.picture.filename()), use_belt_corners ? 1 : 0);
    Darken(picture.rgb, random.LogUniform(kLeastLight, 0.5F), random);
  }
  if (enhancer_) picture.rgb = enhancer_->Enhance(picture.rgb);
  const size_t size = picture.rgb.total() * picture.rgb.elemSize();
  lock.lock();
  if (bytes_ + size <= max_bytes_ && views_.emplace(key, picture).second) bytes_ += size;
  return picture;
}

size_t ViewCache::bytes() const {
  const std::scoped_lock lock(mutex_);
  return bytes_;
}

}  // namespace beltwatch
