#include "beltwatch/imaging/resample_kernel.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "beltwatch/imaging/resample_kernel.cc"
#include <hwy/cache_control.h>
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace beltwatch::kernel::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

using Words = hn::CappedTag<std::int32_t, 16>;
using Floats = hn::Rebind<float, Words>;

void BlendRowsImpl(const std::uint8_t* first_row, size_t row_stride, const std::uint16_t* weights,
                   int taps, int count, std::uint8_t* out) {
  const hn::CappedTag<std::uint16_t, kSlack> wide;
  const hn::Rebind<std::uint8_t, decltype(wide)> narrow;
  const int lanes = static_cast<int>(hn::Lanes(wide));
  for (int x = 0; x < count; x += lanes) {
    auto sum = hn::Set(wide, kRowWeightSum / 2);
    for (int tap = 0; tap < taps; ++tap) {
      const std::uint8_t* source = first_row + tap * row_stride + x;
      // The decoder ran on another core, so fetch the rows of the next call while these are summed.
      hwy::Prefetch(source + taps * row_stride);
      const auto bytes =
          x + lanes <= count ? hn::LoadU(narrow, source) : hn::LoadN(narrow, source, count - x);
      sum = hn::MulAdd(hn::PromoteTo(wide, bytes), hn::Set(wide, weights[tap]), sum);
    }
    hn::StoreU(hn::TruncateTo(narrow, hn::ShiftRight<8>(sum)), narrow, out + x);
  }
}

HWY_INLINE hn::Vec<Floats> ScaleColumns(const PlaneRow& plane, int x) {
  const Words words;
  const hn::Repartition<std::uint8_t, Words> bytes;
  const hn::Repartition<std::int8_t, Words> signed_bytes;
  const int lanes = static_cast<int>(hn::Lanes(words));
  const std::int32_t* first = plane.first_word.data() + x;
  const std::int32_t* source = plane.words.data() + first[0];
  const auto offsets = hn::Sub(hn::LoadU(words, first), hn::Set(words, first[0]));
  // Up to about 4:1 all the lanes' words lie within one vector, and a shuffle beats a gather.
  const bool near = first[lanes - 1] - first[0] < lanes;

  auto sum = hn::Zero(words);
  for (int word = 0; word < plane.words_per_pixel; ++word) {
    const auto pixels = near ? hn::TableLookupLanes(hn::LoadU(words, source + word),
                                                    hn::IndicesFromVec(words, offsets))
                             : hn::GatherIndex(words, source + word, offsets);
    const std::int8_t* weights = plane.weights.data() + 4 * (word * plane.first_word.size() + x);
    sum = hn::SumOfMulQuadAccumulate(words, hn::BitCast(bytes, pixels),
                                     hn::LoadU(signed_bytes, weights), sum);
  }
  return hn::Mul(hn::ConvertTo(Floats(), sum), hn::Set(Floats(), -1.0F / kColumnWeightSum));
}

HWY_INLINE auto Channel(const std::array<float, 4>& factors, hn::Vec<Floats> a, hn::Vec<Floats> b,
                        hn::Vec<Floats> c) {
  const Floats floats;
  auto value = hn::MulAdd(a, hn::Set(floats, factors[0]), hn::Set(floats, factors[3]));
  value = hn::MulAdd(b, hn::Set(floats, factors[1]), value);
  value = hn::MulAdd(c, hn::Set(floats, factors[2]), value);
  return hn::DemoteTo(hn::Rebind<std::uint8_t, Words>(), hn::NearestInt(value));
}

void ScaleAndConvertImpl(const std::array<PlaneRow, 3>& planes, const ColourMatrix& matrix,
                         int begin, int end, std::uint8_t* rgb) {
  const int lanes = static_cast<int>(hn::Lanes(Words()));
  for (int x = begin; x < end; x += lanes) {
    const auto a = ScaleColumns(planes[0], x);
    const auto b = ScaleColumns(planes[1], x);
    const auto c = ScaleColumns(planes[2], x);
    hn::StoreInterleaved3(Channel(matrix[0], a, b, c), Channel(matrix[1], a, b, c),
                          Channel(matrix[2], a, b, c), hn::Rebind<std::uint8_t, Words>(),
                          rgb + std::ptrdiff_t{3} * (x - begin));
  }
}

}  // namespace beltwatch::kernel::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace beltwatch::kernel {

HWY_EXPORT(BlendRowsImpl);
HWY_EXPORT(ScaleAndConvertImpl);

void BlendRows(const std::uint8_t* first_row, size_t row_stride, const std::uint16_t* weights,
               int taps, int count, std::uint8_t* out) {
  HWY_DYNAMIC_DISPATCH(BlendRowsImpl)(first_row, row_stride, weights, taps, count, out);
}

void ScaleAndConvert(const std::array<PlaneRow, 3>& planes, const ColourMatrix& matrix, int begin,
                     int end, std::uint8_t* rgb) {
  HWY_DYNAMIC_DISPATCH(ScaleAndConvertImpl)(planes, matrix, begin, end, rgb);
}

}  // namespace beltwatch::kernel
#endif
