#include "output_claims.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/file.h>
#include <unistd.h>

#include <cerrno>

#include "amble/error.h"

namespace amble::cli {
namespace {

/// Empty for what any number of tasks may write: standard output, a pipe, a device.
std::filesystem::path lock_file_for(const std::string& output) {
  std::error_code ignored;
  if (output.empty() || output == "-" || output.starts_with("/dev/std") || output.starts_with("/dev/fd/") ||
      std::filesystem::is_other(output, ignored)) {
    return {};
  }
  std::filesystem::path path = weakly_canonical(std::filesystem::absolute(output, ignored), ignored);
  if (!path.has_filename()) path = path.parent_path();
  return path.parent_path() / fmt::format(".{}.amble-lock", path.filename().string());
}

}  // namespace

OutputClaims::~OutputClaims() {
  for (const auto& [path, file] : locks_) {
    unlink(path.c_str());
    close(file);
  }
}

void OutputClaims::claim(const Usage& usage, const Launch& launch) {
  for (const Option& option : usage.required) claim(option, launch);
  for (const OptionGroup& group : usage.groups) {
    for (const Option& option : group.options) claim(option, launch);
  }
}

void OutputClaims::claim(const Option& option, const Launch& launch) {
  constexpr mode_t kEveryone = 0666;
  if (option.name() != "output" && option.name() != "checkpoint") return;
  const std::string output = to_text(option.get());
  const std::filesystem::path path = lock_file_for(output);
  if (path.empty() || locks_.contains(path)) return;
  // NFS locks only what is open for writing.
  const int file = open(path.c_str(), O_CREAT | O_RDWR | O_CLOEXEC, kEveryone);
  if (file < 0) return;
  if (flock(file, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
    close(file);
    throw InputError(
        fmt::format("{}: another task is writing it, and without MPI the tasks cannot share the work. "
                    "Give each its own {}: start amble from a script that puts ${} into the name.",
                    output, option.name(), launch.rank_variable));
  }
  locks_[path] = file;
}

}  // namespace amble::cli
