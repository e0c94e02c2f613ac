#include "io/model/formats.h"

#include <absl/strings/ascii.h>
#include <fmt/format.h>

#include <map>

#include "amble/error.h"
#include "io/stream/text_source.h"

namespace amble {

std::optional<FileFormat> file_format_of(const std::filesystem::path& path) {
  static const std::map<std::string, FileFormat> kFormats = {{".amble", FileFormat::kModel},
                                                             {".emb", FileFormat::kWord2VecText},
                                                             {".bin", FileFormat::kWord2VecBinary},
                                                             {".csv", FileFormat::kCsv},
                                                             {".tsv", FileFormat::kTsv},
                                                             {".npy", FileFormat::kNpy}};
  const std::string extension = absl::AsciiStrToLower(path.extension().string());
  if (extension == ".parquet") {
    throw InputError(fmt::format("{}: Parquet needs amble's Python package. Use that, or write .csv or .npy.",
                                 path.string()));
  }
  const auto found = kFormats.find(extension);
  return found == kFormats.end() ? std::nullopt : std::optional(found->second);
}

void refuse_ids_with(std::string_view separators, const StringList& ids, const std::filesystem::path& path,
                     std::string_view why) {
  const std::string refused = std::string(separators) + '\0';
  for (std::size_t node = 0; node < ids.size(); ++node) {
    const std::string_view id = ids[node];
    if (id.empty() || id.find_first_of(refused) != std::string_view::npos) {
      throw InputError(fmt::format("{}: cannot hold the id {}: {}", path.string(), shown(id), why));
    }
  }
}

}  // namespace amble
