// Threads look their ids up in the index as it stands, without a lock. The few that are new are then added
// in the table's order, so nodes are numbered by first appearance on any number of threads.
#include "io/graph/edge_table.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/compose.h"
#include "base/memory.h"
#include "base/threads.h"
#include "io/graph/number_ids.h"
#include "io/graph/weights.h"

namespace amble {
namespace {

constexpr std::size_t kBlocksBetweenMemoryChecks = 2048;

struct ParsedLinks {
  /// An end is kNoNode until its id is added, and a relation an index into relation_names.
  LinkBlock block;
  StringList new_ids;
  /// For each new id, its position in block.ends.
  std::vector<std::uint32_t> new_ends;
  IdIndex relation_names;
  StringList extra;
  NumberRange weights;
};

/// One thread's ids as text, source and target in turn.
struct IdTexts {
  std::vector<std::string_view> ids;
  std::vector<NumberText> numbers;
  std::vector<std::int64_t> wholes;
  StringList prefixed;

  void make_room(std::size_t count) {
    ids.resize(count);
    numbers.resize(std::max(numbers.size(), count));
  }
};

class EdgeReader {
 public:
  EdgeReader(TableSource& table, const EdgePlan& plan, const ReadOptions& options, Draft& draft,
             StringList& extra)
      : table_(table), plan_(plan), draft_(draft), extra_(extra), scratch_(worker_count()) {
    if (plan.weight) weights_.emplace(table.layout(), *plan.weight, options.decimal);
    if (weights_ && weights_->has_decimal_comma() && !options.decimal) {
      draft.report.guesses.emplace_back("the weights have decimal commas");
    }
  }

  AddedLinks read(const Control& control) {
    added_ = {draft_.links.size(), static_cast<NodeIndex>(draft_.ids.size())};
    std::vector<std::size_t> columns = {plan_.source, plan_.target};
    for (const auto& column : {plan_.weight, plan_.relation, plan_.label, plan_.extra}) {
      if (column) columns.push_back(*column);
    }
    if (plan_.constant) columns.push_back(plan_.constant->column);
    table_.read<ParsedLinks>(
        columns, control, [&](const Batch& batch) { return parse(batch); },
        [&](ParsedLinks& parsed) { commit(parsed); });
    return added_;
  }

 private:
  ParsedLinks parse(const Batch& batch) {
    ParsedLinks parsed;
    LinkBlock& block = parsed.block;
    block.ends.resize(2 * batch.size());
    const std::span<const std::string_view> ids = look_up(batch, scratch_[worker_index()], block.ends);
    if (plan_.weight || plan_.label) block.weights.resize(batch.size(), 1);
    if (plan_.relation) block.relations.resize(batch.size());
    NumberText buffer;
    table_.for_each_row(batch.places, [&](std::size_t row) {
      for (std::size_t end = 2 * row; end < 2 * row + 2; ++end) {
        if (block.ends[end] != kNoNode || (plan_.lists_nodes && end % 2 == 1 && ids[end].empty())) continue;
        check_id(ids[end]);
        check_exact_id(batch.columns[end % 2][row]);
        parsed.new_ids.push_back(ids[end]);
        parsed.new_ends.push_back(static_cast<std::uint32_t>(end));
      }
      auto column = batch.columns.begin() + 2;
      if (plan_.weight) {
        const double weight = weights_->parse((*column++)[row]);
        if (plan_.weight_in_doubt) parsed.weights.add(weight);
        block.weights[row] = checked_weight(weight, draft_.rules);
      }
      if (plan_.relation)
        block.relations[row] = add_relation(parsed.relation_names, text_of((*column++)[row], buffer));
      if (plan_.label && !is_link(text_of((*column++)[row], buffer))) block.weights[row] = 0;
      if (plan_.extra) parsed.extra.push_back(text_of((*column++)[row], buffer));
      if (plan_.constant) {
        const std::string_view value = text_of((*column)[row], buffer);
        if (!value.empty() && value != plan_.constant->value) throw InputError(plan_.constant->problem);
      }
    });
    return parsed;
  }

  static bool is_link(std::string_view label) {
    if (const std::optional<bool> yes = parse_yes_or_no(label)) return *yes;
    throw InputError(compose("the label {} is not 0 or 1, as those above are; say what the column is with {}",
                             shown(label), mention("columns")));
  }

