// Splits an edge table by its rows, so that train.tsv holds the links as the user gave them.

#include <fmt/format.h>

#include <array>
#include <limits>

#include "amble/error.h"
#include "amble/files.h"
#include "amble/split.h"
#include "base/reported_loop.h"
#include "base/threads.h"
#include "eval/row_split.h"
#include "io/model/formats.h"
#include "io/stream/text_writer.h"

namespace amble {
namespace {

namespace fs = std::filesystem;

constexpr std::array kFileNames = {"train.tsv", "test.tsv", "test_neg.tsv"};
constexpr std::size_t kUsualRowBytes = 24;

void add_column(Table& table, std::string name, auto cell_of) {
  table.columns.push_back({std::move(name), [cell_of](std::uint64_t row, std::span<Cell> cells) {
                             for (Cell& cell : cells) cell = cell_of(row++);
                           }});
}

/// The rows in the columns that read back as the same links.
Table table_of(const EdgeRows& rows) {
  Table table{"the edge table", rows.sources.size()};
  const auto add_end = [&](std::size_t side, const std::string& name, const Array<NodeIndex>& ends) {
    const std::size_t prefix = rows.sides.empty() ? 0 : rows.sides[side].size() + 1;
    add_column(table, rows.sides.empty() ? name : rows.sides[side],
               [&rows, &ends, prefix](std::size_t row) { return rows.ids[ends[row]].substr(prefix); });
  };
  add_end(0, "source", rows.sources);
  add_end(1, "target", rows.targets);
  if (!rows.weights.empty())
    add_column(table, "weight", [&rows](std::size_t row) { return double{rows.weights[row]}; });
  if (!rows.relations.empty()) {
    add_column(table, "relation", [&rows](std::size_t row) {
      return std::string_view(rows.relation_names[rows.relations[row]]);
    });
  }
  if (!rows.extra.empty()) add_column(table, "time", [&rows](std::size_t row) { return rows.extra[row]; });
  return table;
}

/// The network of the rows, with the types of the node table or else of the graph file. The edges may have
/// come from a pipe, so they cannot be read again.
std::shared_ptr<const Graph> graph_of(const EdgeRows& rows, const Inputs& node_tables,
                                      const ReadOptions& given, const Control& control) {
  ReadOptions options = given;
  options.directed = rows.directed;
  options.bipartite = !rows.sides.empty();
  // The rows already reflect these.
  options.header.reset();
  options.columns = "source=1,target=2";
  options.format.reset();
  options.min_weight.reset();
  // Weights do not bear on the split.
  options.half_life.reset();
  const Control silent = {.threads = control.threads, .cancelled = control.cancelled};
  if (!node_tables.empty() || rows.types.empty())
    return read_graph(table_of(rows), node_tables, options, silent).graph;
  options.node_header.reset();
  options.node_columns.reset();
  Table nodes{"the node table", rows.ids.size()};
  add_column(nodes, "node", [&rows](std::size_t row) { return rows.ids[row]; });
  add_column(nodes, "type", [&rows](std::size_t row) { return rows.types[row]; });
  return read_graph(table_of(rows), nodes, options, silent).graph;
}

void write_table_rows(AtomicFile& file, const Table& table, std::span<const std::size_t> rows,
                      const Control& control) {
  CellWriter cells(file, '\t');
  std::string header;
  for (const Column& column : table.columns) {
    cells.append(header, column.name);
    header += &column == &table.columns.back() ? '\n' : '\t';
  }
  file.write(header);
  write_rows(file, rows.size(), kUsualRowBytes, control, [&](std::size_t index, std::string& text) {
    for (const Column& column : table.columns) {
      Cell cell;
      column.fill(rows[index], {&cell, 1});
      if (const auto* weight = std::get_if<double>(&cell)) {
        append_numbers(text, std::array{static_cast<float>(*weight)}, '\t');
        continue;
      }
      if (&column != &table.columns.front()) text += '\t';
      cells.append(text, std::get<std::string_view>(cell));
    }
    text += '\n';
  });
  cells.note(control);
}

/// With the ids as the model will have them, so that scoring needs no option.
void write_links(AtomicFile& file, const Graph& graph, std::span<const Link> links, bool with_relations,
                 const Control& control) {
  CellWriter cells(file, '\t');
  file.write(with_relations ? "source\ttarget\trelation\n" : "source\ttarget\n");
  write_rows(file, links.size(), kUsualRowBytes, control, [&](std::size_t index, std::string& text) {
    const Link& link = links[index];
    cells.append(text, graph.ids[link.source]);
    text += '\t';
    cells.append(text, graph.ids[link.target]);
    if (with_relations) text += '\t';
    if (link.relation != kNoRelation) cells.append(text, graph.relations[link.relation].name);
    text += '\n';
  });
  cells.note(control);
}

void check_folder(const fs::path& folder, const Inputs& tables) {
  std::vector<fs::path> inputs;
  for (const Input& table : tables) {
    if (const auto* path = std::get_if<fs::path>(&table))
      std::ranges::copy(files_of(*path), std::back_inserter(inputs));
  }
  std::error_code ignored;
  if (!fs::exists(folder, ignored)) return;
  for (const char* name : kFileNames) check_output(folder / name, inputs);
}

}  // namespace

SplitCounts split_to_files(const Inputs& edges, const fs::path& folder, const SplitOptions& options,
                           const ReadOptions& read_options, const Control& control) {
  return split_to_files(edges, Inputs(), folder, options, read_options, control);
}

SplitCounts split_to_files(const Inputs& edges, const Inputs& nodes, const fs::path& folder,
                           const SplitOptions& options, const ReadOptions& read_options,
                           const Control& control) {
  const SplitOptions settings = checked(options);
  const Inputs node_tables =
      nodes.empty() && read_options.nodes ? Inputs(fs::path(*read_options.nodes)) : nodes;
  check_folder(folder, edges);
  check_folder(folder, node_tables);
  const EdgeRows rows = read_edge_rows(edges, read_options, settings.time.value_or(""), control);
  refuse_ids_with("\t", rows.ids, folder / kFileNames[0], "tabs separate its cells. Rename the node.");
  for (const Message& guess : rows.guesses) control.note(guess);
  const std::shared_ptr<const Graph> graph = graph_of(rows, node_tables, read_options, control);
  RowSplit parts;
  with_threads(control, [&] {
    parts = split_rows(*graph, rows, settings, control);
    std::error_code error;
    fs::create_directories(folder, error);
    if (error)
      throw InputError(fmt::format("{}: cannot make the folder: {}", folder.string(), error.message()));
    announce("writing", control);
    AtomicFile train(folder / kFileNames[0]);
    AtomicFile test(folder / kFileNames[1]);
    AtomicFile negatives(folder / kFileNames[2]);
    write_table_rows(train, table_of(rows), parts.train_rows, control);
    write_links(test, *graph, parts.test, !rows.relations.empty(), control);
    write_links(negatives, *graph, parts.negatives, !rows.relations.empty(), control);
    AtomicFile::commit_together({&train, &test, &negatives});
  });
  if (rows.directed)
    control.note("The links are directed: give " + mention("directed", true) +
                 " when training on train.tsv.");
  if (read_options.half_life)
    control.note("The rows keep their weights and times: give " +
                 mention("half_life", *read_options.half_life) + " when training on train.tsv.");
  if (!rows.types.empty())
    control.note("The nodes have types: give the graph file as " + mention("nodes") +
                 " when training on train.tsv.");
  if (!rows.sides.empty())
    control.note("The ends have their own ids: give " + mention("bipartite", true) +
                 " when training on train.tsv.");
  return {parts.train_rows.size(), parts.test.size(), parts.negatives.size()};
}

}  // namespace amble
