#include "io/model/load.h"

#include <algorithm>

#include "amble/files.h"
#include "base/reported_loop.h"
#include "base/threads.h"
#include "io/model/formats.h"
#include "io/model/model_file.h"
#include "io/model/vector_readers.h"
#include "io/stream/atomic_file.h"
#include "io/stream/npy_ids.h"
#include "io/stream/rows.h"

namespace amble {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t kStartBytes = 4096;

bool has_control_bytes(std::string_view bytes) {
  return std::ranges::any_of(bytes,
                             [](unsigned char byte) { return byte < '\t' || (byte > '\r' && byte < ' '); });
}

/// Tools differ on what they call word2vec's two formats, so the name only settles a doubt.
bool is_binary_word2vec(std::string_view start, bool named_binary) {
  const std::size_t line_end = start.substr(0, kLongestCounts).find('\n');
  if (line_end == std::string_view::npos || !Counts::parse(start.substr(0, line_end))) return false;
  if (has_control_bytes(start)) return true;
  const std::string_view rest = start.substr(line_end + 1);
  RowSplitter splitter({rest}, {kBlanks, false}, {});
  Row row;
  const bool reads_as_text = splitter.next(row) && row.cells.size() > 1 && parse_number(row.cells[1]);
  return named_binary && !(reads_as_text && is_utf8(rest.substr(0, rest.rfind(' '))));
}

void refuse_other_models(std::string_view start, const std::string& name) {
  if (start.starts_with("\xBA\x16\x4F\x2F")) {
    throw InputError(name + ": this is a fastText model. Give the .vec file that fastText writes beside it.");
  }
  if (start.starts_with('\x80')) {
    throw InputError(name +
                     ": this is a Python pickle. From gensim, write the vectors with save_word2vec_format.");
  }
  if (start.starts_with("PK\x03\x04")) {
    throw InputError(name +
                     ": this is a zip archive, such as an .npz, a PyTorch file or a workbook. Save the "
                     "vectors as .npy or .csv.");
  }
}

std::string read_to_end(ByteSource& source, const Control& control) {
  std::string bytes;
  std::string piece(kChecksumBlock, '\0');
  while (const std::size_t count = source.read(piece)) {
    control.throw_if_cancelled();
    bytes.append(piece, 0, count);
  }
  return bytes;
}

Model read_any(const fs::path& path, Keep keep, const Control& control, const VectorConsumer& consume) {
  const auto read_tensors = [&](RandomAccess file) {
    const TensorReader reader(std::move(file), FileKind::kModel);
    if (!consume) return read_model(reader, keep);
    scan_vectors(reader, consume);
    return Model();
  };
  const std::optional<FileFormat> named = file_format_of(path);
  if (is_tensor_file(path)) return read_tensors(RandomAccess::of_file(path));
  if (const auto array = consume ? std::nullopt : open_npy_vectors(path, control))
    return {array->graph, read_matrix(array->vectors)};
  FileLock lock = named == FileFormat::kNpy ? lock_against_commits(path) : FileLock();
  ByteSource source(path, control.cancelled);
  const std::string start(source.peek(kStartBytes));
  if (starts_like_safetensors(start) || named == FileFormat::kModel)
    return read_tensors(RandomAccess::of_memory(source.name(), read_to_end(source, control)));
  if (start.starts_with("\x93NUMPY")) {
    const bool packed = named != FileFormat::kNpy && content_extension(path) == ".npy";
    return read_npy_vectors(std::move(source), ids_beside(packed ? fs::path(path).replace_extension() : path),
                            control, consume, std::move(lock));
  }
  lock = FileLock();
  refuse_other_models(start, source.name());
  if (is_binary_word2vec(start, content_extension(path) == ".bin")) {
    return read_binary_vectors(std::move(source), control, consume);
  }
  return read_text_vectors(std::move(source), control, consume);
}

}  // namespace

bool is_tensor_file(const fs::path& path) {
  if (std::error_code ignored; path == "-" || !fs::is_regular_file(path, ignored)) return false;
  const RandomAccess file = RandomAccess::of_file(path);
  std::string start(std::min<std::uint64_t>(file.size, kStartBytes), '\0');
  file.read(0, start);
  return starts_like_safetensors(start);
}

Model load(const fs::path& path, const Control& control, Keep keep) {
  announce("loading", control);
  Model model;
  with_threads(control, [&] { model = read_any(path, keep, control, {}); });
  return model;
}

void for_each_vector(const fs::path& path, const Control& control, const VectorConsumer& consume) {
  read_any(path, Keep::kVectorsOnly, control, consume);
}

Model from_bytes(std::string_view bytes) {
  return read_model(TensorReader(RandomAccess::of_memory("the model's bytes", bytes), FileKind::kModel),
                    Keep::kEverything);
}

bool is_model_file(const fs::path& path) {
  return content_extension(path) == ".amble" || is_tensor_file(path);
}

}  // namespace amble
