#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace amble {

inline constexpr std::string_view kNpyMagic = "\x93NUMPY";

/// Reads NumPy's .npy format: a magic string, a version, a Python dictionary that describes the array, and
/// its values. Whatever is wrong with the bytes is an InputError.
class NpyReader {
 public:
  /// Fills the bytes, and returns how many it wrote: fewer only at the end.
  using Read = std::function<std::size_t(std::span<char>)>;

  /// Reads the header. `name` is for messages.
  NpyReader(std::string name, Read read);

  /// With the padding that follows it.
  const std::string& dictionary() const { return dictionary_; }
  /// As NumPy spells it: "<f4".
  const std::string& dtype() const { return dtype_; }
  bool by_column() const { return by_column_; }
  const std::vector<std::uint64_t>& shape() const { return shape_; }
  /// The number of values, which the file may be too short to hold.
  std::uint64_t size() const { return size_; }

  /// The next `count` values in the order of the file, as float or std::int64_t. Memory grows only as they
  /// arrive. Real numbers are not read as whole ones.
  template <class T>
  std::vector<T> read(std::uint64_t count);

 private:
  template <class Stored, class T>
  std::vector<T> read_as(std::uint64_t count);

  std::string name_;
  Read read_;
  std::string dictionary_;
  std::string dtype_;
  bool by_column_ = false;
  std::vector<std::uint64_t> shape_;
  std::uint64_t size_ = 1;
};

}  // namespace amble
