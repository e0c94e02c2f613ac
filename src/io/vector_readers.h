#pragma once

#include <filesystem>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "amble/control.h"
#include "amble/model.h"
#include "read/byte_source.h"

// Readers of plain vectors from any tool. None trusts a count in a header with an allocation.

namespace amble {

/// word2vec text, or a table with any usual delimiter.
Model read_text_vectors(ByteSource source, const Control& control);
Model read_binary_vectors(ByteSource source, const Control& control);
Model read_npy_vectors(ByteSource source, const std::filesystem::path& ids_path, const Control& control);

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

/// Throws InputError if there is no vector, an id is repeated or not text, or a value is not finite.
Model plain_model(StringList ids, Matrix vectors, const std::string& name);

}  // namespace amble
