#pragma once

#include <absl/functional/function_ref.h>

#include <cstdint>
#include <filesystem>
#include <functional>
#include <map>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

#include "amble/control.h"
#include "amble/error.h"
#include "amble/matrix.h"
#include "amble/string_list.h"
#include "base/row_source.h"
#include "io/stream/atomic_file.h"
#include "io/stream/bytes.h"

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

/// Where a file's bytes go.
struct ByteSink {
  std::function<void(std::string_view)> write;
  /// Replaces some that were written. Without it, each tensor is read once more, for the checksums at the
  /// start.
  std::function<void(std::uint64_t offset, std::string_view)> rewrite;

  /// Both must outlive the result.
  static ByteSink of(AtomicFile& file, const Control& control);
};

/// Collects views of tensors, which must outlive it, and writes them.
class TensorWriter {
 public:
  explicit TensorWriter(FileKind kind);

  /// For short UTF-8 text only: it goes into the header.
  void set(const std::string& key, std::string value) { metadata_[key] = std::move(value); }
  template <class T, class Allocator>
  void add(std::string name, const std::vector<T, Allocator>& values) {
    tensors_.push_back({std::move(name), dtype_of<T>(), {values.size()}, bytes_of(values)});
  }
  void add(std::string name, RowSource matrix);
  void add(const std::string& name, const StringList& strings);

  /// Throws Error if a matrix has a value that is not finite.
  void write(const ByteSink& sink) const;

 private:
  struct Tensor {
    std::string name;
    std::string dtype;
    Shape shape;
    /// One of the two holds the values.
    std::string_view bytes;
    RowSource matrix;

    std::uint64_t size() const { return bytes.size() + matrix.rows * matrix.columns * sizeof(float); }
    /// Hands over the bytes in pieces, and returns their checksum.
    std::uint64_t stream_to(absl::FunctionRef<void(std::string_view)> consume) const;
  };
  std::string header_of(const std::vector<Tensor>& tensors) const;

  Metadata metadata_;
  std::vector<Tensor> tensors_;
};

/// Bytes that can be read at any offset, from several threads.
struct RandomAccess {
  /// For messages.
  std::string name;
  std::uint64_t size = 0;
  std::function<void(std::uint64_t offset, std::span<char> into)> read;

  static RandomAccess of_file(const std::filesystem::path& path);
  /// The bytes must outlive the result.
  static RandomAccess of_memory(std::string name, std::string_view bytes);
};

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
  /// Hands over a matrix a block of rows at a time. Its checksum is verified only after the last.
  void scan(const std::string& name,
            absl::FunctionRef<void(std::size_t first_row, std::span<const float>)> consume) const;

  InputError damaged(std::string_view cause) const;

 private:
  struct Entry {
    std::string dtype;
    Shape shape;
    std::uint64_t begin = 0;
    std::uint64_t end = 0;
    std::uint64_t checksum = 0;
  };
  std::string read_header() const;
  void parse_header(const std::string& header, FileKind kind);
  void check_kind_and_version(FileKind kind);
  void check_layout() const;
  void read_checksums(const std::string& header);
  const Entry& entry(const std::string& name, const std::string& dtype, std::size_t rank) const;
  void fill(const std::string& name, const Entry& entry, std::span<char> into) const;
  void verify(const std::string& name, const Entry& entry, std::uint64_t found) const;
  void require_finite(const std::string& name, std::span<const float> values) const;

  RandomAccess source_;
  Checksums checksums_;
  int version_ = 0;
  std::uint64_t data_start_ = 0;
  Metadata metadata_;
  std::map<std::string, Entry> entries_;
};

}  // namespace amble
