#pragma once

#include <string_view>

#include "io/stream/rows.h"

namespace amble {

/// The dialect that splits the lines of `head` most evenly.
Dialect guess_dialect(std::string_view head, bool may_have_comments = true);

}  // namespace amble
