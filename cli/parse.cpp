#include <fmt/format.h>
#include <fmt/ranges.h>

#include <CLI/CLI.hpp>
#include <algorithm>
#include <memory>
#include <utility>

#include "amble/error.h"
#include "flags.h"
#include "option_sets.h"
#include "usage.h"

namespace amble::cli {
namespace {

InputError misuse(const Usage& usage, std::string_view cause) {
  return InputError{
      fmt::format("{}\nUsage: {}\n`amble {} --help` says more.", cause, synopsis(usage), usage.name)};
}

/// Sets the option, unless that would replace another value that the user gave it.
template <class Set>
void set_once(const Usage& usage, const Option& option, bool repeated, Set set) {
  const OptionValue before = option.get();
  set();
  if (!repeated || option.kind() == OptionKind::kTexts || option.get() == before) return;
  throw misuse(usage, with_flags(mention(option.name(), before) + " and " +
                                 mention(option.name(), option.get()) + " are both given; keep one"));
}

void declare(CLI::App& app, const Usage& usage, const Option& option) {
  const std::vector<std::string> names = spellings(option);
  if (option.kind() == OptionKind::kFlag) {
    const auto set = [&usage, &option, repeated = std::make_shared<bool>()](std::int64_t sign) {
      set_once(usage, option, std::exchange(*repeated, true), [&] { option.set(sign > 0); });
    };
    app.add_flag_function(fmt::to_string(fmt::join(names, ",!")), set)->trigger_on_parse();
    return;
  }
  const auto set_each = [&usage, &option](const CLI::results_t& values) {
    for (const std::string& value : values)
      set_once(usage, option, &value != values.data(), [&] { option.parse(value); });
    return true;
  };
  app.add_option(fmt::to_string(fmt::join(names, ",")), CLI::callback_t(set_each))->take_all();
}

bool looks_like_option(const std::string& word) {
  return word.size() > 1 && word[0] == '-' && std::isdigit(static_cast<unsigned char>(word[1])) == 0;
}

/// The arguments among the words that CLI11 left. It is not given them, since it reads "[a,b]" as a list.
std::vector<std::string> arguments_in(const std::vector<std::string>& rest, const Usage& usage,
                                      std::span<const std::string> known) {
  const auto unknown = std::ranges::find_if(rest, looks_like_option);
  if (unknown == rest.end()) return rest;
  const std::string name = unknown->substr(0, unknown->find('='));
  throw misuse(usage,
               fmt::format("{} has no option {}.{}", usage.name, name, frontend::suggestion(name, known)));
}

/// Repeats the list option before each of its values, so that CLI11 takes them one by one.
std::vector<std::string> with_list_spelt_out(const Usage& usage, std::span<const std::string> words) {
  const std::string name = flag(usage.list_option);
  std::vector<std::string> spelt;
  bool in_list = false;
  for (const std::string& word : words) {
    if (looks_like_option(word)) in_list = word == name;
    if (in_list && word != name && spelt.back() != name) spelt.push_back(name);
    spelt.push_back(word);
  }
  return spelt;
}

void assign(const Usage& usage, const std::vector<std::string>& words) {
  const std::vector<Option>& arguments = usage.arguments;
  if (words.size() < arguments.size() - (usage.last_is_optional ? 1 : 0))
    throw misuse(usage, placeholder(arguments[words.size()]) + " is missing");
  if (words.size() > arguments.size() && arguments.back().kind() != OptionKind::kTexts) {
    throw misuse(usage, fmt::format("'{}' is one argument too many", words[arguments.size()]));
  }
  for (std::size_t i = 0; i < std::min(arguments.size(), words.size()); ++i) {
    const auto word = words.begin() + static_cast<std::ptrdiff_t>(i);
    const bool list = arguments[i].kind() == OptionKind::kTexts;
    arguments[i].set(list ? OptionValue(std::vector(word, words.end())) : OptionValue(*word));
  }
}

}  // namespace

void parse(const Usage& usage, std::span<const std::string> words) {
  CLI::App app;
  app.set_help_flag();
  app.allow_extras();
  std::vector<std::string> known;
  const auto declare_all = [&](const std::vector<Option>& options) {
    for (const Option& option : options) {
      declare(app, usage, option);
      std::ranges::copy(spellings(option), std::back_inserter(known));
    }
  };
  declare_all(usage.required);
  for (const OptionGroup& group : usage.groups) declare_all(group.options);

  const auto options_end = std::ranges::find(words, "--");
  try {
    const std::vector<std::string> options = with_list_spelt_out(usage, {words.begin(), options_end});
    app.parse(std::vector(options.rbegin(), options.rend()));
  } catch (const CLI::ArgumentMismatch& error) {
    const std::string_view message = error.what();
    throw misuse(usage, fmt::format("{} needs a value", message.substr(0, message.find(':'))));
  } catch (const CLI::ParseError& error) {
    throw misuse(usage, error.what());
  }
  std::vector<std::string> arguments = arguments_in(app.remaining(), usage, known);
  if (options_end != words.end()) arguments.insert(arguments.end(), options_end + 1, words.end());
  assign(usage, arguments);
  for (const Option& option : usage.required) {
    if (to_text(option.get()).empty()) throw misuse(usage, flag(option.name()) + " is missing");
  }
}

}  // namespace amble::cli
