#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string_view>

#include "amble/string_list.h"

namespace amble {

enum class FileFormat : std::uint8_t { kModel, kWord2VecText, kWord2VecBinary, kCsv, kTsv, kNpy };

/// By the extension, in any letter case. Throws InputError for Parquet.
std::optional<FileFormat> file_format_of(const std::filesystem::path& path);

/// Refuses an empty id, and one that holds any of the characters that separate ids in this file.
void refuse_ids_with(std::string_view separators, const StringList& ids, const std::filesystem::path& path,
                     std::string_view why);

}  // namespace amble
