#include "arrow_cells.h"

#include <absl/strings/numbers.h>
#include <absl/strings/str_split.h>
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <limits>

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

/// The digits of a little-endian two's complement integer, without its sign and with no leading zero.
std::string digits_of(std::span<std::uint32_t> limbs, bool negative) {
  constexpr std::uint64_t kNineDigits = 1'000'000'000;
  bool carry = negative;
  for (std::uint32_t& limb : limbs) {
    if (negative) limb = ~limb + (carry ? 1U : 0U);
    carry = carry && limb == 0;
  }
  std::string digits;
  while (std::ranges::any_of(limbs, std::identity())) {
    std::uint64_t rest = 0;
    for (std::size_t at = limbs.size(); at-- > 0;) {
      const std::uint64_t part = rest << 32U | limbs[at];
      limbs[at] = static_cast<std::uint32_t>(part / kNineDigits);
      rest = part % kNineDigits;
    }
    digits.insert(0, fmt::format("{:09}", rest));
  }
  return digits.erase(0, digits.find_first_not_of('0'));
}

/// digits / 10^scale: a number where that keeps every digit, and otherwise text.
Cell exact_cell(std::string digits, int scale, bool negative, Spellings& spellings) {
  if (digits.empty()) return std::int64_t{0};
  for (; scale > 0 && digits.back() == '0'; --scale) digits.pop_back();
  for (; scale < 0; ++scale) digits += '0';
  const bool fits_double = digits.size() <= std::numeric_limits<double>::digits10;
  if (const auto places = static_cast<std::size_t>(scale); places > 0) {
    if (digits.size() <= places) digits.insert(0, places + 1 - digits.size(), '0');
    digits.insert(digits.size() - places, 1, '.');
  }
  if (negative) digits.insert(0, 1, '-');
  if (std::int64_t whole = 0; scale == 0 && absl::SimpleAtoi(digits, &whole)) return whole;
  if (double number = 0; fits_double && absl::SimpleAtod(digits, &number)) return number;
  return spellings.keep(std::move(digits));
}

/// Decimals, as databases export both ids and weights. The format is "d:precision,scale[,bits]".
Fill decimals(const ArrowArray& array, std::string_view format) {
  const std::vector<std::string> fields = absl::StrSplit(std::string(format), ',');
  const std::size_t count = fields.size() > 2 ? std::stoul(fields[2]) / 32 : 4;
  return fill_by([words = buffer<std::uint32_t>(array, 1), count, scale = std::stoi(fields.at(1)),
                  spellings = std::make_shared<Spellings>()](std::uint64_t row) {
    std::array<std::uint32_t, 8> limbs{};
    std::copy_n(words + count * row, count, limbs.begin());
    const bool negative = limbs[count - 1] >> 31U != 0;
    return exact_cell(digits_of({limbs.data(), count}, negative), scale, negative, *spellings);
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
  if (format == "tdD") {
    // In seconds, since the readers would not know a count of days for a time.
    return fill_by([days = buffer<std::int32_t>(array, 1)](std::uint64_t row) {
      return std::int64_t{days[row]} * 86400;
    });
  }
  if (format == "i") return number_fill(buffer<std::int32_t>(array, 1));
  if (format == "l" || format == "tdm" || format.starts_with("ts"))
    return number_fill(buffer<std::int64_t>(array, 1));
  if (format == "I") return number_fill(buffer<std::uint32_t>(array, 1));
  if (format == "L") return number_fill(buffer<std::uint64_t>(array, 1));
  if (format == "f") return number_fill(buffer<float>(array, 1));
  if (format == "g") return number_fill(buffer<double>(array, 1));
  if (format == "u") return strings<std::int32_t>(array);
  if (format == "U") return strings<std::int64_t>(array);
  if (format == "vu") return string_views(array);
  if (format.starts_with("d:")) return decimals(array, format);
  return {};
}

/// The readers sample every column once, and come back only to those that they use. In the sample it is
/// empty, so that they take it for nothing unless its name tells them to.
Fill unreadable(std::string_view format, std::string_view column_name) {
  const std::string message = fmt::format(
      "the column '{}' is of an Arrow type ({}) that amble does not read. Cast it to text or numbers.",
      column_name, format);
  return [message, sampled = std::make_shared<std::atomic<bool>>()](std::uint64_t /*first*/,
                                                                    std::span<Cell> cells) {
    if (sampled->exchange(true)) throw InputError(message);
    std::ranges::fill(cells, Cell());
  };
}

bool is_list(std::string_view format) {
  return format == "+l" || format == "+L" || format.starts_with("+w:");
}

Fill checked_fill(const ArrowSchema& schema, const ArrowArray& array);

/// Lists of texts or integers, such as a node's labels, with commas between the items.
Fill lists(const ArrowSchema& schema, const ArrowArray& array) {
  const ArrowSchema& item = *schema.children[0];
  if (!is_arrow_text(item) && std::string_view("cCsSiIlLn").find(item.format) == std::string_view::npos)
    return {};
  const std::string_view format = schema.format;
  const std::int64_t size = format.starts_with("+w:") ? std::stoll(std::string(format.substr(3))) : -1;
  const auto start = [&array, size, large = format == "+L"](std::uint64_t row) -> std::uint64_t {
    if (size >= 0) return row * size;
    return large ? buffer<std::int64_t>(array, 1)[row] : buffer<std::int32_t>(array, 1)[row];
  };
  const Fill items = checked_fill(item, *array.children[0]);
  if (!items) return {};
  return fill_by([start, items, spellings = std::make_shared<Spellings>()](std::uint64_t row) {
    std::vector<Cell> cells(start(row + 1) - start(row));
    items(start(row), cells);
    std::vector<std::string> texts;
    for (const Cell& cell : cells) {
      if (const auto* text = std::get_if<std::string_view>(&cell)) texts.emplace_back(*text);
      if (const auto* whole = std::get_if<std::int64_t>(&cell)) texts.push_back(fmt::to_string(*whole));
    }
    return spellings->keep(fmt::to_string(fmt::join(texts, ",")));
  });
}

/// Heeds the array's offset, missing values and dictionary. Empty for a type that has no cells.
Fill checked_fill(const ArrowSchema& schema, const ArrowArray& array) {
  const Fill raw = is_list(schema.format) ? lists(schema, array) : raw_fill(schema.format, array);
  const Fill entries =
      schema.dictionary != nullptr ? checked_fill(*schema.dictionary, *array.dictionary) : Fill();
  if (!raw || (schema.dictionary != nullptr && !entries)) return {};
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

}  // namespace

Fill arrow_fill(const ArrowSchema& schema, const ArrowArray& array, std::string_view column_name) {
  const Fill fill = checked_fill(schema, array);
  return fill ? fill
              : unreadable((schema.dictionary != nullptr ? *schema.dictionary : schema).format, column_name);
}

std::string arrow_kind(const ArrowSchema& schema) {
  if (schema.dictionary != nullptr) return arrow_kind(*schema.dictionary);
  const std::string_view format = schema.format;
  if (format.starts_with('t')) return "times";
  if (is_list(format)) return "lists";
  return format == "f" ? "float32" : "";
}

bool is_arrow_text(const ArrowSchema& schema) {
  if (schema.dictionary != nullptr) return is_arrow_text(*schema.dictionary);
  const std::string_view format = schema.format;
  return format == "u" || format == "U" || format == "vu";
}

}  // namespace amble::python
