#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <vector>

// The SIMD kernels behind Resample. They need Highway and the standard library only.
namespace beltwatch::kernel {

// Buffers are this many elements longer than their contents, so that vectors may overrun.
constexpr int kSlack = 64;
constexpr int kRowWeightSum = 256;
constexpr int kColumnWeightSum = 128;

// out[x] = the mean of `taps` rows under `weights`, which add up to kRowWeightSum.
void BlendRows(const std::uint8_t* first_row, size_t row_stride, const std::uint16_t* weights,
               int taps, int count, std::uint8_t* out);

// One plane's blended row, and how each output pixel draws on it. Bytes go four to a word, which
// is what one lane of a dot-product instruction takes.
struct PlaneRow {
  std::vector<std::int32_t> words;       // The row's bytes.
  std::vector<std::int32_t> first_word;  // For each output pixel; never decreases.
  // [word][output pixel][byte], negated because +kColumnWeightSum does not fit in a byte.
  std::vector<std::int8_t> weights;
  int words_per_pixel = 0;
};

// For each of red, green and blue: the three planes' factors, then an offset.
using ColourMatrix = std::array<std::array<float, 4>, 3>;

// Writes output pixels `begin` to `end` - 1 to `rgb`, from its start.
void ScaleAndConvert(const std::array<PlaneRow, 3>& planes, const ColourMatrix& matrix, int begin,
                     int end, std::uint8_t* rgb);

}  // namespace beltwatch::kernel
