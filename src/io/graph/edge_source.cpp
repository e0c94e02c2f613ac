#include "io/graph/edge_source.h"

#include <algorithm>

#include "base/compose.h"
#include "io/graph/edge_checks.h"
#include "io/graph/id_checks.h"
#include "io/graph/node_table.h"
#include "io/graph/roles.h"

namespace amble {
namespace {

bool has_node(const Graph& graph, std::string_view id) {
  for (NodeIndex node = 0; node < graph.node_count(); ++node) {
    if (graph.ids[node] == id) return true;
  }
  return false;
}

}  // namespace

EdgeSource::EdgeSource(const Input& input, EdgeContext& context)
    : context_(context),
      options_(context.options),
      input_(input, options_, TableKind::kEdges, context.control) {
  input_.blaming_damage([&] { plan_input(); });
}

void EdgeSource::plan_input() {
  const Format format = input_.format();
  if (format == Format::kMatrixMarket) {
    refuse_column_options("a matrix");
    plan_.sides = sparse_.emplace(input_.rows(), options_).sides();
    plan_.directed = !sparse_->symmetric() && plan_.sides.empty();
    return context_.sides.add(plan_.sides);
  }
  if (format == Format::kGraphml) {
    graphml_nodes_ = input_.table(TableKind::kNodes, context_.graphml_has_node_columns);
    const std::size_t ids = Roles(*graphml_nodes_).find(Role::kNode).value_or(0);
    if (ids != 0) input_.graphml().use_as_ids(ids);
  }
  table_ = input_.table(TableKind::kEdges);
  if (format == Format::kAdjacencyList || format == Format::kSif || format == Format::kNTriples)
    return plan_lines();
  const Layout& layout = table_->layout();
  if (layout.sample.empty() && layout.names.size() < 2) {
    // Reports the row that could not be sampled, if there is one.
    if (Row row; input_.is_text_table()) input_.rows().next(row);
    table_.reset();
    return;
  }
  std::vector<Message>& guesses = context_.draft.report.guesses;
  guesses.insert(guesses.end(), layout.guesses.begin(), layout.guesses.end());
  if (format == Format::kTable || format == Format::kDenseMatrix)
    dense_ = find_dense_matrix(*table_, options_);
  if (!dense_) return plan_table();
  if (options_.columns || options_.half_life || !context_.extra_column.empty())
    refuse_column_options("a matrix");
  guesses.emplace_back(
      fmt::format("{} is an {} matrix", name(), dense_->adjacency ? "adjacency" : "incidence"));
  plan_.sides = dense_->sides;
  context_.sides.add(plan_.sides);
}

void EdgeSource::refuse_column_options(std::string_view format) const {
  if (options_.half_life)
    throw InputError(compose("{}: {} has no times; leave out {}", name(), format, mention("half_life")));
  if (context_.extra_column.empty() && !options_.columns && options_.header != true) return;
  throw InputError(compose("{}: {} has no columns to name; leave out the options that name them, or give {}",
                           name(), format, mention("format", "table")));
}

void EdgeSource::plan_lines() {
  const Format format = input_.format();
  const std::string columns = options_.columns.value_or("");
  // Triples may be said to be what they are.
  if (format == Format::kAdjacencyList || !columns.starts_with("source,relation,target") ||
      options_.half_life || !context_.extra_column.empty()) {
    refuse_column_options(format == Format::kAdjacencyList ? "an adjacency list"
                          : format == Format::kSif         ? "SIF"
                                                           : "N-Triples");
  }
  if (format != Format::kAdjacencyList) plan_.relation = 2;
  if (format == Format::kNTriples)
    context_.draft.report.guesses.emplace_back("the literals of N-Triples are left out");
  plan_.lists_nodes = true;
  choose_sides();
}

void EdgeSource::plan_table() {
  ReadReport& report = context_.draft.report;
  plan_ = plan_edges(*table_, options_, context_.extra_column, report);
  if (input_.format() == Format::kCites && !options_.columns) {
    std::swap(plan_.source, plan_.target);
    report.guesses.emplace_back("as in every .cites file, the second paper cites the first");
  }
  if (graphml_nodes_) {
    const std::optional<bool> directed = input_.graphml().directed();
    if (!directed && !options_.directed) throw table_->error(mixed_directions());
    plan_.directed |= directed == true;
  }
  if (!context_.whole_network) plan_.key_problems = {};
  if (context_.known != nullptr) plan_.may_be_ratings = false;
  choose_sides();
  if (context_.known != nullptr && input_.is_text_table()) settle_first_row();
}

void EdgeSource::choose_sides() {
  Sides& sides = context_.sides;
  std::vector<Message>& guesses = context_.draft.report.guesses;
  const bool change = context_.known != nullptr;
  const bool as_in_model = change && !sides.names().empty();
  const std::vector<SampleRow>& sample = table_->layout().sample;
  // The ends of a change get the model's prefixes, unless they come with them.
  const bool prefixed =
      as_in_model && !sample.empty() &&
      (sides.is_prefixed(sample[0].cell(plan_.source)) || sides.is_prefixed(sample[0].cell(plan_.target)));
  if (prefixed || !options_.bipartite.value_or(change ? as_in_model : plan_.bipartite)) return;
  plan_.sides = naming(name(), [&] { return sides.of_table(plan_.end_names); });
  if (as_in_model) {
    guesses.emplace_back(fmt::format("the ends in {} have the types {}", name(), listed(plan_.sides)));
  } else if (!options_.bipartite) {
    guesses.emplace_back("the file says that it is bipartite");
  }
}

/// The ids of the model settle whether the first line of a short file is a link.
void EdgeSource::settle_first_row() {
  const Layout& layout = table_->layout();
  if (options_.header || layout.sample.empty() || !layout.names.empty()) return;
  const SampleRow& first = layout.sample.front();
  // On a day without new links a file may hold its header alone.
  const bool alone = layout.sample.size() == 1 && std::ranges::none_of(first.cells, is_numeric);
  if (!layout.header_in_doubt && !alone) return;
  const auto is_known = [&](std::size_t column, std::size_t side) {
    return has_node(*context_.known,
                    (plan_.sides.empty() ? "" : plan_.sides[side] + ":") + std::string(first.cell(column)));
  };
  plan_.starts_with_link = is_known(plan_.source, 0) || is_known(plan_.target, 1);
  if (alone && !plan_.starts_with_link) throw header_in_doubt(*table_);
}

std::optional<EdgeShare> EdgeSource::read_share(ByteStretch stretch) const {
  if (!table_ || dense_ || !input_.is_text_table()) return std::nullopt;
  try {
    OpenedInput input(input_.input(), options_, TableKind::kEdges, context_.control);
    const std::unique_ptr<TableSource> table = input.table(TableKind::kEdges);
    input.keep_only(stretch);
    EdgeShare share{.draft = {.rules = context_.draft.rules}};
    share.added = read_edge_table(*table, plan_, options_, share.draft, share.extra, context_.control);
    return share;
  } catch (const InputError&) {
    return std::nullopt;
  }
}

bool EdgeSource::read(std::optional<EdgeShare> share) {
  input_.blaming_damage([&] {
    if (sparse_) {
      sparse_->read(context_.draft, context_.control);
    } else if (dense_) {
      plan_.directed = read_dense_matrix(*table_, *dense_, options_, context_.draft, context_.control);
    } else if (table_) {
      read_table(std::move(share));
    }
  });
  return plan_.directed;
}

void EdgeSource::read_table(std::optional<EdgeShare> share) {
  Draft& draft = context_.draft;
  if (graphml_nodes_ && plan_.sides.empty() && !graphml_nodes_->layout().sample.empty()) {
    read_node_table(*graphml_nodes_, {}, draft, context_.control,
                    context_.graphml_has_node_columns ? context_.features : nullptr);
  }
  StringList times;
  StringList& extra = context_.recency ? times : context_.extra;
  const std::optional<AddedLinks> joined =
      context_.ranks != nullptr ? join_shares(std::move(share), draft, extra, *context_.ranks) : std::nullopt;
  const AddedLinks added =
      joined ? *joined : read_edge_table(*table_, plan_, options_, draft, extra, context_.control);
  check_edge_table(*table_, plan_, added, draft);
  if (context_.recency) naming(name(), [&] { context_.recency->add(times, plan_.time_name); });
  for (std::size_t row = 0; context_.keeps_times && row < times.size(); ++row)
    context_.extra.push_back(times[row]);
  // Only a text table has to write a missing value as a word.
  if (context_.has_all_ids && input_.is_text_table())
    naming(name(), [&] { refuse_missing_ids(draft, added.first_node, plan_.sides); });
  const bool one_thing = context_.whole_network && name_same_thing(plan_.end_names[0], plan_.end_names[1]);
  if (options_.bipartite || !plan_.sides.empty() || context_.known != nullptr || one_thing) return;
  naming(name(), [&] {
    context_.shared_ids.add(plan_.end_names, std::span(draft.links).subspan(added.first_block), draft.ids);
  });
}

}  // namespace amble
