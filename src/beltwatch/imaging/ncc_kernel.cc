#include "beltwatch/imaging/ncc_kernel.h"

#include <algorithm>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "beltwatch/imaging/ncc_kernel.cc"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace beltwatch::kernel::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

using Words = hn::CappedTag<std::int32_t, 16>;
using Floats = hn::Rebind<float, Words>;
using Octets = hn::Repartition<std::uint8_t, Words>;
using SignedOctets = hn::Repartition<std::int8_t, Words>;
using Shorts = hn::Repartition<std::int16_t, Words>;
using WordVec = hn::Vec<Words>;
using FloatVec = hn::Vec<Floats>;

// [1 3 3 1] times `factor` along a row, at every second pixel.
HWY_INLINE hn::Vec<Shorts> FilterPairs(const std::uint8_t* row, int factor) {
  const auto pair = [](const std::uint8_t* at, int first, int second) HWY_ATTR {
    const auto weights = hn::Set(Shorts(), static_cast<std::int16_t>(first | second << 8));
    return hn::SatWidenMulPairwiseAdd(Shorts(), hn::LoadU(Octets(), at),
                                      hn::BitCast(SignedOctets(), weights));
  };
  return hn::Add(pair(row - 1, factor, 3 * factor), pair(row + 1, 3 * factor, factor));
}

void HalveRowImpl(const std::array<const std::uint8_t*, 4>& rows, int count, std::uint8_t* out) {
  const hn::Rebind<std::uint8_t, Shorts> narrow;
  const auto [a, b, c, d] = rows;
  for (std::ptrdiff_t x = 0; x < count; x += static_cast<int>(hn::Lanes(narrow))) {
    const auto sum = hn::Add(hn::Add(FilterPairs(a + 2 * x, 1), FilterPairs(b + 2 * x, 3)),
                             hn::Add(FilterPairs(c + 2 * x, 3), FilterPairs(d + 2 * x, 1)));
    const auto mean = hn::ShiftRight<6>(hn::Add(sum, hn::Set(Shorts(), 32)));
    hn::StoreU(hn::DemoteTo(narrow, mean), narrow, out + x);
  }
}

HWY_INLINE void AddQuadProducts(hn::Vec<Octets> pixels, hn::Vec<SignedOctets> weights,
                                WordVec& sum) {
  sum = hn::SumOfMulQuadAccumulate(Words(), pixels, weights, sum);
}

HWY_INLINE void AddTo(float* totals, WordVec a, WordVec b, WordVec c, WordVec d) {
  const auto add = [&](WordVec words) HWY_ATTR {
    hn::StoreU(hn::Add(hn::LoadU(Floats(), totals), hn::ConvertTo(Floats(), words)), Floats(),
               totals);
    totals += hn::Lanes(Floats());
  };
  add(a);
  add(b);
  add(c);
  add(d);
}

// Both of these cover four vectors of places.
HWY_INLINE void AddTaps(const std::int32_t* quads, std::span<const ScanTap> taps, float* totals) {
  const size_t lanes = hn::Lanes(Words());
  WordVec a = hn::Zero(Words()), b = a, c = a, d = a;
  for (const ScanTap& tap : taps) {
    const auto weights = hn::BitCast(SignedOctets(), hn::Set(Words(), tap.weights));
    const auto pixels = [&](size_t i) HWY_ATTR {
      return hn::BitCast(Octets(), hn::LoadU(Words(), quads + tap.offset + i * lanes));
    };
    AddQuadProducts(pixels(0), weights, a);
    AddQuadProducts(pixels(1), weights, b);
    AddQuadProducts(pixels(2), weights, c);
    AddQuadProducts(pixels(3), weights, d);
  }
  AddTo(totals, a, b, c, d);
}

