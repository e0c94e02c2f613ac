#include "shared/convert.h"

#include <fmt/format.h>

namespace amble::python {
namespace {

struct ToPython {
  nb::object operator()(std::monostate /*unset*/) const { return nb::none(); }
  nb::object operator()(const OptionValue& value) const { return to_python(value); }
  nb::object operator()(const frontend::Record& record) const { return to_python(record); }
  nb::object operator()(const std::vector<frontend::Record>& rows) const { return to_python(rows); }
  nb::object operator()(const std::vector<Message>& messages) const {
    nb::list texts;
    for (const Message& message : messages) texts.append(in_python_terms(message));
    return texts;
  }
  nb::object operator()(const auto& value) const { return nb::cast(value); }
};

std::string as_keyword(const Mention& mention) {
  if (mention.value.index() == 0) return mention.option;
  if (const bool* on = std::get_if<bool>(&mention.value)) return mention.option + (*on ? "=True" : "=False");
  const bool is_list = std::holds_alternative<std::vector<std::string>>(mention.value) ||
                       std::holds_alternative<std::vector<double>>(mention.value);
  const std::string literal = to_literal(mention.value);
  return fmt::format("{}={}", mention.option, is_list ? '[' + literal + ']' : literal);
}

}  // namespace

nb::object to_python(const OptionValue& value) {
  return std::visit(ToPython{}, value);
}

nb::dict to_python(const frontend::Record& record) {
  nb::dict dict;
  for (const frontend::Field& field : record)
    dict[nb::cast(field.name)] = std::visit(ToPython{}, field.value);
  return dict;
}

nb::list to_python(const std::vector<frontend::Record>& rows) {
  nb::list list;
  for (const frontend::Record& row : rows) list.append(to_python(row));
  return list;
}

nb::list to_python(const StringList& texts) {
  nb::list list;
  for (std::size_t i = 0; i < texts.size(); ++i) list.append(nb::str(texts[i].data(), texts[i].size()));
  return list;
}

nb::str in_python_terms(const Message& message) {
  const std::string text = message.spelled(as_keyword);
  // A message may quote a file name or a line that is not UTF-8.
  return nb::steal<nb::str>(PyUnicode_DecodeUTF8(text.data(), std::ssize(text), "backslashreplace"));
}

std::string_view utf8_of(nb::handle text) {
  Py_ssize_t size = 0;
  const char* bytes = PyUnicode_AsUTF8AndSize(text.ptr(), &size);
  if (bytes == nullptr) throw nb::python_error();
  return {bytes, static_cast<std::size_t>(size)};
}

StringList to_strings(const nb::list& texts) {
  StringList strings;
  for (const nb::handle text : texts) strings.push_back(utf8_of(text));
  return strings;
}

Inputs to_inputs(const nb::list& sources) {
  Inputs inputs;
  for (const nb::handle source : sources) {
    inputs.push_back(nb::isinstance<Table>(source) ? Input(nb::cast<Table&>(source))
                                                   : Input(nb::cast<std::filesystem::path>(source)));
  }
  return inputs;
}

}  // namespace amble::python
