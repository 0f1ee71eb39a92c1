#include "beltwatch/train/learner_module.h"

#include <dlfcn.h>

#include "beltwatch/core/error.h"
#include "beltwatch/core/install.h"

namespace beltwatch {

std::unique_ptr<Learner> MakeLearner(const Graph& graph, const LearnerOptions& options) {
  // Never closed: LibTorch leaves threads and exit handlers behind.
  void* module =
      dlopen((InstallPrefix() / "lib/libbeltwatch_nn.so").c_str(), RTLD_NOW | RTLD_LOCAL);
  void* entry = module != nullptr ? dlsym(module, "beltwatch_make_learner") : nullptr;
  if (entry == nullptr) throw Error("the training module cannot be loaded: {}", dlerror());
  return std::unique_ptr<Learner>(
      reinterpret_cast<decltype(&beltwatch_make_learner)>(entry)(graph, options));
}

}  // namespace beltwatch