HWY_INLINE void AddRuns(const std::int32_t* running, std::span<const ScanRun> runs, float* totals) {
  const size_t lanes = hn::Lanes(Words());
  WordVec a = hn::Zero(Words()), b = a, c = a, d = a;
  for (const ScanRun& run : runs) {
    const auto within = [&](size_t i) HWY_ATTR {
      return hn::Sub(hn::LoadU(Words(), running + run.end + i * lanes),
                     hn::LoadU(Words(), running + run.begin + i * lanes));
    };
    a = hn::Add(a, within(0));
    b = hn::Add(b, within(1));
    c = hn::Add(c, within(2));
    d = hn::Add(d, within(3));
  }
  AddTo(totals, a, b, c, d);
}

void AddScanTotalsImpl(const ScanInput& input, std::span<const ScanTap> taps,
                       std::span<const ScanRun> runs, size_t count, const ScanTotals& totals) {
  for (size_t i = 0; i < count; i += 4 * hn::Lanes(Words())) {
    AddTaps(input.quads + i, taps, totals.products + i);
    AddRuns(input.sums + i, runs, totals.sums + i);
    AddRuns(input.squares + i, runs, totals.squares + i);
  }
}

void ScoreScanImpl(const ScanTotals& totals, const ScanWeights& weights, size_t count,
                   float* scores) {
  const Floats floats;
  // Rounding can leave a flat window this much variance.
  const auto flat = hn::Set(floats, 0.01F * weights.count);
  const auto per_pixel = hn::Set(floats, 1 / weights.count);
  const auto weight_sum = hn::Set(floats, weights.sum);
  const auto weight_spread = hn::Set(floats, weights.spread);
  for (size_t i = 0; i < count; i += hn::Lanes(floats)) {
    const auto sum = hn::LoadU(floats, totals.sums + i);
    const auto mean = hn::Mul(sum, per_pixel);
    const auto deviations = hn::NegMulAdd(sum, mean, hn::LoadU(floats, totals.squares + i));
    const auto covariance = hn::NegMulAdd(hn::Add(mean, hn::Set(floats, 128)), weight_sum,
                                          hn::LoadU(floats, totals.products + i));
    const auto spread = hn::Mul(hn::Sqrt(hn::Max(deviations, flat)), weight_spread);
    hn::StoreU(hn::IfThenElseZero(hn::Gt(deviations, flat), hn::Div(covariance, spread)), floats,
               scores + i);
  }
}

void FindPeaksImpl(const float* scores, size_t row_stride, size_t count, float least,
                   std::vector<std::int32_t>& places) {
  const Floats floats;
  const auto best_of_three = [&](const float* at) HWY_ATTR {
    return hn::Max(hn::Max(hn::LoadU(floats, at - 1), hn::LoadU(floats, at)),
                   hn::LoadU(floats, at + 1));
  };
  for (size_t i = 0; i < count; i += hn::Lanes(floats)) {
    const float* at = scores + i;
    const auto score = hn::LoadU(floats, at);
    const auto before = hn::Max(best_of_three(at - row_stride), hn::LoadU(floats, at - 1));
    const auto after = hn::Max(best_of_three(at + row_stride), hn::LoadU(floats, at + 1));
    auto peaks =
        hn::And(hn::Gt(score, before), hn::Ge(score, hn::Max(after, hn::Set(floats, least))));
    for (; !hn::AllFalse(floats, peaks); peaks = hn::AndNot(hn::SetOnlyFirst(peaks), peaks)) {
      const size_t place = i + hn::FindKnownFirstTrue(floats, peaks);
      if (place < count) places.push_back(static_cast<std::int32_t>(place));
    }
  }
}

// The unsigned-by-signed product needs one factor shifted by 128, which Total puts right.
HWY_INLINE void AddWindow(const std::uint8_t* at, hn::Vec<Octets> mask,
                          hn::Vec<SignedOctets> values, WordVec& sum, WordVec& squares,
                          WordVec& products) {
  const auto pixels = hn::And(hn::LoadU(Octets(), at), mask);
  AddQuadProducts(pixels, hn::Set(SignedOctets(), 1), sum);
  AddQuadProducts(pixels, hn::BitCast(SignedOctets(), hn::Xor(pixels, hn::Set(Octets(), 128))),
                  squares);
  AddQuadProducts(pixels, values, products);
}

