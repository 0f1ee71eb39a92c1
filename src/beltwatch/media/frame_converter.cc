#include "beltwatch/media/frame_converter.h"

extern "C" {
#include <libavutil/pixdesc.h>
}

#include <opencv2/core.hpp>

namespace beltwatch {
namespace {

const AVPixFmtDescriptor& Layout(const AVFrame& frame) {
  return *av_pix_fmt_desc_get(static_cast<AVPixelFormat>(frame.format));
}

bool Has(const AVPixFmtDescriptor& layout, std::uint64_t flags) {
  return (layout.flags & flags) != 0;
}

// Whether the planes are those of a Frame already.
bool IsShareable(const AVFrame& frame) {
  const AVPixFmtDescriptor& layout = Layout(frame);
  return layout.nb_components == 3 && layout.comp[0].depth == 8 &&
         av_pix_fmt_count_planes(static_cast<AVPixelFormat>(frame.format)) == 3 &&
         frame.linesize[0] > 0;
}

// The nearest format with a plane of bytes for each component.
AVPixelFormat PlanarFormat(const AVPixFmtDescriptor& layout) {
  if (Has(layout, AV_PIX_FMT_FLAG_ALPHA)) return AV_PIX_FMT_GBRAP;
  if (Has(layout, AV_PIX_FMT_FLAG_RGB | AV_PIX_FMT_FLAG_PAL)) return AV_PIX_FMT_GBRP;
  if (layout.nb_components < 3 || layout.log2_chroma_h > 0) return AV_PIX_FMT_YUV420P;
  return layout.log2_chroma_w > 0 ? AV_PIX_FMT_YUV422P : AV_PIX_FMT_YUV444P;
}

ColourSpace YuvMatrix(const AVFrame& frame) {
  switch (frame.colorspace) {
    case AVCOL_SPC_BT470BG:
    case AVCOL_SPC_SMPTE170M:
    case AVCOL_SPC_FCC:
      return ColourSpace::kBt601;
    case AVCOL_SPC_BT709:
    case AVCOL_SPC_SMPTE240M:
      return ColourSpace::kBt709;
    case AVCOL_SPC_BT2020_NCL:
    case AVCOL_SPC_BT2020_CL:
      return ColourSpace::kBt2020;
    default:
      return frame.height >= 720 ? ColourSpace::kBt709 : ColourSpace::kBt601;
  }
}

bool IsFullRange(const AVFrame& frame) {
  if (frame.color_range != AVCOL_RANGE_UNSPECIFIED) return frame.color_range == AVCOL_RANGE_JPEG;
  const AVPixFmtDescriptor& layout = Layout(frame);
  return layout.nb_components < 3 || std::string_view(layout.name).starts_with("yuvj");
}

cv::Mat Plane(const AVFrame& frame, int component) {
  const AVPixFmtDescriptor& layout = Layout(frame);
  const int index = layout.comp[component].plane;
  const bool chroma = component == 1 || component == 2;
  return {AV_CEIL_RSHIFT(frame.height, chroma ? layout.log2_chroma_h : 0),
          AV_CEIL_RSHIFT(frame.width, chroma ? layout.log2_chroma_w : 0), CV_8UC1,
          frame.data[index], static_cast<size_t>(frame.linesize[index])};
}

}  // namespace

FrameConverter::FrameConverter(std::string name) : name_(std::move(name)) {}

Frame FrameConverter::ToFrame(av::Owned<AVFrame> decoded, cv::Mat* opacity) {
  Frame frame;
  frame.colour_space = YuvMatrix(*decoded);
  frame.full_range = IsFullRange(*decoded);
  if (!IsShareable(*decoded)) {
    // Only the layout is to change, so swscale is shown the same colours on both sides. It takes
    // all grey for full range.
    const AVPixFmtDescriptor& layout = Layout(*decoded);
    const bool full_range = frame.full_range || layout.nb_components < 3;
    decoded->color_range = full_range ? AVCOL_RANGE_JPEG : AVCOL_RANGE_MPEG;
    decoded->colorspace =
        frame.colour_space == ColourSpace::kBt601 ? AVCOL_SPC_BT470BG : AVCOL_SPC_BT709;
    decoded->color_primaries = AVCOL_PRI_UNSPECIFIED;
    decoded->color_trc = AVCOL_TRC_UNSPECIFIED;
    decoded->flags &= ~AV_FRAME_FLAG_INTERLACED;
    av_frame_side_data_free(&decoded->side_data, &decoded->nb_side_data);
    decoded = Convert(*decoded, {decoded->width, decoded->height}, PlanarFormat(layout),
                      decoded->colorspace, decoded->color_range);
  }
  for (int i = 0; i < 3; ++i) frame.planes[i] = Plane(*decoded, i);
  if (Has(Layout(*decoded), AV_PIX_FMT_FLAG_RGB)) {
    frame.colour_space = ColourSpace::kRgb;
    frame.full_range = true;
  }
  if (decoded->format == AV_PIX_FMT_GBRAP) {
    for (cv::Mat& plane : frame.planes) plane = cv::Mat(plane.mul(Plane(*decoded, 3), 1.0 / 255));
    if (opacity != nullptr) *opacity = Plane(*decoded, 3).clone();
  } else {
    frame.owner = std::move(decoded);
  }
  return frame;
}

av::Owned<AVFrame> FrameConverter::FromRgb(const cv::Mat& rgb, const AVCodecContext& encoder) {
  CV_Assert(rgb.type() == CV_8UC3 && !rgb.empty());
  // swscale reads a little past the end of a row, which only FFmpeg's own buffers allow for.
  const auto padded = av::Own(av_frame_alloc());
  padded->format = AV_PIX_FMT_RGB24;
  padded->width = rgb.cols;
  padded->height = rgb.rows;
  av::Check(av_frame_get_buffer(padded.get(), 0), name_, "cannot be encoded");
  rgb.copyTo(cv::Mat(rgb.size(), CV_8UC3, padded->data[0], padded->linesize[0]));
  return Convert(*padded, {encoder.width, encoder.height}, encoder.pix_fmt, encoder.colorspace,
                 encoder.color_range);
}

av::Owned<AVFrame> FrameConverter::Convert(const AVFrame& from, cv::Size size, AVPixelFormat format,
                                           AVColorSpace matrix, AVColorRange range) {
  if (!scaler_) {
    scaler_ = av::Own(sws_alloc_context());
    scaler_->flags = SWS_BILINEAR | SWS_ACCURATE_RND | SWS_FULL_CHR_H_INT;
    scaler_->threads = 1;
  }
  auto to = av::Own(av_frame_alloc());
  to->format = format;
  to->width = size.width;
  to->height = size.height;
  to->colorspace = matrix;
  to->color_range = range;
  to->chroma_location = from.chroma_location;
  // Given no buffer, swscale may hand back the input's, with its rows running upwards.
  av::Check(av_frame_get_buffer(to.get(), 0), name_, "cannot be converted");
  av::Check(sws_scale_frame(scaler_.get(), to.get(), &from), name_, "cannot be converted");
  return to;
}

}  // namespace beltwatch
