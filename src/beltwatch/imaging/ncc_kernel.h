#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "beltwatch/imaging/resample_kernel.h"

// The SIMD kernels of template matching. Every buffer, and every row of a picture, has kSlack spare
// elements after it, as GreyPyramid's levels do.
namespace beltwatch::kernel {

// out[x] = columns 2x - 1 to 2x + 2 of the four rows, under [1 3 3 1] / 8 each way.
void HalveRow(const std::array<const std::uint8_t*, 4>& rows, int count, std::uint8_t* out);

// Scanning: one small template at every place. A picture is one long row here, so a template's
// pixel is a fixed offset from its place.

// Four neighbouring weights, as signed bytes.
struct ScanTap {
  std::int32_t offset;
  std::int32_t weights;
};

// Offsets `begin` to `end` - 1 belong to the template.
struct ScanRun {
  std::int32_t begin;
  std::int32_t end;
};

struct ScanInput {
  const std::int32_t* quads;    // Pixels i to i + 3, as bytes.
  const std::int32_t* sums;     // Of (pixel - 128) before i. These wrap around.
  const std::int32_t* squares;  // Likewise, of its square.
};

struct ScanTotals {
  float* products;  // Of weights and pixels.
  float* sums;
  float* squares;
};

// More pixels than this in one call could overflow.
constexpr int kMaxScanPixels = 65'000;

// Adds to the totals of places 0 to `count` - 1.
void AddScanTotals(const ScanInput& input, std::span<const ScanTap> taps,
                   std::span<const ScanRun> runs, size_t count, const ScanTotals& totals);

struct ScanWeights {
  float count;
  float sum;
  float spread;  // The root of the sum of squared deviations.
};

// Writes each place's NCC, or 0 where the window is flat.
void ScoreScan(const ScanTotals& totals, const ScanWeights& weights, size_t count, float* scores);

// Appends the places below `count` whose scores reach `least` and top their eight neighbours',
// which must all be readable. Of equal neighbours the first wins.
void FindPeaks(const float* scores, size_t row_stride, size_t count, float least,
               std::vector<std::int32_t>& places);

// Following: one template at a few places, exactly.

struct UprightPixels {
  const std::int8_t* values;  // The template less 128.
  const std::uint8_t* mask;   // 255 or 0, and 0 in the slack.
  size_t row_stride;
  int width;
  int height;
};

struct WindowSums {
  std::int64_t sum = 0;
  std::int64_t squares = 0;
  std::int64_t products = 0;
};

// Of the pixels under the mask, for windows whose corners are `corner` and the next two pixels.
std::array<WindowSums, 3> SumThreeWindows(const std::uint8_t* corner, size_t row_stride,
                                          const UprightPixels& pixels);

// A template's pixels as a list: place, value and twice the slope along each axis.
struct PixelList {
  size_t count = 0;
  std::vector<std::int16_t> x, y, value, slope_x, slope_y;
};

struct GreyPlane {
  const std::uint8_t* pixels;
  int row_stride;
  int width;
  int height;
};

// Samples `picture` bilinearly where the 2x3 matrix puts each listed pixel, repeating its borders.
// With s = sample - `offset`, returns the sums of s times: 1, value, slope_x, slope_y,
// slope_x * y - slope_y * x, slope_x * x + slope_y * y, and s.
std::array<double, 7> SumWarped(const GreyPlane& picture, const std::array<float, 6>& matrix,
                                float offset, const PixelList& list);

}  // namespace beltwatch::kernel
