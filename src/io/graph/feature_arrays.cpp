#include "io/graph/feature_arrays.h"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <zip.h>

#include <algorithm>
#include <array>
#include <memory>

#include "amble/error.h"
#include "base/memory.h"
#include "base/row_source.h"
#include "base/shown.h"
#include "graph/features.h"
#include "io/stream/npy.h"
#include "io/stream/npy_ids.h"

namespace amble {
namespace {

constexpr std::string_view kZipMagic = "PK\x03\x04";

/// A zip archive of .npy files.
class Npz {
 public:
  explicit Npz(ByteSource& source) : name_(source.name()) {
    constexpr std::size_t kBlock = 1U << 16U;
    for (std::size_t got = kBlock; got == kBlock; bytes_.resize(bytes_.size() - kBlock + got)) {
      bytes_.resize(bytes_.size() + kBlock);
      got = source.read(std::span(bytes_).last(kBlock));
    }
    zip_source_t* buffer = zip_source_buffer_create(bytes_.data(), bytes_.size(), 0, nullptr);
    if (buffer == nullptr) throw std::bad_alloc();
    archive_.reset(zip_open_from_source(buffer, ZIP_RDONLY, nullptr));
    if (archive_) return;
    zip_source_free(buffer);
    throw damaged();
  }

  const std::string& name() const { return name_; }
  InputError damaged() const {
    return InputError{
        fmt::format("{}: the file is cut short or damaged. Copy it again from its source.", name_)};
  }

  std::vector<std::string> members() const {
    std::vector<std::string> names;
    for (zip_int64_t index = 0; index < zip_get_num_entries(archive_.get(), 0); ++index) {
      const char* member = zip_get_name(archive_.get(), static_cast<zip_uint64_t>(index), 0);
      names.emplace_back(member != nullptr ? member : "");
    }
    return names;
  }

  /// Returns use(reader), and verifies the member's checksum.
  template <class Use>
  auto with(const std::string& member, Use use) const {
    const std::unique_ptr<zip_file_t, decltype(&zip_fclose)> file(
        zip_fopen(archive_.get(), member.c_str(), 0), zip_fclose);
    if (!file) throw damaged();
    const auto read = [&](std::span<char> into) {
      const zip_int64_t count = zip_fread(file.get(), into.data(), into.size());
      if (count < 0) throw damaged();
      return static_cast<std::size_t>(count);
    };
    NpyReader reader(name_, read);
    auto result = use(reader, read);
    if (std::array<char, 1> more{}; read(more) > 0) throw damaged();
    return result;
  }

  template <class T>
  std::vector<T> values(const std::string& member) const {
    return with(member, [&](NpyReader& reader, const auto& /*read*/) {
      require_memory(std::min<std::uint64_t>(reader.size(), UINT64_MAX / sizeof(T)) * sizeof(T), name_);
      return reader.read<T>(reader.size());
    });
  }

  /// "csr", which SciPy has stored both as bytes and as UTF-32.
  std::string sparse_format() const {
    return with("format.npy", [](NpyReader& /*reader*/, const auto& read) {
      std::string text(16, '\0');
      read(text);
      std::erase(text, '\0');
      return text;
    });
  }