  /// Writes the nodes that are known, and returns the ids, of which at least the others' are there.
  std::span<const std::string_view> look_up(const Batch& batch, IdTexts& texts,
                                            std::span<NodeIndex> ends) const {
    if (ends.empty()) return {};
    const auto has_numbers = [&](std::size_t column) {
      return std::holds_alternative<std::int64_t>(batch.columns[column][0]);
    };
    if (!plan_.sides.empty() || !draft_.ids.is_numbered() || !has_numbers(0) || !has_numbers(1)) {
      draft_.ids.find_all(ids_of(batch, texts), ends);
      return texts.ids;
    }
    texts.make_room(ends.size());
    texts.wholes.resize(ends.size());
    for (std::size_t side = 0; side < 2; ++side) {
      std::int64_t* wholes = texts.wholes.data();
      for (std::size_t end = side; const Cell& cell : batch.columns[side]) {
        const auto* number = std::get_if<std::int64_t>(&cell);
        wholes[end] = number != nullptr ? *number : -1;
        end += 2;
      }
    }
    draft_.ids.find_numbered(texts.wholes, ends);
    for (std::size_t end = 0; end < ends.size(); ++end) {
      if (ends[end] == kNoNode) texts.ids[end] = text_of(batch.columns[end % 2][end / 2], texts.numbers[end]);
    }
    return texts.ids;
  }

  std::span<const std::string_view> ids_of(const Batch& batch, IdTexts& texts) const {
    texts.make_room(2 * batch.size());
    for (std::size_t side = 0; side < 2; ++side) {
      std::string_view* ids = texts.ids.data();
      NumberText* numbers = texts.numbers.data();
      for (std::size_t end = side; const Cell& cell : batch.columns[side]) {
        ids[end] = text_of(cell, numbers[end]);
        end += 2;
      }
    }
    if (plan_.sides.empty()) return texts.ids;
    texts.prefixed.bytes.clear();
    texts.prefixed.offsets.resize(1);
    std::string id;
    for (std::size_t end = 0; end < texts.ids.size(); ++end) {
      id.clear();
      if (!texts.ids[end].empty()) id.append(plan_.sides[end % 2]).append(":").append(texts.ids[end]);
      texts.prefixed.push_back(id);
    }
    for (std::size_t end = 0; end < texts.ids.size(); ++end) texts.ids[end] = texts.prefixed[end];
    return texts.ids;
  }

  void commit(ParsedLinks& parsed) {
    LinkBlock& block = parsed.block;
    if (block.size() == 0) return;
    const std::vector<NodeIndex> nodes = draft_.ids.add_all(parsed.new_ids);
    for (std::size_t index = 0; index < nodes.size(); ++index) {
      const std::size_t end = parsed.new_ends[index];
      block.ends[end] = nodes[index];
      if (!plan_.sides.empty()) draft_.set_type(nodes[index], plan_.sides[end % 2]);
    }
    std::vector<RelationIndex> renumbered(parsed.relation_names.size());
    for (std::size_t index = 0; index < renumbered.size(); ++index) {
      renumbered[index] = add_relation(draft_.relation_names, parsed.relation_names.ids()[index]);
    }
    for (RelationIndex& relation : block.relations) {
      if (relation != kNoRelation) relation = renumbered[relation];
    }
    for (std::size_t row = 0; row < parsed.extra.size(); ++row) extra_.push_back(parsed.extra[row]);
    if (plan_.lists_nodes && std::ranges::find(block.ends, kNoNode) != block.ends.end()) {
      block.keep_if([&](std::size_t row) { return block.target(row) != kNoNode; });
    }
    if (block.size() == 0) return;
    added_.weights.add(parsed.weights);
    added_.rows += block.size();
    draft_.links.push_back(std::move(block));
    // What is read must be sorted too, so a graph that cannot fit is refused before the rest is read.
    if (draft_.links.size() % kBlocksBetweenMemoryChecks == 0) {
      require_memory(added_.rows * (draft_.rules.directed ? 5 : 10),
                     fmt::format("the first {} links", added_.rows));
    }
  }

  TableSource& table_;
  const EdgePlan& plan_;
  Draft& draft_;
  StringList& extra_;
  std::vector<IdTexts> scratch_;
  std::optional<WeightParser> weights_;
  AddedLinks added_;
};

}  // namespace

AddedLinks read_edge_table(TableSource& table, const EdgePlan& plan, const ReadOptions& options, Draft& draft,
                           StringList& extra, const Control& control) {
  return EdgeReader(table, plan, options, draft, extra).read(control);
}

}  // namespace amble
