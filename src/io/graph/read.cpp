#include "amble/read.h"

#include <absl/strings/ascii.h>
#include <fmt/format.h>

#include <algorithm>
#include <numeric>

#include "amble/model_labels.h"
#include "amble/queries.h"
#include "amble/update.h"
#include "base/compose.h"
#include "base/reported_loop.h"
#include "base/shown.h"
#include "base/threads.h"
#include "graph/text_features.h"
#include "io/graph/edge_source.h"
#include "io/graph/feature_reader.h"
#include "io/graph/id_checks.h"
#include "io/graph/node_table.h"

namespace amble {
namespace {

/// A network as its inputs give it, before anything is merged.
struct Reading {
  Draft draft;
  /// The types of the ends, for each edge input.
  std::vector<std::vector<std::string>> sides;
  StringList extra;
};

/// The same for "7", "007" and "7.0", and for "Ann" and "ann".
std::string loosely(std::string_view id) {
  const std::optional<double> number = parse_number(id);
  return number ? fmt::to_string(*number) : absl::AsciiStrToLower(std::string(id));
}

/// Keeps the first of each, as several inputs give the same guesses and columns.
template <class Text>
void drop_repeats(std::vector<Text>& texts) {
  IdIndex seen;
  std::erase_if(texts, [&](const Text& text) {
    const std::size_t before = seen.size();
    return seen.add(text) < before;
  });
}

bool is_same_file(const Input& one, const Input& other) {
  const auto* first = std::get_if<std::filesystem::path>(&one);
  const auto* second = std::get_if<std::filesystem::path>(&other);
  return first != nullptr && second != nullptr && *first == *second;
}

bool can_reopen(const Input& input) {
  const auto* path = std::get_if<std::filesystem::path>(&input);
  std::error_code ignored;
  return path != nullptr && *path != "-" && std::filesystem::is_regular_file(*path, ignored);
}

class NetworkReader {
 public:
  /// With `known`, the inputs are a change to that graph.
  NetworkReader(const Inputs& edges, const Inputs& nodes, const ReadOptions& options, const Control& control,
                const Graph* known = nullptr)
      : edges_(edges),
        nodes_(nodes),
        options_(options),
        context_{.options = options,
                 .control = control,
                 .known = known,
                 .sides = known != nullptr ? Sides(*known) : Sides(edges.size() > 1)},
        draft_(context_.draft) {
    draft_.rules = {options.directed.value_or(false), options.symmetric.value_or(std::vector<std::string>()),
                    options.min_weight};
    if (options.half_life) context_.recency.emplace(*options.half_life);
    context_.graphml_has_node_columns = nodes.empty() || (!edges.empty() && is_same_file(edges[0], nodes[0]));
  }

  void share_with(Collective* ranks) {
    stretches_ = stretches_of(edges_, options_, ranks, context_.control);
    if (!stretches_.empty()) context_.ranks = ranks;
  }

  Reading read(bool whole_network, std::optional<FeatureInputs> features,
               std::string_view extra_column = {}) && {
    announce("reading", context_.control);
    const std::string text_model = features ? take_text_model(*features) : "";
    if (features)
      context_.features =
          &features_.emplace(std::move(*features), options_, context_.known, draft_, context_.control);
    context_.whole_network = whole_network && edges_.size() == 1;
    context_.extra_column = extra_column;
    context_.has_all_ids = whole_network;
    context_.keeps_times = !whole_network;
    // The node tables come first, and need the types that the edge tables' headers name.
    plan_edge_inputs();
    for (const Input& nodes : nodes_) read_nodes(nodes);
    listed_nodes_ = draft_.ids.size();
    read_edge_inputs();
    if (draft_.links.empty() && context_.known == nullptr) {
      throw InputError(
          fmt::format("{}: there are no edges in it; give a file with one link a row", listed(names_)));
    }
    if (context_.recency && whole_network) weigh_by_recency(*context_.recency);
    if (!nodes_.empty()) draft_.report.missing_nodes = draft_.ids.size() - listed_nodes_;
    for (const auto& [node, error] : header_doubts_) {
      if (!is_linked(node)) std::rethrow_exception(error);
    }
    if (listed_nodes_ > 0 && context_.known == nullptr) refuse_other_spelling();
    naming(listed(names_), [&] { refuse_float_ids(draft_.ids); });
    if (features_) features_->read_sources(sides_of_bare_ids());
    add_text_features(text_model);
    drop_repeats(draft_.report.guesses);
    drop_repeats(draft_.report.unused_columns);
    return {std::move(draft_), std::move(sides_), std::move(context_.extra)};
  }

