#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "amble/error.h"
#include "amble/matrix.h"

namespace amble {

/// Bytes that can be read at any offset, from several threads. A file is read and not mapped, since a mapped
/// one that is overwritten ends the process, or changes bytes that have been checked.
struct RandomAccess {
  /// For messages.
  std::string name;
  std::uint64_t size = 0;
  std::function<void(std::uint64_t offset, std::span<char> into)> read;
  /// Whether it has been written to since it was opened. Another file that takes its name changes nothing.
  std::function<bool()> has_changed = [] { return false; };

  static RandomAccess of_file(const std::filesystem::path& path);
  /// The bytes must outlive the result.
  static RandomAccess of_memory(std::string name, std::string_view bytes);
};

InputError changed_while_open(const std::string& name);

/// An array that stays in its file.
template <class T>
struct StoredArray {
  std::vector<std::uint64_t> shape;
  /// Reads and checks the values from number `first` on, which must lie within it. Safe from several threads.
  std::function<void(std::uint64_t first, std::span<T> into)> read;
};

/// All of an array of two axes. For use inside with_threads().
Matrix read_matrix(const StoredArray<float>& array);

}  // namespace amble
