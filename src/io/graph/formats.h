#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

namespace amble {

enum class Format : std::uint8_t {
  kTable,
  kCites,
  kAdjacencyList,
  kSif,
  kNTriples,
  kDenseMatrix,
  kMatrixMarket,
  kGraphml
};

/// The format that the option names, or else the start of the text or the file's extension. One that is not
/// read throws InputError with the way to convert it.
Format format_of(const std::filesystem::path& path, std::string_view name, std::string_view start,
                 const std::optional<std::string>& given);

}  // namespace amble