 private:
  void plan_edge_inputs() {
    // A process may have only so many files open.
    constexpr std::size_t kMaxOpen = 64;
    for (const Input& input : edges_) {
      auto& source = sources_.emplace_back(std::make_unique<EdgeSource>(input, context_));
      names_.push_back(source->name());
      sides_.push_back(source->plan().sides);
      draft_.rules.directed |= source->plan().directed && !options_.directed;
      draft_.report.id_columns.push_back(source->plan().source);
      draft_.report.id_columns.push_back(source->plan().target);
      // Before any is joined, so that ranks whose stretches lie in different inputs do not wait for each
      // other.
      shares_.push_back(stretches_.empty() ? std::nullopt : source->read_share(stretches_[shares_.size()]));
      if (sources_.size() > kMaxOpen && can_reopen(input)) source.reset();
    }
  }

  /// A change whose links come with their prefixes has them in its other tables too.
  std::span<const std::string> sides_of_bare_ids() const {
    const bool bare =
        edges_.empty() || std::ranges::any_of(sides_, [](const auto& sides) { return !sides.empty(); });
    return bare ? context_.sides.names() : std::span<const std::string>();
  }

  void read_nodes(const Input& nodes) {
    OpenedInput input(nodes, options_, TableKind::kNodes, context_.control);
    input.blaming_damage([&] {
      const auto table = input.table(TableKind::kNodes);
      const AddedNodes added =
          read_node_table(*table, sides_of_bare_ids(), draft_, context_.control, context_.features);
      draft_.report.id_columns.push_back(added.id_column);
      node_layouts_.emplace_back(table->name(), table->layout());
      if (table->layout().header_in_doubt)
        header_doubts_.emplace_back(added.first, std::make_exception_ptr(header_in_doubt(*table)));
    });
  }

  void read_edge_inputs() {
    // The first input with links that is undirected, and the first that is directed.
    std::array<std::optional<std::size_t>, 2> first;
    for (std::size_t index = 0; index < edges_.size(); ++index) {
      auto source = sources_[index] ? std::move(sources_[index])
                                    : std::make_unique<EdgeSource>(edges_[index], context_);
      const std::size_t blocks = draft_.links.size();
      auto& kind = first.at(source->read(std::move(shares_[index])) ? 1 : 0);
      if (!kind && draft_.links.size() > blocks) kind = index;
    }
    if (options_.directed) return;
    if (first[0] && first[1]) {
      throw InputError(compose("{} and {}: {}", names_[*first[0]], names_[*first[1]], mixed_directions()));
    }
    draft_.rules.directed = first[1].has_value();
    if (!first[1]) return;
    draft_.report.guesses.emplace_back(
        compose("the file says that links are directed; {} overrides it", mention("directed", false)));
  }

  void weigh_by_recency(const Recency& recency) {
    std::vector<std::size_t> first_rows = {0};
    for (const LinkBlock& block : draft_.links) first_rows.push_back(first_rows.back() + block.size());
    parallel_for(draft_.links.size(), [&](std::size_t index) {
      LinkBlock& block = draft_.links[index];
      block.weights.resize(block.size(), 1);
      for (std::size_t row = first_rows[index]; float& weight : block.weights)
        weight = recency.weigh(row++, weight);
    });
    draft_.report.guesses.push_back(recency.describe());
  }

  /// New texts are encoded as the known ones were, and a change without any needs no encoder.
  void add_text_features(std::string model) {
    if (context_.known != nullptr) {
      if (draft_.texts.empty()) return;
      const Features* known = find_text_features(*context_.known);
      if (model.empty() && known != nullptr) model = known->text_model;
    }
    if (model.empty()) return;
    const auto count = static_cast<NodeIndex>(draft_.ids.size());
    Features rows = text_features(model, draft_.texts, draft_.text_nodes, count, context_.control);
    std::vector<NodeIndex> nodes(count);
    std::iota(nodes.begin(), nodes.end(), 0);
    draft_.features.push_back({model, std::move(rows), std::move(nodes)});
  }

