#include "flags.h"

#include <absl/strings/ascii.h>
#include <absl/strings/str_replace.h>
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "amble/wording.h"

namespace amble::cli {
namespace {

std::string shell_word(const std::string& text) {
  const auto is_plain = [](unsigned char byte) {
    return absl::ascii_isalnum(byte) ||
           std::string_view("_-+=,.:/@%").find(static_cast<char>(byte)) != std::string_view::npos;
  };
  if (!text.empty() && std::ranges::all_of(text, is_plain)) return text;
  return '\'' + absl::StrReplaceAll(printable(text), {{"'", R"('\'')"}}) + '\'';
}

std::string as_typed(const Mention& mention) {
  const std::string& name = mention.option;
  if (mention.value.index() == 0) return flag(name);
  if (const bool* on = std::get_if<bool>(&mention.value)) return flag(*on ? name : "no_" + name);
  const auto* texts = std::get_if<std::vector<std::string>>(&mention.value);
  std::vector<std::string> settings;
  for (const std::string& text : texts != nullptr ? *texts : std::vector{to_text(mention.value)})
    settings.push_back(flag(name) + ' ' + shell_word(text));
  return fmt::to_string(fmt::join(settings, " "));
}

}  // namespace

std::string flag(std::string_view option) {
  return "--" + absl::StrReplaceAll(std::string(option), {{"_", "-"}});
}

std::string with_flags(const Message& message) {
  return message.spelled(as_typed);
}

}  // namespace amble::cli
