#include "io/model/save.h"

#include <fmt/format.h>

#include <array>

#include "amble/error.h"
#include "amble/files.h"
#include "amble/validation.h"
#include "base/reported_loop.h"
#include "base/shown.h"
#include "base/threads.h"
#include "io/model/formats.h"
#include "io/stream/atomic_file.h"
#include "io/stream/npy_ids.h"
#include "io/stream/text_writer.h"

namespace amble {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t kUsualNumberBytes = 12;
constexpr std::size_t kUsualIdBytes = 8;

FileFormat output_format(const fs::path& path) {
  if (const auto format = file_format_of(path)) return *format;
  if (is_stream(path)) return FileFormat::kWord2VecText;
  throw InputError(fmt::format(
      "{}: the extension names the format, and must be one of .amble, .emb, .bin, .csv, .tsv and .npy",
      path.string()));
}

void write_word2vec(AtomicFile& file, const StringList& ids, const RowSource& vectors, bool binary,
                    const Control& control) {
  file.write(fmt::format("{} {}\n", vectors.rows, vectors.columns));
  write_rows(file, vectors, vectors.columns * (binary ? sizeof(float) : kUsualNumberBytes), control,
             [&](std::size_t node, std::span<const float> vector, std::string& text) {
               text += ids[node];
               if (binary) {
                 text += ' ';
                 text += bytes_of(vector);
               } else {
                 append_numbers(text, vector, ' ');
               }
               text += '\n';
             });
}

void write_table(AtomicFile& file, const StringList& ids, const StringList& types, const RowSource& vectors,
                 char delimiter, const Control& control) {
  std::string header = types.empty() ? "node" : fmt::format("node{}type", delimiter);
  for (std::size_t column = 0; column < vectors.columns; ++column) {
    header += fmt::format("{}d{}", delimiter, column);
  }
  file.write(header + '\n');
  CellWriter cells(file, delimiter);
  write_rows(file, vectors, vectors.columns * kUsualNumberBytes, control,
             [&](std::size_t node, std::span<const float> vector, std::string& text) {
               cells.append(text, ids[node]);
               if (!types.empty()) cells.append(text += delimiter, types[node]);
               append_numbers(text, vector, delimiter);
               text += '\n';
             });
  cells.note(control);
}

std::string npy_header(const RowSource& vectors, const StringList& ids) {
  constexpr std::string_view kMagicAndVersion("\x93NUMPY\x01\x00", 8);
  constexpr std::uint16_t kLength = 118;  // The data then starts at 128, which is aligned.
  const std::string fields = fmt::format("{{'descr': '<f4', 'fortran_order': False, 'shape': ({}, {}), }}",
                                         vectors.rows, vectors.columns);
  return fmt::format("{}{}{:<{}}\n", kMagicAndVersion, bytes_of(std::array{kLength}),
                     fields + IdsStamp::of(ids).to_padding(), kLength - 1);
}

void write_and_commit_npy(AtomicFile& file, const StringList& ids, const RowSource& vectors,
                          const Control& control) {
  AtomicFile ids_file(ids_beside(file.path()));
  write_rows(ids_file, vectors.rows, kUsualIdBytes, control, [&](std::size_t node, std::string& text) {
    text += ids[node];
    text += '\n';
  });
  file.write(npy_header(vectors, ids));
  vectors.for_each_block([&](std::size_t /*first_row*/, std::span<const float> values) {
    control.throw_if_cancelled();
    file.write(bytes_of(values));
  });
  AtomicFile::commit_together({&file, &ids_file});
}

void write_file(const Model& model, const ModelRows& rows, const fs::path& path, const Control& control,
                const StringList& types) {
  const FileFormat format = output_format(path);
  if (!types.empty() && format != FileFormat::kCsv && format != FileFormat::kTsv &&
      format != FileFormat::kModel) {
    throw InputError(fmt::format(
        "{}: this format has no place for types. Write .csv, .tsv or .parquet instead.", path.string()));
  }
  const StringList& ids = model.graph->ids;
  AtomicFile file(path);
  switch (format) {
    case FileFormat::kModel:
      write_model(model, rows, ByteSink::of(file, control));
      break;
    case FileFormat::kWord2VecText:
    case FileFormat::kWord2VecBinary:
      write_word2vec(file, ids, rows.vectors, format == FileFormat::kWord2VecBinary, control);
      break;
    case FileFormat::kCsv:
    case FileFormat::kTsv:
      write_table(file, ids, types, rows.vectors, format == FileFormat::kCsv ? ',' : '\t', control);
      break;
    case FileFormat::kNpy:
      return write_and_commit_npy(file, ids, rows.vectors, control);
  }
  file.commit();
}

}  // namespace

