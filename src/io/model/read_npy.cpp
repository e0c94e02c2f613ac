#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <utility>

#include "amble/error.h"
#include "base/row_source.h"
#include "base/shown.h"
#include "io/model/formats.h"
#include "io/model/vector_readers.h"
#include "io/stream/atomic_file.h"
#include "io/stream/bytes.h"
#include "io/stream/npy.h"
#include "io/stream/npy_ids.h"

namespace amble {
namespace {

using RunConsumer = absl::FunctionRef<void(std::span<const float>)>;

void check_shape(const NpyReader& reader, const std::string& name) {
  const std::vector<std::uint64_t>& shape = reader.shape();
  if (shape.size() != 2 || shape[0] >= kNoNode) {
    throw InputError(fmt::format("{}: the array has the shape '{}'. Save one with a row for each node.", name,
                                 fmt::join(shape, ", ")));
  }
  check_dimensions(shape[1], name);
}

// In the order of the file, in runs as long as a row.
void read_values(NpyReader& reader, const Control& control, RunConsumer consume) {
  const std::uint64_t rows = reader.shape()[0];
  const std::uint64_t columns = reader.shape()[1];
  const std::size_t block = rows_in_task(columns);
  for (std::uint64_t first = 0; first < rows; first += block) {
    control.throw_if_cancelled();
    const std::vector<float> floats =
        reader.read<float>(std::min<std::uint64_t>(block, rows - first) * columns);
    for (std::size_t at = 0; at < floats.size(); at += columns)
      consume(std::span(floats).subspan(at, columns));
  }
}

void read_rows(NpyReader& reader, const Control& control, RunConsumer consume) {
  if (!reader.by_column()) return read_values(reader, control, consume);
  const std::uint64_t rows = reader.shape()[0];
  FloatChunks values;
  read_values(reader, control, [&](std::span<const float> run) { values.append(run); });
  std::vector<float> vector(reader.shape()[1]);
  const Matrix stored = std::move(values).to_matrix(vector.size());
  for (std::size_t row = 0; row < rows; ++row) {
    for (std::size_t column = 0; column < vector.size(); ++column)
      vector[column] = stored.values()[column * rows + row];
    consume(vector);
  }
}

}  // namespace

Model read_npy_vectors(ByteSource source, const std::filesystem::path& ids_path, const Control& control,
                       const VectorConsumer& consume, FileLock lock) {
  NpyReader reader(source.name(), [&](std::span<char> into) { return source.read(into); });
  check_shape(reader, source.name());
  const ListedArray array{source.name(), reader.shape()[0], IdsStamp::in_header(reader.dictionary())};
  ByteSource ids_source = open_ids(array, ids_path);
  lock = FileLock();
  const StringList ids = read_ids(std::move(ids_source), array, control);
  if (!reader.dtype().starts_with("<f")) {
    throw InputError(fmt::format("{}: the array has the dtype {}. Save array.astype('float32').",
                                 source.name(), shown(reader.dtype())));
  }
  VectorList vectors(source.name(), reader.shape()[1], consume);
  read_rows(reader, control, [&](std::span<const float> row) { vectors.add(ids[vectors.size()], row); });
  source.verify();
  return std::move(vectors).to_model();
}

std::optional<OpenArray> open_npy_vectors(const std::filesystem::path& path, const Control& control,
                                          std::uint64_t least_bytes) {
  std::error_code ignored;
  if (file_format_of(path) != FileFormat::kNpy || !std::filesystem::is_regular_file(path, ignored)) return {};
  FileLock lock = lock_against_commits(path);
  const RandomAccess file = RandomAccess::of_file(path);
  std::string magic(std::min<std::uint64_t>(kNpyMagic.size(), file.size), '\0');
  file.read(0, magic);
  if (magic != kNpyMagic) return {};
  std::uint64_t start = 0;
  const NpyReader reader(file.name, [&](std::span<char> into) {
    into = into.first(std::min<std::uint64_t>(into.size(), file.size - start));
    file.read(std::exchange(start, start + into.size()), into);
    return into.size();
  });
  check_shape(reader, file.name);
  const std::uint64_t bytes = reader.size() * sizeof(float);
  if (reader.dtype() != "<f4" || reader.by_column() || bytes < least_bytes || bytes > file.size - start)
    return {};

  const ListedArray array{file.name, reader.shape()[0], IdsStamp::in_header(reader.dictionary())};
  ByteSource ids_source = open_ids(array, ids_beside(path));
  lock = FileLock();
  const auto graph = graph_of_ids(read_ids(std::move(ids_source), array, control), file.name);
  const auto read = [=, columns = reader.shape()[1]](std::uint64_t first, std::span<float> into) {
    file.read(start + first * sizeof(float), writable_bytes_of(into));
    // There are no checksums that would tell.
    if (file.has_changed()) throw changed_while_open(file.name);
    if (const std::size_t bad = find_not_finite(into); bad < into.size())
      check_finite(graph->ids[(first + bad) / columns], into, file.name);
  };
  return OpenArray{graph, {reader.shape(), read}};
}

}  // namespace amble
