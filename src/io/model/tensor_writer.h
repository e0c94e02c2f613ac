#pragma once

#include <functional>

#include "amble/control.h"
#include "base/row_source.h"
#include "io/model/safetensors.h"
#include "io/stream/atomic_file.h"

namespace amble {

/// Where a file's bytes go: in order, or else to any place.
struct ByteSink {
  std::function<void(std::string_view)> write;
  /// Without it, each matrix is read again: for the checksums at the start, and for its codes.
  std::function<void(std::uint64_t offset, std::string_view)> write_at;

  /// The arguments must outlive the result.
  static ByteSink of(AtomicFile& file, const Control& control);
  static ByteSink of(std::string& bytes);
};

/// Turns each row of a matrix into so many bytes.
struct RowCoder {
  std::size_t width = 0;
  /// For some rows at a time.
  void (*encode)(std::span<const float> rows, std::size_t columns, char* codes) = nullptr;
};

/// Collects views of tensors, which must outlive it, and writes them.
class TensorWriter {
 public:
  explicit TensorWriter(FileKind kind);

  /// For short UTF-8 text only: it goes into the header.
  void set(const std::string& key, std::string value) { metadata_[key] = std::move(value); }
  template <std::ranges::contiguous_range Values>
  void add(std::string name, const Values& values) {
    tensors_.push_back(
        {std::move(name), dtype_of<std::ranges::range_value_t<Values>>(), {values.size()}, bytes_of(values)});
  }
  void add(std::string name, RowSource matrix);
  void add(const std::string& name, const StringList& strings);
  /// Adds the codes of a matrix that has been added. They are made as its rows pass by.
  void add_codes(std::string name, const std::string& matrix, RowCoder coder);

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
    /// For codes: the name of that matrix, and how to make them.
    std::string coded;
    RowCoder coder;
    /// Its place in the data, and in the checksums.
    std::uint64_t offset = 0;
    std::size_t first_checksum = 0;

    std::uint64_t size() const;
  };
  using OnPiece = absl::FunctionRef<void(std::size_t member, std::string_view piece)>;

  /// Hands over the bytes of tensors that come from one source, in one pass over it.
  static void stream(std::span<const Tensor* const> group, OnPiece consume);
  /// Fills in the checksums of all tensors, and writes them if the sink takes any order.
  static void sum_and_write(const std::vector<Tensor>& tensors, std::uint64_t data_start,
                            std::span<std::uint64_t> checksums, const ByteSink& sink);
  std::string header_of(const std::vector<Tensor>& tensors) const;

  Metadata metadata_;
  std::vector<Tensor> tensors_;
};

}  // namespace amble