 private:
  std::string name_;
  std::string bytes_;
  std::unique_ptr<zip_t, decltype(&zip_discard)> archive_{nullptr, zip_discard};
};

FeatureMatrix read_dense(NpyReader& reader, const std::string& name, const Control& control) {
  const std::vector<std::uint64_t>& shape = reader.shape();
  if (shape.empty() || shape.size() > 2) {
    throw InputError(fmt::format("{}: the array has the shape ({}). Save one with a row for each node.", name,
                                 fmt::join(shape, ", ")));
  }
  const std::uint64_t rows = shape[0];
  const std::uint64_t columns = shape.size() == 2 ? shape[1] : 1;
  FeatureMatrix matrix = empty_matrix(name, columns);
  const std::vector<float> by_column = reader.read<float>(reader.by_column() ? reader.size() : 0);
  const std::uint64_t block = rows_in_task(columns);
  for (std::uint64_t first = 0; first < rows; first += block) {
    control.throw_if_cancelled();
    const std::uint64_t count = std::min(block, rows - first) * columns;
    std::vector<float> values = reader.by_column() ? std::vector<float>(count) : reader.read<float>(count);
    for (std::size_t at = 0; at < count && reader.by_column(); ++at)
      values[at] = by_column[at % columns * rows + first + at / columns];
    add_dense_rows(matrix, values);
  }
  return matrix;
}

/// For each entry, the row (or column) that the offsets of a compressed matrix put it in.
std::vector<std::int64_t> expanded(const Npz& npz, std::int64_t lines, std::int64_t entries) {
  const auto offsets = npz.values<std::int64_t>("indptr.npy");
  if (std::ssize(offsets) - 1 != lines || offsets.front() != 0 || offsets.back() != entries ||
      !std::ranges::is_sorted(offsets)) {
    throw npz.damaged();
  }
  std::vector<std::int64_t> indices;
  indices.reserve(entries);
  for (std::int64_t line = 0; line < lines; ++line) indices.resize(offsets[line + 1], line);
  return indices;
}

FeatureMatrix read_sparse(const Npz& npz) {
  const std::string format = npz.sparse_format();
  const auto shape = npz.values<std::int64_t>("shape.npy");
  if (shape.size() != 2 || (format != "csr" && format != "csc" && format != "coo")) {
    throw InputError(fmt::format(
        "{}: the matrix has the format {} and {} dimensions. Save matrix.tocsr(), with a row for each node.",
        npz.name(), shown(format), shape.size()));
  }
  if (shape[0] < 0 || shape[1] < 0) throw npz.damaged();
  const auto values = npz.values<float>("data.npy");
  const auto indices = [&](const char* member) { return npz.values<std::int64_t>(member); };
  const auto rows = format == "csr" ? expanded(npz, shape[0], std::ssize(values))
                                    : indices(format == "coo" ? "row.npy" : "indices.npy");
  const auto columns = format == "csc" ? expanded(npz, shape[1], std::ssize(values))
                                       : indices(format == "coo" ? "col.npy" : "indices.npy");
  return sparse_features(npz.name(), {static_cast<std::uint64_t>(shape[0]),
                                      static_cast<std::uint64_t>(shape[1]), rows, columns, values});
}

FeatureMatrix read_npz(const Npz& npz, const Control& control) {
  const std::vector<std::string> members = npz.members();
  if (std::ranges::count(members, "format.npy") > 0) return read_sparse(npz);
  if (members.size() != 1 || !members[0].ends_with(".npy")) {
    throw InputError(
        fmt::format("{}: holds {}. Save the features alone, with numpy.save or scipy.sparse.save_npz.",
                    npz.name(), listed(members)));
  }
  return npz.with(members[0], [&](NpyReader& reader, const auto& /*read*/) {
    return read_dense(reader, npz.name(), control);
  });
}

}  // namespace

bool holds_array(ByteSource& source) {
  const std::string_view start = source.peek(kNpyMagic.size());
  return start == kNpyMagic || start.starts_with(kZipMagic);
}

FeatureMatrix read_feature_array(ByteSource source, const std::filesystem::path& path,
                                 const Control& control) {
  FeatureMatrix matrix;
  std::optional<IdsStamp> stamp;
  if (source.peek(kZipMagic.size()) == kZipMagic) {
    matrix = read_npz(Npz(source), control);
  } else {
    NpyReader reader(source.name(), [&](std::span<char> into) { return source.read(into); });
    stamp = IdsStamp::in_header(reader.dictionary());
    matrix = read_dense(reader, source.name(), control);
    source.verify();
  }
  const bool packed = content_extension(path) != path.extension();
  const std::filesystem::path ids_path = ids_beside(packed ? path.parent_path() / path.stem() : path);
  const ListedArray array{matrix.name, matrix.rows.held.size(), stamp};
  // An array that amble wrote is in the order of its own ids, and of no table.
  if (std::error_code ignored; stamp || std::filesystem::exists(ids_path, ignored))
    matrix.ids = read_ids(open_ids(array, ids_path), array, control);
  return matrix;
}

}  // namespace amble
