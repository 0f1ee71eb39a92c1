#include "beltwatch/media/open_source.h"

#include "beltwatch/core/files.h"
#include "beltwatch/media/frame_clock.h"
#include "beltwatch/media/picture.h"
#include "beltwatch/media/picture_header.h"
#include "beltwatch/media/url.h"
#include "beltwatch/media/video_source.h"

namespace beltwatch {
namespace {

namespace fs = std::filesystem;

class PictureSource : public Source {
 public:
  PictureSource(std::vector<fs::path> pictures, double fps)
      : pictures_(std::move(pictures)), fps_(fps) {}

  std::optional<Frame> Next() override {
    if (index_ + 1 == std::ssize(pictures_)) return std::nullopt;
    Frame frame = ReadPicture(pictures_[++index_]);
    frame.sequence = index_;
    frame.time = Seconds(static_cast<double>(index_) / fps_);
    return frame;
  }

  std::string origin() const override { return pictures_[std::max<std::int64_t>(index_, 0)]; }
  double fps() const override { return fps_; }

 private:
  std::vector<fs::path> pictures_;
  double fps_;
  std::int64_t index_ = -1;
};

void CheckOptions(const SourceOptions& options, const std::string& name) {
  constexpr int kMaxDecodeThreads = 64;
  RequireFrameRate(options.folder_fps, name);
  if (options.decode_threads < 1 || options.decode_threads > kMaxDecodeThreads) {
    throw Error("{}: decode_threads is {}; it must be 1 to {}", name, options.decode_threads,
                kMaxDecodeThreads);
  }
  if (!(options.timeout > Seconds::zero())) {
    throw Error("{}: timeout is {} s; it must be above 0", name, options.timeout.count());
  }
}

bool IsStillPicture(const fs::path& path) {
  BinaryFile file(path);
  // Raw MJPEG starts as one JPEG does, and so does a photo with previews after it: only the name
  // tells them apart.
  const std::string extension = Lowercase(path.extension());
  return SniffPicture(file) && extension != ".mjpeg" && extension != ".mjpg";
}

}  // namespace

std::unique_ptr<Source> OpenSource(const std::string& location, const SourceOptions& options) {
  if (location.empty()) throw Error("the source's name is empty");
  const std::string name = HidePassword(location);
  CheckOptions(options, name);

  const std::string scheme = UrlScheme(location);
  if (scheme == "rtsp") return OpenVideo(VideoKind::kRtsp, location, options);
  if (!scheme.empty()) throw Error("{}: only rtsp:// URLs can be read", name);

  std::error_code absent;
  const fs::file_status status = fs::status(location, absent);
  if (fs::is_character_file(status)) return OpenVideo(VideoKind::kDevice, location, options);
  if (!fs::exists(status) && location.starts_with("/dev/video")) {
    throw Error("{}: no such camera", name);
  }

  if (!fs::exists(status) && name != location) {
    throw Error("{}: no such file, and a camera's URL starts with rtsp://", name);
  }

  std::vector<fs::path> pictures{location};
  if (fs::is_directory(status)) {
    pictures = ListPictures(location);
    if (pictures.empty()) throw Error("{}: the folder has no pictures directly in it", name);
  } else if (!IsStillPicture(location)) {
    return OpenVideo(VideoKind::kFile, location, options);
  }
  return OpenPictures(std::move(pictures), options.folder_fps);
}

std::unique_ptr<Source> OpenPictures(std::vector<fs::path> pictures, double fps) {
  return std::make_unique<PictureSource>(std::move(pictures), fps);
}

}  // namespace beltwatch
