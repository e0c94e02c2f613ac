#include "io/graph/node_table.h"

#include <absl/strings/ascii.h>
#include <absl/strings/str_split.h>
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "base/compose.h"
#include "graph/names.h"
#include "io/graph/feature_reader.h"
#include "io/graph/number_ids.h"
#include "io/model/total_rows.h"

namespace amble {
namespace {

struct ParsedNodes {
  StringList ids, types, labels, titles, texts;
  FeatureColumns::Parsed features;
  std::vector<std::uint64_t> places;
};

/// Appends "w12" as often as the cell says.
void append_word(std::string& text, std::size_t word, std::string_view cell) {
  constexpr double kMaxCount = 1000;
  if (cell == "0") return;
  const double count = parse_number(cell).value_or(-1);
  if (!(count >= 0 && count <= kMaxCount) || count != static_cast<int>(count)) {
    throw InputError(compose(
        "{} is no count of a word, from 0 to {}; if these are not word counts, name the columns with {}",
        shown(cell), kMaxCount, mention("node_columns")));
  }
  for (int repeat = 0; repeat < count; ++repeat) text += fmt::format("w{} ", word);
}

/// Which of the sides a row is on: by its id's prefix, its type or the name of the id column.
const std::string& side_of(std::span<const std::string> sides, std::string_view id, std::string_view type,
                           const NodePlan& plan) {
  const auto stem = [](std::string_view name) {
    const std::string plain = plain_name(name);
    return plain.ends_with("_id") ? plain.substr(0, plain.size() - 3) : plain;
  };
  auto side =
      std::ranges::find_if(sides, [&](const std::string& name) { return id.starts_with(name + ":"); });
  if (side == sides.end() && !type.empty()) side = std::ranges::find(sides, stem(type), stem);
  if (side == sides.end()) side = std::ranges::find(sides, stem(plan.id_name), stem);
  if (side == sides.end() && !stem_of(plan.id_name).empty())
    side = std::ranges::find(sides, stem_of(plan.id_name), stem_of);
  if (side != sides.end()) return *side;
  std::vector<std::string> choices;
  for (const std::string& name : sides) choices.push_back(shown(name));
  throw InputError(fmt::format("nothing says whether {} is a {}; write it as {}, or add a type column",
                               shown(id), fmt::join(choices, " or a "),
                               shown(sides[0] + ":" + std::string(id))));
}

/// `side` gives a row's side in a bipartite graph from its id and type, or nothing.
template <class Side, class Commit>
void read_rows(TableSource& table, const NodePlan& plan, const FeatureColumns* features,
               const Control& control, Side side, Commit commit) {
  // The order in which a row's cells are taken below.
  std::vector<std::size_t> columns = {plan.id};
  for (const auto& column : {plan.type, plan.label, plan.title}) {
    if (column) columns.push_back(*column);
  }
  columns.insert(columns.end(), plan.text.begin(), plan.text.end());
  const std::size_t text_end = columns.size();
  columns.insert(columns.end(), plan.features.begin(), plan.features.end());
  const auto parse = [&](const Batch& batch) {
    ParsedNodes parsed{.places = batch.places};
    std::array<NumberText, 3> buffers{};
    std::string text;
    table.for_each_row(batch.places, [&](std::size_t row) {
      check_exact_id(batch.columns[0][row]);
      std::size_t next = 0;
      const std::string_view id = text_of(batch.columns[next++][row], buffers[0]);
      const std::string_view type = plan.type ? text_of(batch.columns[next++][row], buffers[1]) : "";
      check_id(id);
      const std::string its_side = side(id, type);
      const bool bare = !its_side.empty() && !id.starts_with(its_side + ":");
      parsed.ids.push_back(bare ? fmt::format("{}:{}", its_side, id) : id);
      parsed.types.push_back(type.empty() || bare ? std::string_view(its_side) : type);
      if (plan.label) parsed.labels.push_back(text_of(batch.columns[next++][row], buffers[2]));
      parsed.titles.push_back(plan.title ? text_of(batch.columns[next++][row], buffers[2]) : "");
      text.clear();
      for (; next < text_end; ++next) {
        const std::string_view cell = text_of(batch.columns[next][row], buffers[2]);
        if (plan.word_counts) append_word(text, next - 1, cell);
        if (!plan.word_counts && !cell.empty()) text.append(text.empty() ? "" : " ").append(cell);
      }
      parsed.texts.push_back(text);
    });
    if (features != nullptr) parsed.features = features->parse(batch);
    return parsed;
  };
  table.read<ParsedNodes>(columns, control, parse, commit);
}

/// The node of each row, or kNoNode for a row that only sums up the features above it.
std::vector<NodeIndex> add_nodes(const TableSource& table, const ParsedNodes& parsed, bool prefixed,
                                 const FeatureColumns* features, Draft& draft) {
  for (std::size_t row = 0; features != nullptr && row < parsed.ids.size(); ++row) {
    const std::string_view id = parsed.ids[row].substr(prefixed ? parsed.ids[row].find(':') + 1 : 0);
    if (!is_total_label(id) || !features->holds_sums(parsed.features, row)) continue;
    draft.report.guesses.emplace_back(
        fmt::format("the row {} of {} holds totals, and is left out", shown(id), table.name()));
    std::vector<NodeIndex> nodes;
    for (std::size_t other = 0; other < parsed.ids.size(); ++other)
      nodes.push_back(other == row ? kNoNode : draft.ids.add(parsed.ids[other]));
    return nodes;
  }
  return draft.ids.add_all(parsed.ids);
}

/// The labels of one cell, which commas part.
std::vector<std::string> labels_in(std::string_view cell) {
  std::vector<std::string> labels;
  for (const absl::string_view part : absl::StrSplit(absl::string_view(cell.data(), cell.size()), ',')) {
    const absl::string_view label = absl::StripAsciiWhitespace(part);
    if (!label.empty()) labels.push_back(composed({label.data(), label.size()}));
  }
  return labels;
}

}  // namespace

AddedNodes read_node_table(TableSource& table, std::span<const std::string> sides, Draft& draft,
                           const Control& control, FeatureReader* features) {
  const NodePlan plan =
      plan_nodes(table, NodeUse::kNetwork, draft.report, features != nullptr ? &features->choice() : nullptr);
  FeatureColumns* columns = features != nullptr ? features->columns_for(table, plan) : nullptr;
  std::vector<NodeIndex> nodes = read_node_rows(table, plan, sides, columns, draft, control);
  const AddedNodes added{plan.id, nodes.empty() ? kNoNode : nodes[0]};
  if (features != nullptr && features->has_sources())
    features->add_node_table(table.name(), std::move(nodes));
  return added;
}

std::vector<NodeIndex> read_node_rows(TableSource& table, const NodePlan& plan,
                                      std::span<const std::string> sides, FeatureColumns* features,
                                      Draft& draft, const Control& control) {
  std::vector<NodeIndex> all;
  const auto side = [&](std::string_view id, std::string_view type) {
    const bool has_own_prefix =
        !type.empty() && id.starts_with(type) && id.substr(type.size()).starts_with(':');
    return sides.empty() || has_own_prefix ? std::string() : side_of(sides, id, type, plan);
  };
  read_rows(table, plan, features, control, side, [&](const ParsedNodes& parsed) {
    const std::vector<NodeIndex> nodes = add_nodes(table, parsed, !sides.empty(), features, draft);
    std::ranges::remove_copy(nodes, std::back_inserter(all), kNoNode);
    if (features != nullptr) features->commit(parsed.features, parsed.places, nodes);
    table.for_each_row(parsed.places, [&](std::size_t row) {
      if (nodes[row] == kNoNode) return;
      draft.set_type(nodes[row], parsed.types[row]);
      draft.add_text(nodes[row], parsed.texts[row]);
      draft.add_title(nodes[row], parsed.titles[row]);
    });
  });
  return all;
}

void LabelReader::read(TableSource& table, const Control& control) {
  constexpr std::size_t kFewestNames = 4;
  // Names are given to most nodes, and examples to one in this many at most.
  constexpr std::size_t kNodesPerExample = 5;
  ReadReport report;
  FeatureChoice features({}, &graph_);
  const NodePlan plan = plan_nodes(table, NodeUse::kLabels, report, &features);
  const auto side = [&](std::string_view id, std::string_view type) {
    if (!bipartite_ || id.find(':') != std::string_view::npos) return std::string();
    return type.empty() ? plan.id_name : absl::AsciiStrToLower(std::string(type));
  };
  StringList ids;
  StringList cells;
  read_rows(table, plan, nullptr, control, side, [&](const ParsedNodes& parsed) {
    for (std::size_t row = 0; row < parsed.labels.size(); ++row) {
      if (labels_in(parsed.labels[row]).empty()) continue;
      ids.push_back(parsed.ids[row]);
      cells.push_back(parsed.labels[row]);
    }
  });
  IdIndex distinct;
  std::size_t uses = 0;
  std::size_t uses_of_first = 0;
  for (std::size_t row = 0; row < cells.size(); ++row) {
    for (const std::string& label : labels_in(cells[row])) {
      ++uses;
      uses_of_first += distinct.add(label) == 0 ? 1 : 0;
    }
  }
  const bool are_examples =
      use_ == LabelUse::kExamples && kNodesPerExample * ids.size() <= graph_.node_count();
  const bool are_names =
      !plan.label_given && !are_examples && ids.size() >= kFewestNames && distinct.size() == uses;
  if (ids.empty() || are_names) {
    problem_ = std::make_exception_ptr(table.error(
        compose("{}; name the column of labels with {}",
                are_names ? "the labels are all different, so they are names" : "no node has a label",
                mention("node_columns", "label=NAME"))));
    return;
  }
  if (table.layout().header_in_doubt && uses_of_first == 1) throw header_in_doubt(table);
  labels_.guesses.insert(labels_.guesses.end(), report.guesses.begin(), report.guesses.end());
  for (std::size_t row = 0; row < ids.size(); ++row) add(ids[row], cells[row]);
}

void LabelReader::add(std::string_view id, std::string_view cell) {
  const NodeIndex node = ids_.add(id);
  labels_.of_node.resize(ids_.size());
  std::vector<std::uint32_t>& own = labels_.of_node[node];
  for (const std::string& name : labels_in(cell)) {
    const std::uint32_t label = names_.add(name);
    if (std::ranges::find(own, label) == own.end()) own.push_back(label);
  }
}

Labels LabelReader::finish() && {
  if (ids_.size() == 0 && problem_) std::rethrow_exception(problem_);
  if (ids_.size() == 0) throw InputError("there is no node table to read labels from");
  labels_.ids = ids_.release();
  labels_.names = names_.to_vector();
  return std::move(labels_);
}

}  // namespace amble
