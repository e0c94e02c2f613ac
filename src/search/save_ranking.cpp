#include <fmt/format.h>

#include <array>

#include "amble/error.h"
#include "amble/files.h"
#include "amble/search.h"
#include "base/threads.h"
#include "io/model/formats.h"
#include "io/stream/text_writer.h"

namespace amble {
namespace {

namespace fs = std::filesystem;

char delimiter_of(const fs::path& path) {
  if (is_stream(path)) return '\t';
  const auto format = path.extension() == ".parquet" ? std::nullopt : file_format_of(path);
  if (format == FileFormat::kCsv) return ',';
  if (format == FileFormat::kTsv) return '\t';
  throw InputError(fmt::format("{}: these results are a table. Name it .csv or .tsv.", path.string()));
}

/// One row, after the asking node.
struct Answer {
  NodeIndex node;
  float score;
  /// For the last column, if there is one.
  const std::string* kind;
};

template <class Item, class ToAnswer>
void write(const Graph& graph, std::span<const NodeIndex> nodes, std::span<const std::vector<Item>> found,
           std::span<const char* const> header, const fs::path& path, const Control& control,
           ToAnswer answer_of) {
  constexpr std::size_t kUsualRowBytes = 32;
  if (nodes.size() != found.size()) throw InputError("a ranking needs one list for each node");
  const char delimiter = delimiter_of(path);
  AtomicFile file(path);
  // Printed results reach a terminal through a pager or `head` as well.
  CellWriter cells(file, delimiter, path == "-");
  file.write(fmt::format("{}\n", fmt::join(header, std::string(1, delimiter))));
  const auto format = [&](std::size_t query, std::string& text) {
    for (const Item& item : found[query]) {
      const Answer answer = answer_of(item);
      cells.append(text, graph.ids[nodes[query]]);
      cells.append(text += delimiter, graph.ids[answer.node]);
      append_numbers(text, {&answer.score, 1}, delimiter);
      if (answer.kind != nullptr) cells.append(text += delimiter, *answer.kind);
      text += '\n';
    }
  };
  const std::size_t rows_each = found.empty() ? 1 : std::max<std::size_t>(found[0].size(), 10);
  with_threads(control, [&] { write_rows(file, nodes.size(), rows_each * kUsualRowBytes, control, format); });
  file.commit();
  cells.note(control);
}

}  // namespace

void check_save_ranking(const fs::path& path, std::span<const fs::path> inputs) {
  check_output(path, inputs);
  delimiter_of(path);
}

void save_ranking(const Graph& graph, std::span<const NodeIndex> nodes,
                  std::span<const std::vector<Neighbour>> found, const fs::path& path,
                  const Control& control) {
  constexpr std::array kHeader = {"node", "neighbour", "score", "type"};
  const bool typed = !graph.type_names.empty();
  write(graph, nodes, found, {kHeader.data(), typed ? 4U : 3U}, path, control, [&](const Neighbour& near) {
    return Answer{near.node, near.score, typed ? &graph.type_names[graph.type(near.node)] : nullptr};
  });
}

void save_ranking(const Graph& graph, std::span<const NodeIndex> nodes,
                  std::span<const std::vector<LikelyLink>> found, const fs::path& path,
                  const Control& control) {
  constexpr std::array kHeader = {"source", "target", "score", "relation"};
  const bool named = !graph.relations.empty();
  write(graph, nodes, found, {kHeader.data(), named ? 4U : 3U}, path, control, [&](const LikelyLink& link) {
    return Answer{link.target, link.score, named ? &graph.relations[link.relation].name : nullptr};
  });
}

}  // namespace amble
