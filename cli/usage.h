#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "amble/option.h"

namespace amble::cli {

struct OptionGroup {
  std::string_view title;
  std::vector<Option> options;
};

/// What a command takes, bound to the command's fields. Parsing, --help and the reference page all read it.
struct Usage {
  /// "train", "eval link".
  std::string_view name;
  std::string_view summary;
  /// Each is required, unless last_is_optional. The last may be a list, which takes all the words that
  /// remain.
  std::vector<Option> arguments;
  bool last_is_optional = false;
  /// An option that takes all the words up to the next option.
  std::string_view list_option;
  /// Options that must be given.
  std::vector<Option> required;
  std::vector<OptionGroup> groups;
  /// What follows the command's name.
  std::vector<std::string_view> examples;
};

/// "EDGES", "NODE...".
std::string placeholder(const Option& argument);
/// "-o, --output", "--header, --no-header".
std::vector<std::string> spellings(const Option& option);
/// What stands for the option's value: "N", "ns|hs"; empty for a flag.
std::string value_name(const Option& option);
/// The value that the option has before any is given; empty if it has none.
std::string default_text(const Option& option);
/// "amble train EDGES --output FILE [options]".
std::string synopsis(const Usage& usage);

/// Sets the fields behind `usage` from the words after the command's name. Throws InputError.
void parse(const Usage& usage, std::span<const std::string> words);

}  // namespace amble::cli