  bool is_linked(NodeIndex node) const {
    return std::ranges::any_of(draft_.links, [&](const LinkBlock& block) {
      return std::ranges::find(block.ends, node) != block.ends.end();
    });
  }

  /// A node table that shares no id with the links may list other nodes, or spell the same ones otherwise.
  void refuse_other_spelling() const {
    for (const LinkBlock& block : draft_.links) {
      if (std::ranges::any_of(block.ends, [&](NodeIndex node) { return node < listed_nodes_; })) return;
    }
    for (const auto& table : node_layouts_) {
      naming(table.first, [&] {
        refuse_other_id_column(table.second, draft_.ids, static_cast<NodeIndex>(listed_nodes_));
      });
    }
    const auto& ids = draft_.ids.ids();
    IdIndex linked;
    for (std::size_t node = listed_nodes_; node < ids.size(); ++node) linked.add(loosely(ids[node]));
    std::vector<std::size_t> alike;
    for (std::size_t node = 0; node < listed_nodes_; ++node) {
      if (linked.find(loosely(ids[node])) != kNoNode) alike.push_back(node);
    }
    if (alike.size() < 2) return;
    std::size_t other = listed_nodes_;
    while (loosely(ids[other]) != loosely(ids[alike[0]])) ++other;
    throw InputError(
        fmt::format("{}: no link names a node of the node table, which has {} where the links have {}; "
                    "ids are text, so spell them alike",
                    listed(names_), shown(ids[alike[0]]), shown(ids[other])));
  }

