#pragma once

#include <concepts>
#include <cstdint>
#include <cstring>
#include <map>
#include <string>
#include <tuple>

#include "io/model/safetensors.h"

// Small, nested values as the bytes of one tensor. A value is a number; a string, vector or hash map; a pair
// or tuple; or a struct for which fields_of(value) ties the fields.

namespace amble {

template <class T>
concept Sized = requires(T value) {
  value.size();
};
template <class T>
concept Keyed = requires {
  typename T::mapped_type;
};
template <class T>
concept Tied = requires {
  std::tuple_size<T>::value;
};

/// Appends the value.
template <class T>
void pack(const T& value, std::string& bytes) {
  if constexpr (std::is_arithmetic_v<T>) {
    bytes += bytes_of(std::span(&value, 1));
  } else if constexpr (Keyed<T>) {
    // The order of a hash map differs from run to run.
    const std::map<typename T::key_type, typename T::mapped_type> sorted(value.begin(), value.end());
    pack(std::uint64_t{sorted.size()}, bytes);
    for (const auto& entry : sorted) pack(entry, bytes);
  } else if constexpr (Sized<T>) {
    pack(std::uint64_t{value.size()}, bytes);
    for (const auto& item : value) pack(item, bytes);
  } else if constexpr (Tied<T>) {
    std::apply([&](const auto&... fields) { (pack(fields, bytes), ...); }, value);
  } else {
    T copy = value;
    pack(fields_of(copy), bytes);
  }
}

/// Reads back what pack() wrote into a tensor. Its containers grow only as their items arrive.
class PackedReader {
 public:
  PackedReader(const TensorReader& reader, const std::string& name) : reader_(reader), name_(name) {
    reader.read(name, bytes_);
  }

  template <class T>
  void read(T& value) {
    if constexpr (std::same_as<T, bool>) {
      value = next<std::uint8_t>() != 0;
    } else if constexpr (std::is_arithmetic_v<T>) {
      if (bytes_.size() - done_ < sizeof value) throw reader_.damaged("'" + name_ + "' is too short");
      std::memcpy(&value, &bytes_[done_], sizeof value);
      done_ += sizeof value;
    } else if constexpr (Keyed<T>) {
      for (auto left = next<std::uint64_t>(); left > 0; --left)
        value.insert(next<std::pair<typename T::key_type, typename T::mapped_type>>());
    } else if constexpr (Sized<T>) {
      for (auto left = next<std::uint64_t>(); left > 0; --left)
        value.push_back(next<typename T::value_type>());
    } else if constexpr (Tied<T>) {
      std::apply([this](auto&... fields) { (this->read(fields), ...); }, value);
    } else {
      auto fields = fields_of(value);
      read(fields);
    }
  }

  template <class T>
  T next() {
    T value{};
    read(value);
    return value;
  }

 private:
  const TensorReader& reader_;
  std::string name_;
  std::vector<char> bytes_;
  std::size_t done_ = 0;
};

}  // namespace amble
