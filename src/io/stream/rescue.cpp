#include <fmt/format.h>

#include <cstdlib>

#include "amble/files.h"
#include "io/stream/atomic_file.h"

namespace amble {

namespace fs = std::filesystem;

void save_or_rescue(const fs::path& path, const std::function<void(const fs::path&)>& save) {
  // What has gone down a pipe cannot be taken back, and its reader may have left on purpose.
  if (is_stream(path)) return save(path);
  const std::optional<std::string> failure = failure_to_write([&] { save(path); });
  if (!failure) return;
  std::error_code ignored;
  for (const fs::path& parent : {fs::current_path(ignored), fs::temp_directory_path(ignored)}) {
    std::string folder = parent / "amble-rescued-XXXXXX";
    if (mkdtemp(folder.data()) == nullptr) continue;
    const fs::path spare = folder / path.filename();
    if (!failure_to_write([&] { save(spare); }))
      throw WriteError(fmt::format("{} The result is saved as {} instead.", *failure, spare.string()));
    fs::remove(folder, ignored);
  }
  throw WriteError(*failure);
}

}  // namespace amble