void save_rows(const Model& model, const ModelRows& rows, const fs::path& path, const Control& control,
               const StringList& types) {
  ModelRows counted = rows;
  std::vector<RowSource*> sources = {&counted.vectors};
  if (kept_by(path) == Keep::kEverything) {
    for (auto& [name, table] : counted.tables) sources.push_back(&table);
  }
  std::uint64_t numbers = 0;
  for (const RowSource* source : sources) numbers += source->rows * source->columns;
  StageMeter meter({"writing", {}, 0, numbers}, control);
  for (RowSource* source : sources) {
    source->read = [&meter, whole = *source](std::size_t begin, std::size_t end) {
      meter.add((end - begin) * whole.columns);
      return whole.read(begin, end);
    };
  }
  write_file(model, counted, path, control, types);
  meter.finish();
}

double seconds_to_save(const fs::path& path, std::uint64_t numbers) {
  // Formatting is shared among the threads; the disk is not.
  constexpr double kToFormat = 45e-9;
  constexpr double kToStore = 3e-9;
  const FileFormat format = output_format(path);
  const bool is_text =
      format == FileFormat::kWord2VecText || format == FileFormat::kCsv || format == FileFormat::kTsv;
  return static_cast<double>(numbers) *
         (is_text ? kToFormat / static_cast<double>(worker_count()) + 3 * kToStore : kToStore);
}

Keep kept_by(const fs::path& path) {
  return output_format(path) == FileFormat::kModel ? Keep::kEverything : Keep::kVectorsOnly;
}

void check_save(const fs::path& path, std::span<const fs::path> inputs) {
  check_output(path, inputs);
  if (output_format(path) == FileFormat::kNpy) check_output(ids_beside(path), inputs);
}

void check_ids(const fs::path& path, const StringList& ids) {
  const FileFormat format = output_format(path);
  if (format == FileFormat::kWord2VecText || format == FileFormat::kWord2VecBinary) {
    refuse_ids_with(" \t\n\r\v\f", ids, path,
                    "in word2vec's formats a blank ends an id. Write .csv, .tsv or .amble instead.");
  } else if (format == FileFormat::kNpy) {
    refuse_ids_with("\n\r", ids, path, "its ids are listed one a line. Write .csv or .amble instead.");
  } else if (format == FileFormat::kTsv) {
    refuse_ids_with("\t\r", ids, path, "it would not be read back as one cell. Write .amble instead.");
  } else if (format == FileFormat::kCsv) {
    refuse_ids_with("\r", ids, path, "its line end would not be read back. Write .amble instead.");
  }
}

void check_model(const Model& model, const Control& control) {
  const Matrix& vectors = model.vectors;
  if (!model.graph || vectors.rows() != model.graph->node_count() || vectors.columns() == 0 ||
      vectors.columns() > kMaxDimensions) {
    throw InputError(
        fmt::format("a model needs one vector of 1 to {} numbers for each node", kMaxDimensions));
  }
  validate(*model.graph, control);
  if (const std::size_t index = find_not_finite(vectors.values()); index < vectors.size()) {
    throw Error(fmt::format("the vector of {} holds a value that is not finite, so nothing was written",
                            shown(model.graph->ids[index / vectors.columns()])));
  }
}

std::string to_bytes(const Model& model) {
  check_model(model, {});
  std::string bytes;
  write_model(model, ModelRows::of(model), ByteSink::of(bytes));
  return bytes;
}

}  // namespace amble
