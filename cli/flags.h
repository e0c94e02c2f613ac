#pragma once

#include <string>
#include <string_view>

#include "amble/message.h"

// Options as the command line spells them.

namespace amble::cli {

/// "--walk-length" for "walk_length".
std::string flag(std::string_view option);

/// A message of the library, with options that can be pasted into a shell: --walk-length 40, --no-directed.
std::string with_flags(const Message& message);

}  // namespace amble::cli
