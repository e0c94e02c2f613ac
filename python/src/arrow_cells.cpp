#include "arrow_cells.h"

#include <fmt/format.h>

#include <algorithm>
#include <atomic>
#include <cmath>
#include <cstring>

#include "amble/error.h"

namespace amble::python {
namespace {

template <class T>
const T* buffer(const ArrowArray& array, std::int64_t index) {
  return static_cast<const T*>(array.buffers[index]);
}

bool bit(const std::uint8_t* bits, std::uint64_t index) {
  return ((bits[index / 8] >> (index % 8)) & 1) != 0;
}

template <class CellAt>
Fill fill_by(const CellAt& cell_at) {
  return [cell_at](std::uint64_t first, std::span<Cell> cells) {
    for (std::size_t i = 0; i < cells.size(); ++i) cells[i] = cell_at(first + i);
  };
}

template <class Offset>
Fill strings(const ArrowArray& array) {
  return fill_by([offsets = buffer<Offset>(array, 1), bytes = buffer<char>(array, 2)](std::uint64_t row) {
    return std::string_view(bytes + offsets[row], offsets[row + 1] - offsets[row]);
  });
}

/// A view is a length, and then up to 12 bytes of text or else a prefix, a buffer's number and an offset.
Fill string_views(const ArrowArray& array) {
  return fill_by([&array](std::uint64_t row) {
    const std::int32_t* view = buffer<std::int32_t>(array, 1) + 4 * row;
    const auto* valid = buffer<std::uint8_t>(array, 0);
    if (valid != nullptr && !bit(valid, row)) return std::string_view();
    return std::string_view(
        view[0] <= 12 ? reinterpret_cast<const char*>(view + 1) : buffer<char>(array, 2 + view[2]) + view[3],
        view[0]);
  });
}

/// 128-bit decimals, as databases export numbers. The format is "d:precision,scale".
Fill decimals(const ArrowArray& array, std::string_view format) {
  const int scale = std::stoi(std::string(format.substr(format.find(',') + 1)));
  return fill_by([bytes = buffer<char>(array, 1), scale, unit = std::pow(10.0, scale),
                  spellings = std::make_shared<Spellings>()](std::uint64_t row) -> Cell {
    __extension__ __int128 value = 0;
    std::memcpy(&value, bytes + sizeof(value) * row, sizeof(value));
    if (scale != 0) return static_cast<double>(value) / unit;
    if (value == static_cast<std::int64_t>(value)) return static_cast<std::int64_t>(value);
    return spellings->keep(fmt::to_string(value));
  });
}

/// Ignores the array's offset and its missing values. Empty for a type that has no cells.
Fill raw_fill(std::string_view format, const ArrowArray& array) {
  if (format == "n") return fill_by([](std::uint64_t /*row*/) { return Cell(); });
  if (format == "b") {
    return fill_by(
        [bits = buffer<std::uint8_t>(array, 1)](std::uint64_t row) { return std::int64_t{bit(bits, row)}; });
  }
  if (format == "c") return number_fill(buffer<std::int8_t>(array, 1));
  if (format == "C") return number_fill(buffer<std::uint8_t>(array, 1));
  if (format == "s") return number_fill(buffer<std::int16_t>(array, 1));
  if (format == "S") return number_fill(buffer<std::uint16_t>(array, 1));
  // Dates and times are counts since 1970, which keep their order.
  if (format == "i" || format == "tdD") return number_fill(buffer<std::int32_t>(array, 1));
  if (format == "l" || format == "tdm" || format.starts_with("ts"))
    return number_fill(buffer<std::int64_t>(array, 1));
  if (format == "I") return number_fill(buffer<std::uint32_t>(array, 1));
  if (format == "L") return number_fill(buffer<std::uint64_t>(array, 1));
  if (format == "f") return number_fill(buffer<float>(array, 1));
  if (format == "g") return number_fill(buffer<double>(array, 1));
  if (format == "u") return strings<std::int32_t>(array);
  if (format == "U") return strings<std::int64_t>(array);
  if (format == "vu") return string_views(array);
  if (format.starts_with("d:") && (std::ranges::count(format, ',') == 1 || format.ends_with(",128"))) {
    return decimals(array, format);
  }
  return {};
}

/// The readers sample every column once, and come back only to those that they use.
Fill unreadable(std::string_view format, std::string_view column_name) {
  const std::string message = fmt::format(
      "the column '{}' is of an Arrow type ({}) that amble does not read. Cast it to text or numbers.",
      column_name, format);
  return [message, sampled = std::make_shared<std::atomic<bool>>()](std::uint64_t /*first*/,
                                                                    std::span<Cell> cells) {
    if (sampled->exchange(true)) throw InputError(message);
    std::ranges::fill(cells, Cell(std::string_view("?")));
  };
}

}  // namespace

Fill arrow_fill(const ArrowSchema& schema, const ArrowArray& array, std::string_view column_name) {
  const Fill raw = raw_fill(schema.format, array);
  if (!raw) return unreadable(schema.format, column_name);
  const Fill entries =
      schema.dictionary != nullptr ? arrow_fill(*schema.dictionary, *array.dictionary, column_name) : Fill();
  const auto* valid = array.null_count != 0 && array.n_buffers > 0 ? buffer<std::uint8_t>(array, 0) : nullptr;
  return [raw, entries, valid, offset = array.offset](std::uint64_t first, std::span<Cell> cells) {
    raw(offset + first, cells);
    if (valid == nullptr && !entries) return;
    for (std::size_t i = 0; i < cells.size(); ++i) {
      if (valid != nullptr && !bit(valid, offset + first + i)) {
        cells[i] = Cell();
      } else if (entries) {
        entries(std::get<std::int64_t>(cells[i]), cells.subspan(i, 1));
      }
    }
  };
}

bool is_arrow_text(const ArrowSchema& schema) {
  if (schema.dictionary != nullptr) return is_arrow_text(*schema.dictionary);
  const std::string_view format = schema.format;
  return format == "u" || format == "U" || format == "vu";
}

}  // namespace amble::python
