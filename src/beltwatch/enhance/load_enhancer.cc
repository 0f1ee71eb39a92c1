#include "beltwatch/enhance/load_enhancer.h"

#include <map>
#include <mutex>

#include "beltwatch/core/files.h"
#include "beltwatch/enhance/make_enhancer.h"

namespace beltwatch {

std::shared_ptr<const Enhancer> LoadEnhancer(const std::string& name) {
  if (Lowercase(name) == "none") return nullptr;
  struct Loaded {
    std::filesystem::file_time_type written;  // So that a replaced file is read again.
    std::shared_ptr<const Enhancer> enhancer;
  };
  static std::mutex mutex;
  // Never destroyed: the inference runtime may have shut down before this would be.
  static auto& loaded = *new std::map<std::string, Loaded>;

  std::error_code no_file;
  const auto written = std::filesystem::last_write_time(name, no_file);
  const std::scoped_lock lock(mutex);
  const auto found = loaded.find(name);
  if (found != loaded.end() && found->second.written == written) return found->second.enhancer;
  return loaded.insert_or_assign(name, Loaded{written, MakeEnhancer(name)}).first->second.enhancer;
}

}  // namespace beltwatch
