#include "io/stream/npy.h"

#include <absl/strings/numbers.h>
#include <absl/strings/str_split.h>
#include <fmt/format.h>

#include <Eigen/Core>
#include <algorithm>
#include <array>

#include "amble/error.h"
#include "base/shown.h"
#include "io/stream/bytes.h"

namespace amble {
namespace {

/// What stands between the first `open` after `key` and the next `close`; empty if anything is missing.
std::string field(std::string_view dictionary, std::string_view key, char open, char close) {
  std::size_t start = dictionary.find(key);
  if (start != std::string_view::npos) start = dictionary.find(open, start + key.size());
  if (start == std::string_view::npos) return {};
  return std::string(dictionary.substr(start + 1, dictionary.find(close, start + 1) - start - 1));
}

}  // namespace

NpyReader::NpyReader(std::string name, Read read) : name_(std::move(name)), read_(std::move(read)) {
  constexpr std::uint32_t kLongestHeader = 65535;
  const auto damaged = [&] {
    return InputError(fmt::format("{}: the file is cut short or damaged within its header", name_));
  };
  std::array<char, kNpyMagic.size() + 2> start{};
  read_(start);
  std::uint32_t length = 0;
  read_(writable_bytes_of(std::span(&length, 1)).first(start[kNpyMagic.size()] == 1 ? 2 : 4));
  dictionary_.resize(std::min(length, kLongestHeader));
  if (length == 0 || read_(dictionary_) != length) throw damaged();
  dtype_ = field(dictionary_, "'descr'", '\'', '\'');
  by_column_ = field(dictionary_, "'fortran_order'", ':', ',').find("True") != std::string::npos;
  const std::string shape = field(dictionary_, "'shape'", '(', ')');
  for (const auto extent : absl::StrSplit(shape, absl::ByAnyChar(", L"), absl::SkipEmpty())) {
    if (!absl::SimpleAtoi(extent, &shape_.emplace_back()) ||
        __builtin_mul_overflow(size_, shape_.back(), &size_))
      throw damaged();
  }
}

template <class Stored, class T>
std::vector<T> NpyReader::read_as(std::uint64_t count) {
  constexpr std::uint64_t kBlock = 1U << 16U;
  std::vector<T> values;
  std::vector<Stored> stored;
  while (values.size() < count) {
    const std::size_t done = values.size();
    stored.resize(std::min(kBlock, count - done));
    if (read_(writable_bytes_of(stored)) != stored.size() * sizeof(Stored))
      throw InputError(fmt::format("{}: the file is cut short. Copy it again from its source.", name_));
    values.resize(done + stored.size());
    std::ranges::transform(stored, values.data() + done, [](Stored value) { return static_cast<T>(value); });
  }
  return values;
}

template <class T>
std::vector<T> NpyReader::read(std::uint64_t count) {
  if (dtype_ == "|b1" || dtype_ == "|u1") return read_as<std::uint8_t, T>(count);
  if (dtype_ == "|i1") return read_as<std::int8_t, T>(count);
  if (dtype_ == "<u2") return read_as<std::uint16_t, T>(count);
  if (dtype_ == "<i2") return read_as<std::int16_t, T>(count);
  if (dtype_ == "<u4") return read_as<std::uint32_t, T>(count);
  if (dtype_ == "<i4") return read_as<std::int32_t, T>(count);
  if (dtype_ == "<u8") return read_as<std::uint64_t, T>(count);
  if (dtype_ == "<i8") return read_as<std::int64_t, T>(count);
  if constexpr (std::is_floating_point_v<T>) {
    if (dtype_ == "<f2") return read_as<Eigen::half, T>(count);
    if (dtype_ == "<f4") return read_as<float, T>(count);
    if (dtype_ == "<f8") return read_as<double, T>(count);
  }
  throw InputError(fmt::format("{}: the array has the dtype {}. Save array.astype('{}').", name_,
                               shown(dtype_), std::is_floating_point_v<T> ? "float32" : "int64"));
}

template std::vector<float> NpyReader::read(std::uint64_t);
template std::vector<std::int64_t> NpyReader::read(std::uint64_t);

}  // namespace amble
