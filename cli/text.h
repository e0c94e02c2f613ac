#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <string_view>

namespace amble::cli {

/// Broken at blanks into lines of at most `width` bytes, where its words allow.
std::string wrapped(std::string_view text, std::size_t width);

/// " Did you mean 'X'?" if one of `known` is close to `typed`, and otherwise nothing.
std::string suggestion(std::string_view typed, std::span<const std::string> known);

}  // namespace amble::cli
