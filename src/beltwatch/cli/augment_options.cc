#include "beltwatch/cli/augment_options.h"

#include <fmt/format.h>

namespace beltwatch {

void AddAugmentOptions(CLI::App& command, AugmentOptions& options) {
  const auto add = [&](const char* name, float& value, const std::string& help) {
    return command.add_option(name, value, help)->check(Between(0, 1))->group("Augmentation");
  };
  const auto add_share = [&](const char* name, float& share, const char* treatment) {
    add(name, share, fmt::format("Share of pictures {}", treatment));
  };
  add("--jitter", options.jitter, "Strength of colour and geometric jitter");
  add_share("--composite", options.composite,
            "with rendered objects and harmless things pasted in");
  add_share("--viewpoint", options.viewpoint, "seen as by a remounted camera");
  add_share("--degrade", options.degrade, "with darkness, haze, glare, text or compression");
  add_share("--mosaic", options.mosaic, "made from four");
  add_share("--cutmix", options.cutmix, "given a patch of another, with its boxes");
  add_share("--gridmask", options.gridmask, "given a grid of holes");
  add("--gridmask-ratio", options.gridmask_kept_edge, "Share of a grid cell's edge that is kept");
  add_share("--random-erasing", options.random_erasing, "given a rectangle of noise");
  add_share("--cutout", options.cutout, "given a black square");
  add_share("--hide-and-seek", options.hide_and_seek, "with a quarter of their patches hidden");
}

}  // namespace beltwatch
