#pragma once

#include <filesystem>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "amble/control.h"
#include "amble/model.h"
#include "io/model/load.h"
#include "io/stream/byte_source.h"
#include "io/stream/file_lock.h"
#include "io/stream/random_access.h"

// Readers of plain vectors from any tool. None trusts a count in a header with an allocation.

namespace amble {

/// word2vec text, or a table with any usual delimiter. Given a consumer, these hand it the vectors, and
/// return an empty model.
Model read_text_vectors(ByteSource source, const Control& control, const VectorConsumer& consume = {});
Model read_binary_vectors(ByteSource source, const Control& control, const VectorConsumer& consume = {});
/// `lock` is released once both files are open.
Model read_npy_vectors(ByteSource source, const std::filesystem::path& ids_path, const Control& control,
                       const VectorConsumer& consume = {}, FileLock lock = {});

struct OpenArray {
  std::shared_ptr<const Graph> graph;
  StoredArray<float> vectors;
};

/// Reads only the ids of a .npy file whose rows can be used as they are, and take at least so many bytes.
/// Nothing for any other file.
std::optional<OpenArray> open_npy_vectors(const std::filesystem::path& path, const Control& control,
                                          std::uint64_t least_bytes = 1);

/// Throws InputError, about the file of this name, if an id is repeated or a value is not finite.
std::shared_ptr<const Graph> graph_of_ids(StringList ids, const std::string& name);
void check_finite(std::string_view id, std::span<const float> vector, const std::string& name);

inline constexpr std::size_t kLongestCounts = 64;

/// The first line of word2vec's formats.
struct Counts {
  std::uint64_t vectors = 0;
  std::uint64_t dimensions = 0;

  static std::optional<Counts> parse(std::string_view line);
};

/// Throws InputError unless a vector may have that many numbers.
void check_dimensions(std::uint64_t dimensions, const std::string& name);

/// Floats whose number is not known beforehand. Unlike a growing vector, it never holds them twice.
class FloatChunks {
 public:
  void append(std::span<const float> values);
  std::size_t size() const { return size_; }
  Matrix to_matrix(std::size_t columns) &&;

 private:
  std::vector<Array<float>> chunks_;
  std::size_t size_ = 0;
};

/// Collects a file's vectors, or hands them to the consumer if there is one.
class VectorList {
 public:
  /// `name` is the file's, for messages.
  VectorList(std::string name, std::size_t dimensions, const VectorConsumer& consume)
      : name_(std::move(name)), dimensions_(dimensions), consume_(consume) {}

  /// Throws InputError if a value is not finite or the id is not text.
  void add(std::string_view id, std::span<const float> vector);
  std::size_t size() const { return count_; }
  /// Throws InputError if there is no vector, or a collected id is repeated.
  Model to_model() &&;

 private:
  std::string name_;
  std::size_t dimensions_;
  const VectorConsumer& consume_;
  std::size_t count_ = 0;
  StringList ids_;
  FloatChunks values_;
};

}  // namespace amble
