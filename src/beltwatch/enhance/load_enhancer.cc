#include "beltwatch/enhance/load_enhancer.h"

#include "beltwatch/core/error.h"
#include "beltwatch/core/files.h"

namespace beltwatch {

std::shared_ptr<const Enhancer> LoadEnhancer(const std::string& name) {
  if (Lowercase(name) == "none") return nullptr;
  throw Error("{}: no such enhancer", name);
}

}  // namespace beltwatch
