#include "beltwatch/core/error.h"
#include "beltwatch/model/model.h"

namespace beltwatch {

void CheckInputShape(const InputShape& input, const Graph& graph) {
  constexpr int kMaxInputSide = 4096;
  const auto fits = [&](int side) {
    return side >= input.multiple && side <= kMaxInputSide && side % input.multiple == 0;
  };
  if (input.multiple < 1 || input.multiple % graph.MaxStride() != 0 || !fits(input.width) ||
      !fits(input.height)) {
    throw Error("the input is {}x{}; its sides must be multiples of {}, up to {}", input.width,
                input.height, graph.MaxStride(), kMaxInputSide);
  }
}

}  // namespace beltwatch
