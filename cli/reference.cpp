#include <absl/strings/str_replace.h>
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "flags.h"
#include "help.h"

namespace amble::cli {
namespace {

std::string cell(std::string_view text) {
  return absl::StrReplaceAll(std::string(text), {{"|", "\\|"}});
}

std::string range_of(const Option& option) {
  const Allowed& allowed = option.allowed();
  const Allowed any;
  if (allowed.max < any.max) return fmt::format("{:g} to {:g}", allowed.min, allowed.max);
  return allowed.min > any.min ? fmt::format("from {:g}", allowed.min) : "";
}

std::string option_row(const Option& option) {
  const std::string value = value_name(option);
  return fmt::format("| `{}{}` | {} | {} | {} |\n", fmt::join(spellings(option), "`, `"),
                     value.empty() ? "" : ' ' + cell(value), cell(with_flags(option.help())),
                     range_of(option), default_text(option));
}

constexpr std::string_view kHeader = "\n| Option | Meaning | Range | Default |\n| --- | --- | --- | --- |\n";

/// Gives a group's table where it first occurs, and refers to it from then on.
class Page {
 public:
  void add(const Usage& usage) {
    text_ += fmt::format("\n## amble {}\n\n{}.\n\n    {}\n{}", usage.name, usage.summary, synopsis(usage),
                         kHeader);
    for (const Option& argument : usage.arguments) {
      text_ += fmt::format("| `{}` | {} | | |\n", placeholder(argument), cell(with_flags(argument.help())));
    }
    for (const Option& option : usage.required) text_ += option_row(option);
    for (const OptionGroup& group : usage.groups) add(group, usage.name);
  }

  const std::string& text() const { return text_; }

 private:
  struct Given {
    std::string table;
    std::string_view command;
  };

  void add(const OptionGroup& group, std::string_view command) {
    std::string table(kHeader);
    for (const Option& option : group.options) table += option_row(option);
    const auto earlier = std::ranges::find(given_, table, &Given::table);
    if (earlier != given_.end()) {
      text_ += fmt::format("\n**{}**: as for `amble {}`.\n", group.title, earlier->command);
      return;
    }
    text_ += fmt::format("\n**{}**\n{}", group.title, table);
    given_.push_back({table, command});
  }

  std::string text_ = R"(# Options

`amble --reference` prints this page from the options' declarations. In Python and C++, `--walk-length` is
`walk_length`. Where no default is given, a training option takes its value from the method and the preset
([methods](methods.md)), and a reading option from the input ([input](input.md)).
)";
  std::vector<Given> given_;
};

}  // namespace

std::string reference_page(std::span<const Usage> usages) {
  Page page;
  for (const Usage& usage : usages) page.add(usage);
  return page.text();
}

}  // namespace amble::cli