  const Inputs& edges_;
  const Inputs& nodes_;
  const ReadOptions& options_;
  EdgeContext context_;
  Draft& draft_;
  std::optional<FeatureReader> features_;
  /// Empty unless ranks share the reading.
  std::vector<ByteStretch> stretches_;
  /// These four have an item for each edge input.
  std::vector<std::optional<EdgeShare>> shares_;
  std::vector<std::unique_ptr<EdgeSource>> sources_;
  std::vector<std::string> names_;
  std::vector<std::vector<std::string>> sides_;
  std::size_t listed_nodes_ = 0;
  /// The name and the first rows of each node table.
  std::vector<std::pair<std::string, Layout>> node_layouts_;
  /// A node table's first row that may be a header, and the error unless a link names it.
  std::vector<std::pair<NodeIndex, std::exception_ptr>> header_doubts_;
};

Inputs node_inputs(const Inputs& nodes, const ReadOptions& options) {
  return nodes.empty() && options.nodes ? Inputs(std::filesystem::path(*options.nodes)) : nodes;
}

Reading read_inputs(const Inputs& edges, const Inputs& nodes, std::optional<FeatureInputs> features,
                    const ReadOptions& given, bool whole_network, std::string_view extra_column,
                    const Control& control, Collective* ranks = nullptr) {
  const ReadOptions options = checked(given);
  if (edges.empty()) throw InputError("there are no edges to read; give a file or a table");
  Reading reading;
  with_threads(control, [&] {
    NetworkReader reader(edges, nodes, options, control);
    reader.share_with(ranks);
    reading = std::move(reader).read(whole_network, std::move(features), extra_column);
  });
  return reading;
}

Network read_network(const Inputs& edges, const Inputs& nodes, std::optional<FeatureInputs> features,
                     const ReadOptions& options, const Control& control, Collective* ranks = nullptr) {
  Network network = finish(
      read_inputs(edges, node_inputs(nodes, options), std::move(features), options, true, {}, control, ranks)
          .draft,
      control);
  if (network.graph->arc_count() == 0) {
    throw InputError(
        compose("no edges are left, as each is marked 0 or weighs less than {}; check the weights",
                mention("min_weight")));
  }
  return network;
}

EdgeRows rows_of(Reading reading) {
  auto& [draft, sides, extra] = reading;
  if (std::ranges::count(sides, sides[0]) != std::ssize(sides)) {
    throw InputError(
        "the edge tables link different types, so their rows cannot be one table; give them one at a time");
  }
  EdgeRows rows{.ids = draft.ids.release(),
                .relation_names = draft.relation_names.to_vector(),
                .extra = std::move(extra),
                .directed = draft.rules.directed,
                .sides = std::move(sides[0]),
                .guesses = std::move(draft.report.guesses)};
  if (rows.sides.empty() && draft.type_names.size() > 0) {
    draft.node_types.resize(rows.ids.size(), kNoType);
    for (const TypeIndex type : draft.node_types)
      rows.types.push_back(type == kNoType ? "" : draft.type_names.ids()[type]);
  }
  const bool weighted =
      std::ranges::any_of(draft.links, [](const LinkBlock& block) { return !block.weights.empty(); });
  for (LinkBlock& block : draft.links) {
    for (std::size_t link = 0; link < block.size(); ++link) {
      rows.sources.push_back(block.source(link));
      rows.targets.push_back(block.target(link));
      if (weighted) rows.weights.push_back(block.weight(link));
      if (rows.relation_names.empty()) continue;
      const RelationIndex relation = block.relation(link);
      if (relation == kNoRelation && !rows.relation_names.back().empty()) rows.relation_names.emplace_back();
      rows.relations.push_back(
          std::min(relation, static_cast<RelationIndex>(rows.relation_names.size() - 1)));
    }
    block = {};
  }
  return rows;
}

}  // namespace

Network read_graph(const Inputs& edges, const ReadOptions& options, const Control& control) {
  return read_graph(edges, Inputs(), options, control);
}

Network read_graph(const Inputs& edges, const Inputs& nodes, const ReadOptions& options,
                   const Control& control) {
  return read_network(edges, nodes, std::nullopt, options, control);
}

Network read_graph(const Inputs& edges, const Inputs& nodes, FeatureInputs features,
                   const ReadOptions& options, const Control& control, Collective* ranks) {
  return read_network(edges, nodes, std::move(features), options, control, ranks);
}

Network read_change(const Graph& known, const Inputs& edges, const Inputs& nodes, const ReadOptions& options,
                    const Control& control) {
  return read_change(known, edges, nodes, FeatureInputs(), options, control);
}

Network read_change(const Graph& known, const Inputs& edges, const Inputs& nodes, FeatureInputs features,
                    const ReadOptions& options, const Control& control) {
  ReadOptions settled = checked(options);
  if (settled.half_life) {
    throw InputError(
        compose("a model keeps no times, so its links cannot age; leave out {} to add the new links at "
                "their full weight, or train again on all of them",
                mention("half_life")));
  }
  settled.directed = settled.directed.value_or(known.directed);
  const Inputs listed = node_inputs(nodes, options);
  if (edges.empty() && listed.empty() && features.sources.empty()) {
    throw InputError(
        compose("there is nothing to add; give new links, {} or {}", mention("nodes"), mention("features")));
  }
  Draft draft;
  with_threads(control, [&] {
    draft = NetworkReader(edges, listed, settled, control, &known).read(false, std::move(features)).draft;
  });
  return finish(std::move(draft), control);
}

Labels read_labels(const Inputs& nodes, const ReadOptions& options, const Control& control) {
  return read_labels(Graph(), LabelUse::kTruth, nodes, options, control);
}

Labels read_labels(const Graph& graph, LabelUse use, const Inputs& nodes, const ReadOptions& options,
                   const Control& control) {
  const ReadOptions settled = checked(options);
  announce("reading labels", control);
  LabelReader reader(graph, use, settled.bipartite == true);
  with_threads(control, [&] {
    for (const Input& table : nodes) {
      OpenedInput input(table, settled, TableKind::kNodes, control);
      input.blaming_damage([&] { reader.read(*input.table(TableKind::kNodes), control); });
    }
  });
  return std::move(reader).finish();
}

EdgeRows read_edge_rows(const Inputs& edges, const ReadOptions& options, std::string_view extra_column,
                        const Control& control) {
  return rows_of(read_inputs(edges, {}, std::nullopt, options, false, extra_column, control));
}

EdgeRows read_pairs(const Graph& graph, const Inputs& tables, const ReadOptions& options,
                    const Control& control) {
  if (tables.empty()) throw InputError("there are no pairs to read; give a file or a table");
  const ReadOptions settled = checked(options);
  Reading reading;
  with_threads(control, [&] {
    reading = NetworkReader(tables, {}, settled, control, &graph).read(false, std::nullopt);
  });
  return rows_of(std::move(reading));
}

}  // namespace amble
