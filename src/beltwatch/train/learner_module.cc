#include "beltwatch/train/learner_module.h"

#include <dlfcn.h>

#include "beltwatch/core/error.h"
#include "beltwatch/core/install.h"

namespace beltwatch {

namespace {

void* FindEntry(const char* name) {
  // Never closed: LibTorch leaves threads and exit handlers behind.
  void* module =
      dlopen((InstallPrefix() / "lib/libbeltwatch_nn.so").c_str(), RTLD_NOW | RTLD_LOCAL);
  void* entry = module != nullptr ? dlsym(module, name) : nullptr;
  if (entry == nullptr) throw Error("the training module cannot be loaded: {}", dlerror());
  return entry;
}

}  // namespace

std::unique_ptr<Learner> MakeLearner(const Graph& graph, const LearnerOptions& options) {
  const auto make =
      reinterpret_cast<decltype(&beltwatch_make_learner)>(FindEntry("beltwatch_make_learner"));
  return std::unique_ptr<Learner>(make(graph, options));
}

std::unique_ptr<EnhancerLearner> MakeEnhancerLearner(LearnedMethod method, const Graph& graph,
                                                     const EnhancerLearnerOptions& options) {
  const auto make = reinterpret_cast<decltype(&beltwatch_make_enhancer_learner)>(
      FindEntry("beltwatch_make_enhancer_learner"));
  return std::unique_ptr<EnhancerLearner>(make(method, graph, options));
}

}  // namespace beltwatch
