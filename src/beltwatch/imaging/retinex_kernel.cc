#include "beltwatch/imaging/retinex_kernel.h"

#include <algorithm>
#include <cmath>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "beltwatch/imaging/retinex_kernel.cc"
#include <hwy/foreach_target.h>
// These two come after foreach_target.h, which includes this file again for each target.
#include <hwy/contrib/math/fast_math-inl.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace beltwatch::kernel::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

constexpr size_t kMostLanes = 16;
using Reals = hn::CappedTag<float, kMostLanes>;
using Ints = hn::RebindToSigned<Reals>;
using Bytes = hn::Rebind<std::uint8_t, Reals>;

void AverageCellsImpl(const std::uint8_t* first_row, size_t row_stride, int rows,
                      std::span<const int> edges, std::uint16_t* scratch, float* means) {
  const hn::CappedTag<std::uint16_t, kSlack> wide;
  const hn::Rebind<std::uint8_t, decltype(wide)> narrow;
  const size_t lanes = hn::Lanes(wide);
  const size_t count = size_t{3} * edges.back();
  for (size_t x = 0; x < count; x += lanes) {
    auto sum = hn::Zero(wide);
    for (int y = 0; y < rows; ++y) {
      const std::uint8_t* source = first_row + y * row_stride + x;
      const auto bytes =
          x + lanes <= count ? hn::LoadU(narrow, source) : hn::LoadN(narrow, source, count - x);
      sum = hn::Add(sum, hn::PromoteTo(wide, bytes));
    }
    hn::StoreU(sum, wide, scratch + x);
  }

  // The fourth lane is waste, and the next cell overwrites it.
  const hn::FixedTag<std::uint16_t, 4> pixel;
  const hn::FixedTag<std::int32_t, 4> whole;
  const hn::FixedTag<float, 4> real;
  for (size_t i = 0; i + 1 < edges.size(); ++i) {
    auto sum = hn::Zero(pixel);
    for (int x = edges[i]; x < edges[i + 1]; ++x)
      sum = hn::Add(sum, hn::LoadU(pixel, scratch + size_t{3} * x));
    const auto area = hn::Set(real, static_cast<float>(rows * (edges[i + 1] - edges[i])));
    hn::StoreU(hn::Div(hn::ConvertTo(real, hn::PromoteTo(whole, sum)), area), real, means + 3 * i);
  }
}

HWY_INLINE hn::Vec<Reals> Between(hn::Vec<Reals> from, hn::Vec<Reals> to, hn::Vec<Reals> share) {
  return hn::MulAdd(hn::Sub(to, from), share, from);
}

void WidenRowImpl(const float* cells, const std::int32_t* left, const float* share, int count,
                  float* out) {
  const Reals reals;
  for (int x = 0; x < count; x += static_cast<int>(hn::Lanes(reals))) {
    const auto offsets =
        hn::IndicesFromVec(reals, hn::Sub(hn::LoadU(Ints(), left + x), hn::Set(Ints(), left[x])));
    const auto from = hn::TableLookupLanes(hn::LoadU(reals, cells + left[x]), offsets);
    const auto to = hn::TableLookupLanes(hn::LoadU(reals, cells + left[x] + 1), offsets);
    hn::StoreU(Between(from, to, hn::LoadU(reals, share + x)), reals, out + x);
  }
}

HWY_INLINE hn::Vec<Reals> ToReals(hn::Vec<Bytes> bytes) {
  return hn::ConvertTo(Reals(), hn::PromoteTo(Ints(), bytes));
}

// `per_total` is kColourStrength / (red + green + blue + 3).
template <bool kRestoreColour>
HWY_INLINE hn::Vec<Bytes> RelightColour(hn::Vec<Reals> value, hn::Vec<Reals> per_total,
                                        const GainRows& gains, int colour, size_t x) {
  const Reals reals;
  auto gain = Between(hn::LoadU(reals, gains.upper[colour] + x),
                      hn::LoadU(reals, gains.lower[colour] + x), hn::Set(reals, gains.share));
  if constexpr (kRestoreColour) {
    const auto factor = hn::FastLog<false>(reals, hn::MulAdd(value, per_total, per_total));
    gain = hn::Mul(gain, hn::Mul(factor, hn::Set(reals, 1 / std::log(kColourStrength / 3))));
  }
  return hn::DemoteTo(Bytes(), hn::NearestInt(hn::Mul(gain, hn::Sqrt(value))));
}

template <bool kRestoreColour>
void RelightPixels(const std::uint8_t* rgb, GainRows gains, size_t count, std::uint8_t* out) {
  const Reals reals;
  const size_t lanes = hn::Lanes(reals);
  std::array<std::uint8_t, 3 * kMostLanes> tail{};
  for (size_t x = 0; x < count; x += lanes) {
    const bool whole = x + lanes <= count;
    if (!whole) std::copy_n(rgb + 3 * x, 3 * (count - x), tail.data());
    hn::Vec<Bytes> r, g, b;
    hn::LoadInterleaved3(Bytes(), whole ? rgb + 3 * x : tail.data(), r, g, b);
    const auto red = ToReals(r);
    const auto green = ToReals(g);
    const auto blue = ToReals(b);
    const auto per_total = hn::Div(hn::Set(reals, kColourStrength),
                                   hn::Add(hn::Add(red, green), hn::Add(blue, hn::Set(reals, 3))));
    hn::StoreInterleaved3(RelightColour<kRestoreColour>(red, per_total, gains, 0, x),
                          RelightColour<kRestoreColour>(green, per_total, gains, 1, x),
                          RelightColour<kRestoreColour>(blue, per_total, gains, 2, x), Bytes(),
                          whole ? out + 3 * x : tail.data());
    if (!whole) std::copy_n(tail.data(), 3 * (count - x), out + 3 * x);
  }
}

void RelightRowImpl(const std::uint8_t* rgb, const GainRows& gains, bool restore_colour, int count,
                    std::uint8_t* out) {
  (restore_colour ? RelightPixels<true> : RelightPixels<false>)(rgb, gains, count, out);
}

}  // namespace beltwatch::kernel::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace beltwatch::kernel {

HWY_EXPORT(AverageCellsImpl);
HWY_EXPORT(WidenRowImpl);
HWY_EXPORT(RelightRowImpl);

void AverageCells(const std::uint8_t* first_row, size_t row_stride, int rows,
                  std::span<const int> edges, std::uint16_t* scratch, float* means) {
  HWY_DYNAMIC_DISPATCH(AverageCellsImpl)(first_row, row_stride, rows, edges, scratch, means);
}

void WidenRow(const float* cells, const std::int32_t* left, const float* share, int count,
              float* out) {
  HWY_DYNAMIC_DISPATCH(WidenRowImpl)(cells, left, share, count, out);
}

void RelightRow(const std::uint8_t* rgb, const GainRows& gains, bool restore_colour, int count,
                std::uint8_t* out) {
  HWY_DYNAMIC_DISPATCH(RelightRowImpl)(rgb, gains, restore_colour, count, out);
}

}  // namespace beltwatch::kernel
#endif
