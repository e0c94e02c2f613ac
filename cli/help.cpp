#include "help.h"

#include <absl/strings/str_replace.h>
#include <fmt/format.h>
#include <fmt/ranges.h>

#include "flags.h"
#include "text.h"

namespace amble::cli {
namespace {

constexpr std::size_t kHelpWidth = 100;
constexpr std::size_t kHelpIndent = 30;

std::string help_entry(const std::string& label, const std::string& help) {
  const std::string line_break = '\n' + std::string(kHelpIndent, ' ');
  const std::string head = label.size() + 4 <= kHelpIndent ? fmt::format("  {:<{}}", label, kHelpIndent - 2)
                                                           : fmt::format("  {}{}", label, line_break);
  return head + absl::StrReplaceAll(wrapped(help, kHelpWidth - kHelpIndent), {{"\n", line_break}}) + '\n';
}

std::string help_entry(const Option& option) {
  const std::string initial = default_text(option);
  return help_entry(
      fmt::format("{} {}", fmt::join(spellings(option), ", "), value_name(option)),
      fmt::format("{}{}", with_flags(option.help()), initial.empty() ? "" : " (default " + initial + ")"));
}

}  // namespace

std::string command_help(const Usage& usage) {
  std::string text = fmt::format("{}.\n\nUsage: {}\n", usage.summary, synopsis(usage));
  for (const Option& argument : usage.arguments) {
    text += help_entry(placeholder(argument), with_flags(argument.help()));
  }
  for (const Option& option : usage.required) text += help_entry(option);
  text += "\nExamples:\n";
  for (const std::string_view example : usage.examples) {
    text += fmt::format("  amble {} {}\n", usage.name, example);
  }
  for (const OptionGroup& group : usage.groups) {
    text += fmt::format("\n{}:\n", group.title);
    for (const Option& option : group.options) text += help_entry(option);
  }
  return text;
}

std::string overview(std::span<const Usage> usages) {
  std::string text = "amble turns a network's nodes into vectors.\n\nUsage: amble COMMAND ...\n";
  for (const Usage& usage : usages) text += fmt::format("  {:<15} {}\n", usage.name, usage.summary);
  return text + R"(
Examples:
  amble train friends.csv -o friends.amble
  amble similar friends.amble ann
  amble export friends.amble -o vectors.csv

amble COMMAND --help lists a command's options, and amble --reference all of them, as Markdown.
amble --version prints the version.
)";
}

}  // namespace amble::cli
