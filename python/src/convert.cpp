#include "bindings.h"
#include "keywords.h"

namespace amble::python {
namespace {

struct ToPython {
  nb::object operator()(std::monostate /*unset*/) const { return nb::none(); }
  nb::object operator()(const OptionValue& value) const { return to_python(value); }
  nb::object operator()(const cli::Record& record) const { return to_python(record); }
  nb::object operator()(const std::vector<cli::Record>& rows) const { return to_python(rows); }
  nb::object operator()(const std::vector<Message>& messages) const {
    nb::list texts;
    for (const Message& message : messages) texts.append(in_python_terms(message));
    return texts;
  }
  nb::object operator()(const auto& value) const { return nb::cast(value); }
};

}  // namespace

nb::object to_python(const OptionValue& value) {
  return std::visit(ToPython{}, value);
}

nb::dict to_python(const cli::Record& record) {
  nb::dict dict;
  for (const cli::Field& field : record) dict[nb::cast(field.name)] = std::visit(ToPython{}, field.value);
  return dict;
}

nb::list to_python(const std::vector<cli::Record>& rows) {
  nb::list list;
  for (const cli::Record& row : rows) list.append(to_python(row));
  return list;
}

nb::list to_python(const StringList& texts) {
  nb::list list;
  for (std::size_t i = 0; i < texts.size(); ++i) list.append(nb::str(texts[i].data(), texts[i].size()));
  return list;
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

Input to_input(nb::handle source) {
  if (nb::isinstance<Table>(source)) return nb::cast<Table&>(source);
  return nb::cast<std::filesystem::path>(source);
}

}  // namespace amble::python
