#pragma once

#include <string>
#include <string_view>

namespace amble {

/// The text in Unicode's composed form, NFC, in which "é" is one character however it was typed.
std::string composed(std::string_view text);

/// The same for all spellings of a type or a relation: composed, and with ASCII letters in lower case unless
/// it is a code of one or two bytes.
std::string name_key(std::string_view name);

}  // namespace amble
