#include "model/result_table.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "amble/error.h"
#include "amble/files.h"
#include "base/reported_loop.h"
#include "base/threads.h"
#include "io/model/formats.h"

namespace amble {

char result_delimiter(const std::filesystem::path& path) {
  if (is_stream(path)) return '\t';
  const auto format = path.extension() == ".parquet" ? std::nullopt : file_format_of(path);
  if (format == FileFormat::kCsv) return ',';
  if (format == FileFormat::kTsv) return '\t';
  throw InputError(fmt::format("{}: these results are a table. Name it .csv or .tsv.", path.string()));
}

ResultFile::ResultFile(const std::filesystem::path& path, std::span<const std::string_view> header)
    // Printed results reach a terminal through a pager or `head` as well.
    : delimiter_(result_delimiter(path)), file_(path), cells_(file_, delimiter_, path == "-") {
  file_.write(fmt::format("{}\n", fmt::join(header, std::string(1, delimiter_))));
}

void ResultFile::append(std::size_t items, std::size_t rows_each, const Control& control,
                        absl::FunctionRef<void(std::size_t, ResultRows&)> format) {
  constexpr std::size_t kUsualRowBytes = 32;
  with_threads(control, [&] {
    write_rows(file_, items, rows_each * kUsualRowBytes, control, [&](std::size_t item, std::string& text) {
      ResultRows rows(cells_, delimiter_, text);
      format(item, rows);
    });
  });
}

void ResultFile::commit(const Control& control) {
  file_.commit();
  cells_.note(control);
}

void save_results(const std::filesystem::path& path, std::span<const std::string_view> header,
                  std::size_t items, std::size_t rows_each, const Control& control,
                  absl::FunctionRef<void(std::size_t, ResultRows&)> format) {
  announce("writing", control);
  ResultFile file(path, header);
  file.append(items, rows_each, control, format);
  file.commit(control);
}

}  // namespace amble
