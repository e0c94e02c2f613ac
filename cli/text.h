#pragma once

#include <cstddef>

#include <string>
#include <string_view>

namespace amble::cli {

/// Broken at blanks into lines of at most `width` bytes, where its words allow.
std::string wrapped(std::string_view text, std::size_t width);

}  // namespace amble::cli