HWY_INLINE void Total(WordVec sum, WordVec squares, WordVec products, WindowSums& sums) {
  const std::int64_t pixels = hn::ReduceSum(Words(), sum);
  sums.sum += pixels;
  sums.squares += hn::ReduceSum(Words(), squares) + 128 * pixels;
  sums.products += hn::ReduceSum(Words(), products);
}

std::array<WindowSums, 3> SumThreeWindowsImpl(const std::uint8_t* corner, size_t row_stride,
                                              const UprightPixels& pixels) {
  std::array<WindowSums, 3> sums;
  const int band = kMaxScanPixels / pixels.width;
  for (int top = 0; top < pixels.height; top += band) {
    WordVec s0 = hn::Zero(Words()), s1 = s0, s2 = s0, q0 = s0, q1 = s0, q2 = s0, p0 = s0, p1 = s0,
            p2 = s0;
    for (int y = top; y < std::min(top + band, pixels.height); ++y) {
      for (int x = 0; x < pixels.width; x += static_cast<int>(hn::Lanes(Octets()))) {
        const auto mask = hn::LoadU(Octets(), pixels.mask + y * pixels.row_stride + x);
        const auto values = hn::LoadU(SignedOctets(), pixels.values + y * pixels.row_stride + x);
        const std::uint8_t* at = corner + y * row_stride + x;
        AddWindow(at, mask, values, s0, q0, p0);
        AddWindow(at + 1, mask, values, s1, q1, p1);
        AddWindow(at + 2, mask, values, s2, q2, p2);
      }
    }
    Total(s0, q0, p0, sums[0]);
    Total(s1, q1, p1, sums[1]);
    Total(s2, q2, p2, sums[2]);
  }
  return sums;
}

HWY_INLINE FloatVec SampleBilinear(const GreyPlane& picture, FloatVec x, FloatVec y) {
  const Floats floats;
  const Words words;
  x = hn::Clamp(x, hn::Zero(floats), hn::Set(floats, static_cast<float>(picture.width - 1)));
  y = hn::Clamp(y, hn::Zero(floats), hn::Set(floats, static_cast<float>(picture.height - 1)));
  const auto column = hn::ConvertInRangeTo(words, x);
  const auto row = hn::ConvertInRangeTo(words, y);
  const auto offsets = hn::MulAdd(row, hn::Set(words, picture.row_stride), column);
  const auto across = hn::Sub(x, hn::ConvertTo(floats, column));
  const auto along_row = [&](const std::uint8_t* pixels) HWY_ATTR {
    const auto quads =
        hn::GatherOffset(words, reinterpret_cast<const std::int32_t*>(pixels), offsets);
    const auto left = hn::ConvertTo(floats, hn::And(quads, hn::Set(words, 255)));
    const auto right =
        hn::ConvertTo(floats, hn::And(hn::ShiftRight<8>(quads), hn::Set(words, 255)));
    return hn::MulAdd(hn::Sub(right, left), across, left);
  };
  const auto upper = along_row(picture.pixels);
  const auto lower = along_row(picture.pixels + picture.row_stride);
  return hn::MulAdd(hn::Sub(lower, upper), hn::Sub(y, hn::ConvertTo(floats, row)), upper);
}

