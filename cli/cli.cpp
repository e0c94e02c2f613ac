#include "cli.h"

#include <absl/strings/str_split.h>
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <csignal>
#include <cstdio>

#include "amble/error.h"
#include "command.h"
#include "flags.h"
#include "help.h"
#include "interrupts.h"
#include "option_sets.h"
#include "output_claims.h"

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

void dispatch(Words words, const Storage& storage, const std::optional<ReportPage>& report_page, Job* job) {
  Context context(storage, report_page, job);
  const auto show = [&](std::string_view text) {
    if (context.leads()) save_text(text, "-");
  };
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
    if (help) return show(command_help(usages[i]));
    if (job != nullptr && usages[i].name != "train") {
      throw InputError(
          fmt::format("amble {} runs as one process; only amble train uses several ranks", usages[i].name));
    }
    parse(usages[i], words.subspan(length));
    OutputClaims claims;
    if (const auto launch = Launch::of_this_process(); launch && job == nullptr)
      claims.claim(usages[i], *launch);
    context.settle(usages[i]);
    return commands[i]->run(context);
  }
  if (help) return show(overview(usages));
  if (words[0] == "--version") return show("amble " AMBLE_VERSION "\n");
  if (words[0] == "--reference") return show(reference_page(usages));
  throw unknown_command(usages, words);
}

int print(const Failure& failure) {
  std::fprintf(stderr, "amble: %s\n", failure.message.c_str());
  return failure.status;
}

int fail(const std::string& message, int status, Job* job) {
  // A signal can surface as any error, such as a pipe that its writer left early.
  const Failure own = {Interrupts::received() != 0 ? 128 + Interrupts::received() : status, message};
  return print(job == nullptr ? own : job->settle(own));
}

}  // namespace

int run(Words words, const Storage& storage, const std::optional<ReportPage>& report_page, Job* job) {
  const Interrupts interrupts;
  // Past `ulimit -f`, a write then fails like any other, and the unfinished file is removed.
  std::signal(SIGXFSZ, SIG_IGN);
  try {
    dispatch(words, storage, report_page, job);
    // No rank leaves as a success before all have succeeded.
    if (job != nullptr) job->exchange({});
    return 0;
  } catch (const InputError& error) {
    return fail(with_flags(error.message()), kBadInput, job);
  } catch (const Cancelled& error) {
    const bool for_another = job != nullptr && Interrupts::received() == 0;
    return for_another ? print(job->settle({})) : fail(error.what(), kFailure, job);
  } catch (const Error& error) {
    return fail(with_flags(error.message()), kFailure, job);
  } catch (const std::bad_alloc&) {
    return fail("out of memory", kFailure, job);
  } catch (const std::exception& error) {
    return fail(error.what(), kFailure, job);
  }
}

}  // namespace amble::cli
