#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>

#include "beltwatch/imaging/resample_kernel.h"

// The SIMD kernels behind RetinexEnhancer: everything it does for each pixel. Buffers that are not
// rows of a picture have kSlack spare elements.
namespace beltwatch::kernel {

// A cell's sum must fit in 16 bits.
constexpr int kMaxCellSide = 16;

// Writes the mean red, green and blue of each cell in a band of `rows` RGB rows. Cell i spans
// columns edges[i] to edges[i + 1] - 1. `scratch` has an element for each byte of a row.
void AverageCells(const std::uint8_t* first_row, size_t row_stride, int rows,
                  std::span<const int> edges, std::uint16_t* scratch, float* means);

// out[x] lies share[x] of the way from cells[left[x]] to the next. From one x to the next, `left`
// rises by 0 or 1.
void WidenRow(const float* cells, const std::int32_t* left, const float* share, int count,
              float* out);

// Two rows of gains for each colour, and the share of the way from the upper to the lower.
struct GainRows {
  std::array<const float*, 3> upper;
  std::array<const float*, 3> lower;
  float share;
};

// MSRCR's alpha.
constexpr float kColourStrength = 125;

// out = gain * sqrt(in), for `count` RGB pixels. Restoring colour multiplies that by
// log(kColourStrength * the colour's share of the pixel), scaled to be 1 for grey.
void RelightRow(const std::uint8_t* rgb, const GainRows& gains, bool restore_colour, int count,
                std::uint8_t* out);

}  // namespace beltwatch::kernel
