#pragma once

#include <string>
#include <string_view>

namespace amble {

/// What follows a relation's name to turn it round.
inline constexpr std::string_view kInverseMark = "^-1";

inline std::string inverse_name(std::string_view relation) {
  return std::string(relation).append(kInverseMark);
}

/// The text in Unicode's composed form, NFC, in which "é" is one character however it was typed.
std::string composed(std::string_view text);

/// The same for all spellings of a type or a relation: composed, and with ASCII letters in lower case unless
/// it is a code of one or two bytes.
std::string name_key(std::string_view name);

}  // namespace amble