std::array<double, 7> SumWarpedImpl(const GreyPlane& picture, const std::array<float, 6>& matrix,
                                    float offset, const PixelList& list) {
  constexpr size_t kBatch = 1024;  // Sums leave single precision this often.
  const Floats floats;
  std::array<double, 7> sums{};
  for (size_t first = 0; first < list.count; first += kBatch) {
    FloatVec plain = hn::Zero(floats), values = plain, along_x = plain, along_y = plain,
             turning = plain, growing = plain, squares = plain;
    for (size_t i = first; i < std::min(first + kBatch, list.count); i += hn::Lanes(floats)) {
      const auto load = [&](const std::vector<std::int16_t>& items) HWY_ATTR {
        const hn::Rebind<std::int16_t, Words> narrow;
        return hn::ConvertTo(floats, hn::PromoteTo(Words(), hn::LoadU(narrow, items.data() + i)));
      };
      const auto x = load(list.x);
      const auto y = load(list.y);
      const auto mapped = [&](const float* row) HWY_ATTR {
        return hn::MulAdd(x, hn::Set(floats, row[0]),
                          hn::MulAdd(y, hn::Set(floats, row[1]), hn::Set(floats, row[2])));
      };
      const auto sample = hn::IfThenElseZero(
          hn::FirstN(floats, std::min(list.count - i, hn::Lanes(floats))),
          hn::Sub(SampleBilinear(picture, mapped(&matrix[0]), mapped(&matrix[3])),
                  hn::Set(floats, offset)));
      const auto by_x = hn::Mul(sample, load(list.slope_x));
      const auto by_y = hn::Mul(sample, load(list.slope_y));
      plain = hn::Add(plain, sample);
      values = hn::MulAdd(sample, load(list.value), values);
      along_x = hn::Add(along_x, by_x);
      along_y = hn::Add(along_y, by_y);
      turning = hn::MulAdd(by_x, y, hn::NegMulAdd(by_y, x, turning));
      growing = hn::MulAdd(by_x, x, hn::MulAdd(by_y, y, growing));
      squares = hn::MulAdd(sample, sample, squares);
    }
    sums[0] += hn::ReduceSum(floats, plain);
    sums[1] += hn::ReduceSum(floats, values);
    sums[2] += hn::ReduceSum(floats, along_x);
    sums[3] += hn::ReduceSum(floats, along_y);
    sums[4] += hn::ReduceSum(floats, turning);
    sums[5] += hn::ReduceSum(floats, growing);
    sums[6] += hn::ReduceSum(floats, squares);
  }
  return sums;
}

}  // namespace beltwatch::kernel::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace beltwatch::kernel {

HWY_EXPORT(HalveRowImpl);
HWY_EXPORT(AddScanTotalsImpl);
HWY_EXPORT(ScoreScanImpl);
HWY_EXPORT(FindPeaksImpl);
HWY_EXPORT(SumThreeWindowsImpl);
HWY_EXPORT(SumWarpedImpl);

void HalveRow(const std::array<const std::uint8_t*, 4>& rows, int count, std::uint8_t* out) {
  HWY_DYNAMIC_DISPATCH(HalveRowImpl)(rows, count, out);
}

void AddScanTotals(const ScanInput& input, std::span<const ScanTap> taps,
                   std::span<const ScanRun> runs, size_t count, const ScanTotals& totals) {
  HWY_DYNAMIC_DISPATCH(AddScanTotalsImpl)(input, taps, runs, count, totals);
}

void ScoreScan(const ScanTotals& totals, const ScanWeights& weights, size_t count, float* scores) {
  HWY_DYNAMIC_DISPATCH(ScoreScanImpl)(totals, weights, count, scores);
}

void FindPeaks(const float* scores, size_t row_stride, size_t count, float least,
               std::vector<std::int32_t>& places) {
  HWY_DYNAMIC_DISPATCH(FindPeaksImpl)(scores, row_stride, count, least, places);
}

std::array<WindowSums, 3> SumThreeWindows(const std::uint8_t* corner, size_t row_stride,
                                          const UprightPixels& pixels) {
  return HWY_DYNAMIC_DISPATCH(SumThreeWindowsImpl)(corner, row_stride, pixels);
}

std::array<double, 7> SumWarped(const GreyPlane& picture, const std::array<float, 6>& matrix,
                                float offset, const PixelList& list) {
  return HWY_DYNAMIC_DISPATCH(SumWarpedImpl)(picture, matrix, offset, list);
}

}  // namespace beltwatch::kernel
#endif
