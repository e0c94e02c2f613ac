#include "option_sets.h"

#include <absl/strings/ascii.h>
#include <fmt/format.h>

#include <algorithm>

#include "amble/wording.h"

namespace amble::frontend {
namespace {

std::vector<Option> without(std::vector<Option> options, std::initializer_list<std::string_view> names) {
  std::erase_if(options, [&](const Option& option) { return std::ranges::count(names, option.name()) > 0; });
  return options;
}

/// So that --walkLength, -walk_length and --walk-length are alike.
std::string letters_of(std::string_view name) {
  std::string letters = absl::AsciiStrToLower(std::string(name));
  std::erase_if(letters, [](char letter) { return letter == '-' || letter == '_'; });
  return letters;
}

}  // namespace

std::vector<Option> label_options_of(ReadOptions& options) {
  return without(options_of(options), {"nodes", "directed", "symmetric", "min_weight", "half_life", "header",
                                       "columns", "decimal"});
}

std::vector<Option> row_options_of(ReadOptions& options) {
  return without(options_of(options), {"nodes", "half_life", "node_header", "node_columns"});
}

std::vector<Option> list_options_of(ReadOptions& options) {
  const std::vector<Option> all = options_of(options);
  return {*std::ranges::find(all, "encoding", &Option::name)};
}

std::string suggestion(std::string_view typed, std::span<const std::string> known) {
  const std::string letters = letters_of(typed);
  // Abbreviations, and other tools' longer names: --dim, --window-size.
  for (const std::string& name : known) {
    const std::string candidate = letters_of(name);
    const bool contained = candidate.starts_with(letters) || letters.starts_with(candidate);
    if (candidate == letters || (contained && std::min(letters.size(), candidate.size()) >= 3)) {
      return fmt::format(" Did you mean '{}'?", name);
    }
  }
  StringList names;
  for (const std::string& name : known) names.push_back(name);
  return suggestions_for(typed, names);
}

}  // namespace amble::frontend
