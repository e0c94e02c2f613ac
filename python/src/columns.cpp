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

/// The cells of Python objects. Their text is copied, since following a pointer for each cell is slow.
class ObjectCells {
 public:
  explicit ObjectCells(std::size_t rows) {
    constexpr std::size_t kUsualBytes = 12;
    texts_.offsets.reserve(rows + 1);
    texts_.bytes.reserve(rows * kUsualBytes);
  }

  /// `spell` turns an object that is no plain str, int or float into text, or into None if it means missing.
  void append(nb::handle object, const nb::callable& spell) {
    if (PyUnicode_Check(object.ptr())) return texts_.push_back(utf8_of(object));
    if (object.is_none()) return append_number(std::monostate());
    if (PyFloat_Check(object.ptr())) return append_number(PyFloat_AS_DOUBLE(object.ptr()));
    if (PyLong_CheckExact(object.ptr())) {
      int overflow = 0;
      const std::int64_t whole = PyLong_AsLongLongAndOverflow(object.ptr(), &overflow);
      if (overflow == 0) return append_number(whole);
    }
    append(spell(nb::borrow(object)), spell);
  }

  void fill(std::uint64_t first, std::span<Cell> cells) const {
    for (std::size_t i = 0; i < cells.size(); ++i) {
      const std::string_view text = texts_[first + i];
      cells[i] = text.empty() && first + i < numbers_.size() ? numbers_[first + i] : Cell(text);
    }
  }

  bool holds_text() const { return !texts_.bytes.empty(); }
  bool holds_numbers() const { return !numbers_.empty(); }

 private:
  void append_number(Cell number) {
    numbers_.resize(texts_.size());
    numbers_.push_back(number);
    texts_.push_back({});
  }

  StringList texts_;
  /// Ends after the last cell that is not text.
  std::vector<Cell> numbers_;
};

/// `array` is a NumPy array of objects, in one dimension.
HeldColumn object_column(nb::handle array, const nb::callable& spell) {
  constexpr std::size_t kAhead = 16;
  Py_buffer view;
  if (PyObject_GetBuffer(array.ptr(), &view, PyBUF_C_CONTIGUOUS | PyBUF_FORMAT) != 0)
    throw nb::python_error();
  const std::unique_ptr<Py_buffer, void (*)(Py_buffer*)> release(&view, PyBuffer_Release);
  if (std::string_view(view.format) != "O") throw nb::type_error("not an array of objects");
  const auto* objects = static_cast<PyObject* const*>(view.buf);
  const std::size_t rows = view.len / sizeof(PyObject*);
  const auto cells = std::make_shared<ObjectCells>(rows);
  for (std::size_t row = 0; row < rows; ++row) {
    const auto* later = reinterpret_cast<const char*>(objects[std::min(row + kAhead, rows - 1)]);
    __builtin_prefetch(later);
    __builtin_prefetch(later + sizeof(PyASCIIObject));
    cells->append(objects[row], spell);
  }
  return {{.fill = [cells](auto... arguments) { cells->fill(arguments...); }},
          rows,
          cells->holds_text(),
          cells->holds_numbers()};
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
