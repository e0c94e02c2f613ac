#pragma once

#include <span>
#include <string>
#include <string_view>

#include "amble/wording.h"

namespace amble {

/// The user's text for a message: printable, cut short and in quotes.
std::string shown(std::string_view text);

/// The first few items, printable and separated by commas, and how many more there are.
std::string listed(std::span<const std::string> items);

}  // namespace amble
