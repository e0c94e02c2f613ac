#pragma once

#include <string>
#include <string_view>

#include "amble/message.h"
#include "amble/string_list.h"

// For a client's own messages.

namespace amble {

/// The user's UTF-8 text without control characters, so that it cannot steer a terminal.
std::string printable(std::string_view text);
/// The same, and its options stay data.
Message printable_message(const Message& message);
/// The same, but tabs and line feeds stay: for a whole message or page of results.
std::string printable_lines(std::string_view text);

/// " Did you mean 'a' or 'b'?", or nothing if no id is close.
std::string suggestions_for(std::string_view typed, const StringList& ids);

}  // namespace amble
