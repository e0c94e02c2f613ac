#include "cli.h"

#include <absl/strings/str_split.h>
#include <fmt/format.h>

#include <algorithm>
#include <csignal>
#include <cstdio>

#include "amble/error.h"
#include "command.h"
#include "help.h"
#include "interrupts.h"
#include "text.h"

namespace amble::cli {
namespace {

using Words = std::span<const std::string>;

constexpr int kFailure = 1;
constexpr int kBadInput = 2;

bool is_help(const std::string& word) {
  return word == "--help" || word == "-h";
}

bool asks_for_help(Words words) {
  return std::any_of(words.begin(), std::ranges::find(words, "--"), is_help);
}

/// How many of the words name the command; 0 if they do not.
std::size_t name_length(const Usage& usage, Words words) {
  const std::vector<std::string> name = absl::StrSplit(std::string(usage.name), ' ');
  return std::ranges::equal(name, words.first(std::min(name.size(), words.size()))) ? name.size() : 0;
}

InputError unknown_command(std::span<const Usage> usages, Words words) {
  std::vector<std::string> names;
  std::vector<std::string> subcommands;
  for (const Usage& usage : usages) {
    names.emplace_back(usage.name);
    if (usage.name.starts_with(words[0] + ' '))
      subcommands.emplace_back(usage.name.substr(words[0].size() + 1));
  }
  if (!subcommands.empty()) {
    return InputError{fmt::format("amble {} must be followed by one of {}.{}", words[0],
                                  fmt::join(subcommands, ", "),
                                  words.size() > 1 ? suggestion(words[1], subcommands) : "")};
  }
  return InputError{fmt::format("'{}' is not a command.{}\nThe commands are {}.", words[0],
                                suggestion(words[0], names), fmt::join(names, ", "))};
}

void dispatch(Words words, const Storage& storage, const std::optional<ReportPage>& report_page) {
  Context context(storage, report_page);
  const auto commands = all_commands();
  std::vector<Usage> usages;
  for (const auto& command : commands)
    usages.emplace_back(command->usage()).groups.push_back(context.options());

  if (words.empty()) throw InputError("a command is missing\n\n" + overview(usages));
  const bool help = words[0] == "help" || asks_for_help(words);
  if (words[0] == "help") words = words.subspan(1);
  for (std::size_t i = 0; i < commands.size(); ++i) {
    const std::size_t length = name_length(usages[i], words);
    if (length == 0) continue;
    if (help) return save_text(command_help(usages[i]), "-");
    parse(usages[i], words.subspan(length));
    return commands[i]->run(context);
  }
  if (help) return save_text(overview(usages), "-");
  if (words[0] == "--version") return save_text("amble " AMBLE_VERSION "\n", "-");
  if (words[0] == "--reference") return save_text(reference_page(usages), "-");
  throw unknown_command(usages, words);
}

int fail(const char* message, int status) {
  std::fprintf(stderr, "amble: %s\n", message);
  // A signal can surface as any error, such as a pipe that its writer left early.
  return Interrupts::received() != 0 ? 128 + Interrupts::received() : status;
}

}  // namespace

int run(Words words, const Storage& storage, const std::optional<ReportPage>& report_page) {
  const Interrupts interrupts;
  // Past `ulimit -f`, a write then fails like any other, and the unfinished file is removed.
  std::signal(SIGXFSZ, SIG_IGN);
  try {
    dispatch(words, storage, report_page);
    return 0;
  } catch (const InputError& error) {
    return fail(error.what(), kBadInput);
  } catch (const std::bad_alloc&) {
    return fail("out of memory", kFailure);
  } catch (const std::exception& error) {
    return fail(error.what(), kFailure);
  }
}

}  // namespace amble::cli
