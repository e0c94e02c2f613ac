#include <absl/strings/str_replace.h>

#include <nlohmann/json.hpp>

#include "amble/wording.h"
#include "flags.h"
#include "printing.h"

namespace amble::cli {
namespace {

using Json = nlohmann::ordered_json;

struct ToJson {
  Json operator()(std::monostate /*unset*/) const { return nullptr; }
  Json operator()(const OptionValue& value) const { return std::visit(*this, value); }
  Json operator()(const Record& record) const {
    Json object = Json::object();
    for (const Field& field : record) object[field.name] = std::visit(*this, field.value);
    return object;
  }
  Json operator()(const std::vector<Record>& rows) const {
    Json array = Json::array();
    for (const Record& row : rows) array.push_back((*this)(row));
    return array;
  }
  Json operator()(const std::vector<Message>& messages) const {
    Json array = Json::array();
    for (const Message& message : messages) array.push_back(with_flags(message));
    return array;
  }
  Json operator()(const auto& value) const { return value; }
};

std::string dumped(const Json& json) {
  // A file name need not be UTF-8.
  const std::string text = json.dump(2, ' ', false, Json::error_handler_t::replace) + '\n';
  // JSON allows DEL and the 8-bit controls in a string, and a terminal would obey them.
  return printable_lines(absl::StrReplaceAll(text, {{"\x7F", "\\u007f"}}));
}

}  // namespace

std::string to_json(const Record& record) {
  return dumped(ToJson{}(record));
}

std::string to_json(const std::vector<Record>& rows) {
  return dumped(ToJson{}(rows));
}

}  // namespace amble::cli
