#include "beltwatch/service/secret_file.h"

#include <fcntl.h>
#include <sys/stat.h>

#include "beltwatch/core/descriptor.h"
#include "beltwatch/core/error.h"
#include "beltwatch/core/files.h"

namespace beltwatch {

void WriteSecretFile(const std::filesystem::path& path, std::string_view bytes) {
  constexpr mode_t kOwnerOnly = S_IRUSR | S_IWUSR;
  const std::filesystem::path target = std::filesystem::weakly_canonical(path);
  PendingFile pending(target);
  // Made anew, as somebody may already hold the first one open.
  unlink(pending.path().c_str());
  const Descriptor file(
      open(pending.path().c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, kOwnerOnly));
  struct stat old = {};
  const bool exists = stat(target.c_str(), &old) == 0;
  // Only root can give a file away, and root's would be of no use to the service.
  if (file && (exists || stat(target.parent_path().c_str(), &old) == 0) &&
      fchown(file.get(), old.st_uid, old.st_gid) == 0 && exists) {
    fchmod(file.get(), old.st_mode & ACCESSPERMS);
  }
  errno = file ? ENOSPC : errno;  // A short write sets none.
  if (!file || write(file.get(), bytes.data(), bytes.size()) != std::ssize(bytes) ||
      fsync(file.get()) != 0) {
    throw Error("{}: cannot be written: {}", path.string(), std::generic_category().message(errno));
  }
  pending.Commit();
}

}  // namespace beltwatch
