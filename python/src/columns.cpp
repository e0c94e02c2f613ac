#include <absl/container/flat_hash_set.h>
#include <fmt/format.h>
#include <nanobind/ndarray.h>

#include <cmath>

#include "amble/error.h"
#include "column.h"

namespace amble::python {
namespace {

template <class T>
HeldColumn number_column(const nb::ndarray<const T, nb::ndim<1>, nb::device::cpu>& values) {
  const Fill fill = [values, numbers = number_fill(values.data(), values.stride(0))](auto... arguments) {
    numbers(arguments...);
  };
  return {.column = {.fill = fill}, .rows = values.shape(0), .holds_numbers = true};
}

nb::list distinct_numbers(const HeldColumn& held) {
  absl::flat_hash_set<std::int64_t> wholes;
  absl::flat_hash_set<double> reals;
  nb::list numbers;
  Cell cell;
  for (std::uint64_t row = 0; row < held.rows; ++row) {
    held.column.fill(row, {&cell, 1});
    if (const auto* whole = std::get_if<std::int64_t>(&cell)) {
      if (wholes.insert(*whole).second) numbers.append(*whole);
    } else if (const auto* real = std::get_if<double>(&cell)) {
      if (std::isfinite(*real) && reals.insert(*real).second) numbers.append(*real);
    }
  }
  return numbers;
}

Table make_table(std::string name, const std::vector<HeldColumn>& columns) {
  Table table{.name = std::move(name), .rows = columns.empty() ? 0 : columns.front().rows};
  for (const HeldColumn& held : columns) {
    if (held.rows != table.rows) {
      throw InputError(fmt::format("{}: the column '{}' has {} rows and '{}' has {}", table.name,
                                   columns.front().column.name, table.rows, held.column.name, held.rows));
    }
    table.columns.push_back(held.column);
  }
  return table;
}

}  // namespace

void bind_columns(nb::module_& module) {
  nb::class_<HeldColumn>(module, "Column")
      .def_prop_rw(
          "name", [](const HeldColumn& held) { return held.column.name; },
          [](HeldColumn& held, std::string name) { held.column.name = std::move(name); })
      .def_ro("holds_text", &HeldColumn::holds_text)
      .def_ro("holds_numbers", &HeldColumn::holds_numbers)
      .def("__len__", [](const HeldColumn& held) { return held.rows; })
      .def_rw("origin", &HeldColumn::origin)
      .def("distinct_numbers", &distinct_numbers);
  module.def("number_column", &number_column<std::int64_t>, nb::arg().noconvert());
  module.def("number_column", &number_column<std::int32_t>, nb::arg().noconvert());
  module.def("number_column", &number_column<std::uint64_t>, nb::arg().noconvert());
  module.def("number_column", &number_column<double>, nb::arg().noconvert());
  module.def("object_column", &object_column);
  module.def("arrow_columns", &arrow_columns);
  const nb::class_<Table> table(module, "Table");
  module.def("make_table", &make_table);
}

}  // namespace amble::python
