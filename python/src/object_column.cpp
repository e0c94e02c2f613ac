#include <algorithm>
#include <cstring>
#include <future>

#include "amble/cores.h"
#include "column.h"
#include "shutdown.h"

namespace amble::python {
namespace {

/// Some rows of a NumPy array of objects.
struct Objects {
  const char* first;
  std::ptrdiff_t stride;
  std::size_t size;

  /// Also asks for a later object, since they lie anywhere in memory.
  PyObject* fetch(std::size_t row) const {
    constexpr std::size_t kAhead = 32;
    const auto* later = reinterpret_cast<const char*>(at(std::min(row + kAhead, size - 1)));
    __builtin_prefetch(later);
    __builtin_prefetch(later + sizeof(PyASCIIObject));
    return at(row);
  }

  PyObject* at(std::size_t row) const {
    PyObject* object = nullptr;
    std::memcpy(static_cast<void*>(&object), first + static_cast<std::ptrdiff_t>(row) * stride,
                sizeof(PyObject*));
    return object;
  }
};

/// A copy of the objects' cells, which no Python thread can change while the library reads it.
class alignas(64) ObjectCells {
 public:
  explicit ObjectCells(Objects objects) : objects_(objects) {}

  /// Copies up to the first object that is no ASCII str. It calls nothing of Python, and so may run on any
  /// thread while the caller holds the GIL.
  void copy_plain() {
    constexpr std::size_t kUsualBytes = 12;
    texts_.offsets.reserve(objects_.size + 1);
    texts_.bytes.reserve(objects_.size * kUsualBytes);
    for (std::size_t row = 0; row < objects_.size; ++row) {
      PyObject* object = objects_.fetch(row);
      if (!PyUnicode_CheckExact(object) || !PyUnicode_IS_COMPACT_ASCII(object)) return;
      texts_.push_back({static_cast<const char*>(PyUnicode_DATA(object)),
                        static_cast<std::size_t>(PyUnicode_GET_LENGTH(object))});
    }
  }

  void copy_rest(const nb::callable& spell) {
    while (texts_.size() < objects_.size) append(objects_.fetch(texts_.size()), spell);
  }

  void fill(std::uint64_t first, std::span<Cell> cells) const {
    for (std::size_t i = 0; i < cells.size(); ++i) cells[i] = texts_[first + i];
    for (std::size_t i = 0; i < cells.size() && first + i < numbers_.size(); ++i) {
      if (texts_[first + i].empty()) cells[i] = numbers_[first + i];
    }
  }

  bool holds_text() const { return !texts_.bytes.empty(); }
  bool holds_numbers() const { return !numbers_.empty(); }

 private:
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

  void append_number(Cell number) {
    numbers_.resize(texts_.size());
    numbers_.push_back(number);
    texts_.push_back({});
  }

  Objects objects_;
  StringList texts_;
  /// Ends after the last cell that is not text.
  std::vector<Cell> numbers_;
};

std::size_t part_count(std::size_t rows, std::size_t threads) {
  constexpr std::size_t kFewestRows = 100'000;
  const std::size_t most = threads > 0 ? threads : default_threads();
  return std::max<std::size_t>(std::min(rows / kFewestRows, most), 1);
}

}  // namespace

HeldColumn object_column(nb::handle array, const nb::callable& spell, std::size_t threads) {
  const NativeWork native;
  Py_buffer view;
  if (PyObject_GetBuffer(array.ptr(), &view, PyBUF_STRIDES | PyBUF_FORMAT) != 0) throw nb::python_error();
  const std::unique_ptr<Py_buffer, void (*)(Py_buffer*)> release(&view, PyBuffer_Release);
  if (std::string_view(view.format) != "O" || view.ndim != 1) throw nb::type_error("not a column of objects");
  const auto rows = static_cast<std::size_t>(view.shape[0]);
  const std::size_t part_rows = rows / part_count(rows, threads) + 1;

  const auto parts = std::make_shared<std::vector<ObjectCells>>();
  for (std::size_t first = 0; first < rows; first += part_rows) {
    const char* start =
        static_cast<const char*>(view.buf) + static_cast<std::ptrdiff_t>(first) * view.strides[0];
    parts->emplace_back(Objects{start, view.strides[0], std::min(part_rows, rows - first)});
  }
  std::vector<std::future<void>> copies;
  for (ObjectCells& part : *parts) {
    copies.push_back(std::async(copies.empty() ? std::launch::deferred : std::launch::async,
                                &ObjectCells::copy_plain, &part));
  }
  for (std::future<void>& copy : copies) copy.get();
  for (ObjectCells& part : *parts) part.copy_rest(spell);

  const Fill fill = [parts, part_rows](std::uint64_t first, std::span<Cell> cells) {
    while (!cells.empty()) {
      const std::size_t count = std::min<std::size_t>(cells.size(), part_rows - first % part_rows);
      (*parts)[first / part_rows].fill(first % part_rows, cells.first(count));
      first += count;
      cells = cells.subspan(count);
    }
  };
  return {{.fill = fill},
          rows,
          std::ranges::any_of(*parts, &ObjectCells::holds_text),
          std::ranges::any_of(*parts, &ObjectCells::holds_numbers)};
}

}  // namespace amble::python
