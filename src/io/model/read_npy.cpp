// NumPy's .npy format: a magic string, a version, and a Python dictionary that describes the array.

#include <absl/strings/numbers.h>
#include <absl/strings/str_split.h>
#include <fmt/format.h>

#include <Eigen/Core>
#include <algorithm>
#include <array>

#include "amble/error.h"
#include "base/row_source.h"
#include "io/model/npy_ids.h"
#include "io/model/vector_readers.h"
#include "io/stream/bytes.h"
#include "io/stream/text_source.h"

namespace amble {
namespace {

struct NpyHeader {
  std::string dtype;
  bool by_column = false;
  std::uint64_t rows = 0;
  std::uint64_t columns = 0;
  /// Set in a file that amble wrote.
  std::optional<IdsStamp> stamp;
};

/// What stands between the first `open` after `key` and the next `close`; empty if anything is missing.
std::string field(std::string_view dictionary, std::string_view key, char open, char close) {
  std::size_t start = dictionary.find(key);
  if (start != std::string_view::npos) start = dictionary.find(open, start + key.size());
  if (start == std::string_view::npos) return {};
  return std::string(dictionary.substr(start + 1, dictionary.find(close, start + 1) - start - 1));
}

NpyHeader read_header(ByteSource& source) {
  constexpr std::size_t kVersionAt = 6;
  constexpr std::uint32_t kLongestHeader = 65535;
  std::array<char, kVersionAt + 2> start{};
  source.read(start);
  std::uint32_t length = 0;
  source.read(writable_bytes_of(std::span(&length, 1)).first(start[kVersionAt] == 1 ? 2 : 4));
  std::string dictionary(std::min(length, kLongestHeader), '\0');
  if (length == 0 || source.read(dictionary) != length) {
    throw InputError(fmt::format("{}: the file is cut short or damaged within its header", source.name()));
  }
  NpyHeader header{field(dictionary, "'descr'", '\'', '\''),
                   field(dictionary, "'fortran_order'", ':', ',').find("True") != std::string::npos};
  const std::string shape = field(dictionary, "'shape'", '(', ')');
  const std::vector<std::string> extents = absl::StrSplit(shape, absl::ByAnyChar(", L"), absl::SkipEmpty());
  if (extents.size() != 2 || !absl::SimpleAtoi(extents[0], &header.rows) ||
      !absl::SimpleAtoi(extents[1], &header.columns) || header.rows >= kNoNode) {
    throw InputError(fmt::format("{}: the array has the shape {}. Save one with a row for each node.",
                                 source.name(), shown(shape)));
  }
  check_dimensions(header.columns, source.name());
  header.stamp = IdsStamp::in_header(dictionary);
  return header;
}

using RunConsumer = absl::FunctionRef<void(std::span<const float>)>;

// In the order of the file, in runs as long as a row.
template <class Stored>
void read_values(ByteSource& source, const NpyHeader& header, const Control& control, RunConsumer consume) {
  const std::size_t block = rows_in_task(header.columns);
  std::vector<Stored> stored;
  std::vector<float> floats;
  for (std::uint64_t first = 0; first < header.rows; first += block) {
    control.throw_if_cancelled();
    stored.resize(std::min(block, header.rows - first) * header.columns);
    if (source.read(writable_bytes_of(stored)) != stored.size() * sizeof(Stored)) {
      throw InputError(
          fmt::format("{}: the file is cut short. Copy it again from its source.", source.name()));
    }
    floats.resize(stored.size());
    std::ranges::transform(stored, floats.begin(), [](Stored value) { return static_cast<float>(value); });
    for (std::size_t at = 0; at < floats.size(); at += header.columns)
      consume(std::span(floats).subspan(at, header.columns));
  }
  source.verify();
}

void read_rows(ByteSource& source, const NpyHeader& header, const Control& control, RunConsumer consume) {
  const auto read = header.dtype == "<f4"   ? read_values<float>
                    : header.dtype == "<f8" ? read_values<double>
                    : header.dtype == "<f2" ? read_values<Eigen::half>
                                            : nullptr;
  if (read == nullptr) {
    throw InputError(fmt::format("{}: the array has the dtype {}. Save array.astype('float32').",
                                 source.name(), shown(header.dtype)));
  }
  if (!header.by_column) return read(source, header, control, consume);
  FloatChunks values;
  read(source, header, control, [&](std::span<const float> run) { values.append(run); });
  const Matrix stored = std::move(values).to_matrix(header.columns);
  std::vector<float> vector(header.columns);
  for (std::size_t row = 0; row < header.rows; ++row) {
    for (std::size_t column = 0; column < header.columns; ++column)
      vector[column] = stored.values()[column * header.rows + row];
    consume(vector);
  }
}

StringList read_lines(ByteSource bytes) {
  TextSource source{std::move(bytes)};
  std::string text;
  while (source.append(text, text.size() + 1)) {
  }
  StringList lines;
  for (const auto line : absl::StrSplit(text, '\n', absl::SkipEmpty()))
    lines.push_back({line.data(), line.size()});
  return lines;
}

InputError missing_ids(const NpyHeader& header, const std::string& name, const std::string& ids_name) {
  if (header.stamp) {
    return InputError{
        fmt::format("{}: its ids are missing. amble writes them to {}: copy that file too or, if the run was "
                    "killed as it "
                    "wrote the two, run it again.",
                    name, ids_name)};
  }
  return InputError{
      fmt::format("{}: its ids are missing. List them in {}, one a line; if they are row numbers, `seq 0 {}` "
                  "prints them.",
                  name, ids_name, static_cast<std::int64_t>(header.rows) - 1)};
}

void check_stamp(const IdsStamp& written, const StringList& ids, const std::string& name,
                 const std::string& ids_name, const Control& control) {
  const IdsStamp found = IdsStamp::of(ids);
  if (found.in_any_order != written.in_any_order) {
    control.note(
        fmt::format("{}: these are not the ids that {} was written with. They are taken as new names "
                    "for its rows, in the same order.",
                    ids_name, name));
  } else if (found.in_order != written.in_order) {
    throw InputError(
        fmt::format("{}: was written with these ids in another order, so {} is from another run or has been "
                    "sorted. Write "
                    "both again or, if the order is right, save the array again with np.save.",
                    name, ids_name));
  }
}

}  // namespace

Model read_npy_vectors(ByteSource source, const std::filesystem::path& ids_path, const Control& control,
                       const VectorConsumer& consume, FileLock lock) {
  const NpyHeader header = read_header(source);
  if (std::error_code ignored; !std::filesystem::exists(ids_path, ignored))
    throw missing_ids(header, source.name(), ids_path);
  ByteSource ids_source(ids_path);
  lock = FileLock();
  const StringList ids = read_lines(std::move(ids_source));
  if (ids.size() != header.rows) {
    throw InputError(fmt::format("{}: has {} rows, but {} lists {} ids. It needs one a line, and no header.",
                                 source.name(), header.rows, ids_path.string(), ids.size()));
  }
  if (header.stamp) check_stamp(*header.stamp, ids, source.name(), ids_path, control);
  VectorList vectors(source.name(), header.columns, consume);
  read_rows(source, header, control,
            [&](std::span<const float> row) { vectors.add(ids[vectors.size()], row); });
  return std::move(vectors).to_model();
}

}  // namespace amble
