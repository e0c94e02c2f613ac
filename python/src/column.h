#pragma once

#include <deque>
#include <memory>
#include <mutex>
#include <string>
#include <type_traits>

#include "amble/table.h"
#include "bindings.h"

namespace amble::python {

using Fill = decltype(Column::fill);

/// A column over the caller's memory, which it keeps alive and never changes.
struct HeldColumn {
  Column column;
  std::uint64_t rows = 0;
  bool holds_text = false;
  bool holds_numbers = false;
  /// What its cells were before they became text or numbers, where that bears on their use as ids: "times",
  /// "lists", "float32" or "float16".
  std::string origin;
};

/// The columns of an Arrow C stream: a table's, or the one of a chunked array. Consumes the stream.
std::vector<HeldColumn> arrow_columns(const nb::capsule& capsule);

/// Of a NumPy array of objects, in one dimension. `spell` turns an object that is no plain str, int or float
/// into text. 0 threads means all.
HeldColumn object_column(nb::handle array, const nb::callable& spell, std::size_t threads);

/// Keeps the text of cells that had to be spelt out, at addresses that stay. Safe on several threads.
class Spellings {
 public:
  std::string_view keep(std::string text) {
    const std::lock_guard lock(mutex_);
    return texts_.emplace_back(std::move(text));
  }

 private:
  std::mutex mutex_;
  std::deque<std::string> texts_;
};

/// Reads values[row * stride].
template <class T>
Fill number_fill(const T* values, std::int64_t stride = 1) {
  return [values, stride, spellings = std::make_shared<Spellings>()](std::uint64_t first,
                                                                     std::span<Cell> cells) {
    for (std::size_t i = 0; i < cells.size(); ++i) {
      const T value = values[static_cast<std::int64_t>(first + i) * stride];
      if constexpr (std::is_floating_point_v<T>) {
        cells[i] = static_cast<double>(value);
      } else if (std::in_range<std::int64_t>(value)) {
        cells[i] = static_cast<std::int64_t>(value);
      } else {
        cells[i] = spellings->keep(std::to_string(value));
      }
    }
  };
}

}  // namespace amble::python
