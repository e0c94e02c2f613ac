#include "usage.h"

#include <absl/strings/ascii.h>
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include "flags.h"

namespace amble::cli {

std::string placeholder(const Option& argument) {
  return absl::AsciiStrToUpper(std::string(argument.name())) +
         (argument.kind() == OptionKind::kTexts ? "..." : "");
}

std::vector<std::string> spellings(const Option& option) {
  const std::string name = flag(option.name());
  if (option.name() == "output") return {"-o", name};
  if (option.name() == "k") return {name.substr(1), name};
  // A flag that is off until it is given needs no opposite.
  if (option.kind() == OptionKind::kFlag && option.get() != OptionValue(false)) {
    return {name, "--no" + name.substr(1)};
  }
  return {name};
}

std::string value_name(const Option& option) {
  constexpr std::array kByKind = {"", "N", "X", "TEXT", "TEXT", "X,X,..."};
  constexpr std::array kPaths = {"output",     "nodes", "test",    "negative", "init",
                                 "checkpoint", "valid", "queries", "among",    "exclude"};
  if (!option.allowed().choices.empty()) return fmt::to_string(fmt::join(option.allowed().choices, "|"));
  if (option.name() == "basket") return "ID...";
  if (option.name() == "vector") return "X,X,...";
  if (std::ranges::find(kPaths, option.name()) != kPaths.end()) return "PATH";
  return kByKind.at(static_cast<std::size_t>(option.kind()) - 1);
}

std::string default_text(const Option& option) {
  return option.get() == OptionValue(false) ? "" : to_text(option.get());
}

std::string synopsis(const Usage& usage) {
  std::string text = fmt::format("amble {}", usage.name);
  for (const Option& argument : usage.arguments) {
    const bool optional = usage.last_is_optional && &argument == &usage.arguments.back();
    text += optional ? " [" + placeholder(argument) + ']' : ' ' + placeholder(argument);
  }
  for (const Option& option : usage.required) {
    text += fmt::format(" {} {}", spellings(option).front(), value_name(option));
  }
  return text + " [options]";
}

}  // namespace amble::cli
