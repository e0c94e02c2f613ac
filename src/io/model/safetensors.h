#pragma once

#include <absl/functional/function_ref.h>

#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

#include "amble/error.h"
#include "amble/matrix.h"
#include "amble/string_list.h"
#include "io/stream/bytes.h"
#include "io/stream/random_access.h"

// The container of models and checkpoints: a safetensors file (github.com/huggingface/safetensors) with a
// kind, a format version and checksums. docs/output.md describes it.

namespace amble {

inline constexpr int kFormatVersion = 2;

using Metadata = std::map<std::string, std::string>;
using Shape = std::vector<std::uint64_t>;

enum class FileKind : std::uint8_t { kModel, kCheckpoint };

/// The name that safetensors gives to T. Text is stored as unsigned bytes.
template <class T>
std::string dtype_of() {
  return std::string(std::is_floating_point_v<T> ? "F" : "U").append(std::to_string(sizeof(T) * 8));
}

/// 0 for a dtype that amble never writes.
std::uint64_t element_size(const std::string& dtype);

std::string name_of(FileKind kind);

inline constexpr const char* kMetadataKey = "__metadata__";
/// The header's checksum, then those of the other tensors' blocks, in the order of the tensors' names.
inline constexpr const char* kChecksumsTensor = "checksums";
/// A page of memory, and so no more than the system reads anyway.
inline constexpr std::size_t kTensorBlock = 4096;

inline std::uint64_t block_count(std::uint64_t bytes) {
  return (bytes + kTensorBlock - 1) / kTensorBlock;
}

/// Whether a file that starts with these bytes could be a safetensors file.
bool starts_like_safetensors(std::string_view start);

/// Reads tensors on request. Nothing is allocated that the file is too short to fill, and whatever is wrong
/// with the file is an InputError.
class TensorReader {
 public:
  /// A fuzzer cannot guess checksums, and would get no further than them.
  enum class Checksums : std::uint8_t { kVerify, kIgnore };

  TensorReader(RandomAccess source, FileKind kind, Checksums checksums = Checksums::kVerify);

  const std::string& name() const { return source_.name; }
  int version() const { return version_; }
  bool has(const std::string& key) const { return metadata_.contains(key); }
  const std::string& get(const std::string& key) const;
  /// The names that start with `prefix`, less the prefix.
  std::vector<std::string> names_under(std::string_view prefix) const;

  template <class T, class Allocator>
  void read(const std::string& name, std::vector<T, Allocator>& values) const {
    const Entry& found = entry(name, dtype_of<T>(), 1);
    values.resize(found.shape[0]);
    fill(name, found, writable_bytes_of(values));
  }
  void read(const std::string& name, Matrix& matrix) const;
  void read(const std::string& name, StringList& strings) const;
  /// The rows and columns of a matrix.
  const Shape& shape_of(const std::string& name) const { return entry(name, dtype_of<float>(), 2).shape; }
  /// Hands over a matrix a block of rows at a time. In version 1 they are verified only after the last.
  void scan(const std::string& name,
            absl::FunctionRef<void(std::size_t first_row, std::span<const float>)> consume) const;

  /// For a tensor of which only parts are wanted, from version 2 on. The reader must outlive the result.
  template <class T>
  StoredArray<T> open(const std::string& name, std::size_t rank) const {
    const Entry& found = entry(name, dtype_of<T>(), rank);
    return {found.shape, [this, name, &found](std::uint64_t first, std::span<T> into) {
              read_part(name, found, first * sizeof(T), writable_bytes_of(into));
              if constexpr (std::is_same_v<T, float>) require_finite(name, into);
            }};
  }
  /// Checks the tensors whose names start with `prefix` against their checksums, without keeping them.
  void verify_under(const std::string& prefix) const;

  InputError damaged(std::string_view cause) const;

 private:
  struct Entry {
    std::string dtype;
    Shape shape;
    std::uint64_t begin = 0;
    std::uint64_t end = 0;
    /// Where its checksums start. In version 1 it has only one.
    std::size_t first_checksum = 0;
  };
  std::string read_header() const;
  void parse_header(const std::string& header, FileKind kind);
  void check_kind_and_version(FileKind kind);
  void check_layout() const;
  void read_checksums(const std::string& header);
  const Entry& entry(const std::string& name, const std::string& dtype, std::size_t rank) const;
  void fill(const std::string& name, const Entry& entry, std::span<char> into) const;
  void read_part(const std::string& name, const Entry& entry, std::uint64_t offset,
                 std::span<char> into) const;
  void read_blocks(const std::string& name, const Entry& entry, std::uint64_t offset,
                   std::span<char> into) const;
  void verify(const std::string& name, std::size_t place, std::uint64_t found) const;
  void require_finite(const std::string& name, std::span<const float> values) const;

  RandomAccess source_;
  Checksums checksums_;
  int version_ = 0;
  std::uint64_t data_start_ = 0;
  Metadata metadata_;
  std::map<std::string, Entry> entries_;
  std::vector<std::uint64_t> expected_;
};

}  // namespace amble
