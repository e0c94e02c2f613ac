#include "report.h"

#include <absl/strings/ascii.h>
#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <random>
#include <unordered_map>
#include <utility>

#include "amble/error.h"
#include "amble/files.h"
#include "amble/groups.h"
#include "amble/search.h"
#include "amble/timeline.h"
#include "results.h"

namespace amble::frontend {
namespace {

using Numbers = std::vector<std::uint64_t>;
using Strings = std::vector<std::string>;
using Nearest = std::vector<std::vector<Neighbour>>;
/// For each node, its labels, or null.
using LabelsByNode = std::vector<const std::vector<std::uint32_t>*>;

/// With equal weights on this many neighbours, t-SNE draws much as it does at a perplexity of 30.
constexpr std::int64_t kLayoutNeighbours = 15;
constexpr std::size_t kListedNeighbours = 10;
constexpr NodeIndex kMostForExactSearch = 50'000;
constexpr std::size_t kTextBytes = 120;
/// More would take longer than the map, and change the scores little.
constexpr std::size_t kMostScored = 100'000;

/// The parts of a report, as their rough times on one core.
struct Costs {
  Costs(const Model& model, std::size_t points, std::size_t labelled) {
    const auto for_each = [&](std::size_t nodes, double seconds_at_128_dimensions) {
      return static_cast<double>(nodes * model.vectors.columns()) / 128 * seconds_at_128_dimensions;
    };
    scores = for_each(std::min(labelled, kMostScored), 70e-6);
    layout_links = for_each(points, 35e-6);
    neighbours = points < model.graph->node_count() ? for_each(points, 30e-6) : 0;
    clusters = for_each(model.graph->node_count(), 40e-6);
    layout = static_cast<double>(points) * 1.1e-3;
  }
  double all() const { return scores + layout_links + neighbours + clusters + layout; }

  double scores;
  double layout_links;
  double neighbours;
  double clusters;
  double layout;
};

Control without_notes(Control control) {
  control.on_note = nullptr;
  return control;
}

/// The search's own notes name options that a report does not have.
Nearest nearest_to(const Model& model, std::span<const NodeIndex> nodes, std::int64_t k,
                   const Control& control) {
  SimilarOptions options{.k = k};
  if (model.graph->node_count() <= kMostForExactSearch) options.exact = true;
  return similar(model, nodes, options, without_notes(control));
}

/// A zero vector has no direction, and so no place on the map.
std::vector<NodeIndex> nodes_with_direction(const Model& model) {
  std::vector<NodeIndex> nodes;
  for (NodeIndex node = 0; node < model.graph->node_count(); ++node) {
    if (std::ranges::any_of(model.vectors.row(node), [](float value) { return value != 0; }))
      nodes.push_back(node);
  }
  return nodes;
}

/// Each point's neighbours among the points, as positions in `points`.
Nearest nearest_points(const Model& model, std::span<const NodeIndex> points, const Control& control) {
  Graph graph;
  Matrix vectors(points.size(), model.vectors.columns());
  std::vector<NodeIndex> all;
  for (const NodeIndex node : points) {
    std::ranges::copy(model.vectors.row(node), vectors.row(all.size()).begin());
    all.push_back(graph.node_count());
    graph.ids.push_back(model.graph->ids[node]);
    graph.offsets.push_back(0);
  }
  const Model part{.graph = std::make_shared<Graph>(std::move(graph)), .vectors = std::move(vectors)};
  return nearest_to(part, all, kLayoutNeighbours, control);
}

Record layout_links(const Nearest& nearest) {
  Numbers sources;
  Numbers targets;
  for (std::size_t point = 0; point < nearest.size(); ++point) {
    for (const Neighbour& neighbour : nearest[point]) {
      sources.push_back(point);
      targets.push_back(neighbour.node);
    }
  }
  return {{"sources", sources}, {"targets", targets}};
}

/// The ids and titles of the points and then of their neighbours off the map, and each point's neighbours
/// among those.
Record listed_neighbours(const Graph& graph, std::span<const NodeIndex> points, const Nearest& nearest) {
  Strings ids;
  Strings titles;
  std::unordered_map<NodeIndex, std::uint64_t> positions;
  const auto position_of = [&](NodeIndex node) {
    const auto [found, added] = positions.try_emplace(node, ids.size());
    if (added) ids.emplace_back(graph.ids[node]);
    if (added && !graph.titles.empty()) titles.emplace_back(graph.titles[node]);
    return found->second;
  };
  for (const NodeIndex node : points) position_of(node);
  Numbers offsets = {0};
  Numbers nodes;
  std::vector<double> cosines;
  for (const std::vector<Neighbour>& found : nearest) {
    for (const Neighbour& neighbour : std::span(found).first(std::min(found.size(), kListedNeighbours))) {
      nodes.push_back(position_of(neighbour.node));
      cosines.push_back(neighbour.score);
    }
    offsets.push_back(nodes.size());
  }
  return {{"ids", ids}, {"titles", titles}, {"offsets", offsets}, {"nodes", nodes}, {"cosines", cosines}};
}

/// In a directed graph, the links both in and out.
Numbers degrees_of(const Graph& graph) {
  Numbers degrees(graph.node_count());
  for (NodeIndex node = 0; node < graph.node_count(); ++node) degrees[node] = graph.degree(node);
  if (graph.directed) {
    for (const NodeIndex target : graph.targets) ++degrees[target];
  }
  return degrees;
}

Record degree_counts(const Numbers& degrees) {
  std::map<std::uint64_t, std::uint64_t> counts;
  for (const std::uint64_t degree : degrees) ++counts[degree];
  Numbers values;
  Numbers nodes;
  for (const auto& [degree, count] : counts) {
    values.push_back(degree);
    nodes.push_back(count);
  }
  return {{"degrees", values}, {"nodes", nodes}};
}

std::string first_words(const Texts& texts, NodeIndex node) {
  std::string text;
  for (const WordIndex word : texts.of(node)) {
    if (text.size() >= kTextBytes) return text + " …";
    text.append(text.empty() ? "" : " ").append(texts.vocabulary[word]);
  }
  return text;
}

LabelsByNode labels_by_node(const Graph& graph, const Labels& labels) {
  std::unordered_map<std::string_view, const std::vector<std::uint32_t>*> by_id;
  for (std::size_t index = 0; index < labels.ids.size(); ++index)
    by_id[labels.ids[index]] = &labels.of_node[index];
  LabelsByNode by_node(graph.node_count());
  for (NodeIndex node = 0; node < graph.node_count(); ++node) {
    if (const auto found = by_id.find(graph.ids[node]); found != by_id.end()) by_node[node] = found->second;
  }
  return by_node;
}

/// Of the labelled nodes that the model has.
Labels sample_of(const Graph& graph, const Labels& labels, const LabelsByNode& by_node, std::int64_t seed) {
  std::vector<NodeIndex> all;
  for (NodeIndex node = 0; node < graph.node_count(); ++node) {
    if (by_node[node] != nullptr) all.push_back(node);
  }
  std::vector<NodeIndex> some;
  std::ranges::sample(all, std::back_inserter(some), kMostScored,
                      std::mt19937_64(static_cast<std::uint64_t>(seed)));
  Labels sample;
  sample.names = labels.names;
  for (const NodeIndex node : some) {
    sample.ids.push_back(graph.ids[node]);
    sample.of_node.push_back(*by_node[node]);
  }
  return sample;
}

/// The scores of `amble eval`, or why there are none: labels that are too few to score still colour a map.
Record scores_of(const Model& model, const Labels& labels, std::int64_t matched, std::int64_t missing,
                 const Control& control) {
  Record scores = {{"missing", missing}};
  if (std::cmp_greater(matched, kMostScored)) scores.push_back({"sampled_from", matched});
  try {
    Timeline timeline(control);
    timeline.begin_part(0.5);
    const Classification classification = classify(model, labels, {.skip_missing = true}, timeline.control());
    timeline.begin_part(0.5);
    scores.push_back({"classify", to_record(classification)});
    // Clustering would tell of the same missing nodes.
    if (!classification.multi_label)
      scores.push_back({"cluster", to_record(cluster(model, labels, {.skip_missing = true},
                                                     without_notes(timeline.control())))});
  } catch (const InputError& error) {
    if (matched == 0) throw;
    control.note("Not scored: " + error.message());
    scores.push_back({"refusal", error.message().text()});
  }
  return scores;
}

Record labels_and_scores(const Model& model, const Labels& labels, std::span<const NodeIndex> points,
                         std::int64_t seed, const Control& control) {
  const LabelsByNode by_node = labels_by_node(*model.graph, labels);
  Numbers offsets = {0};
  Numbers indices;
  for (const NodeIndex node : points) {
    if (by_node[node] != nullptr) indices.insert(indices.end(), by_node[node]->begin(), by_node[node]->end());
    offsets.push_back(indices.size());
  }
  const std::int64_t matched = std::ssize(by_node) - std::ranges::count(by_node, nullptr);
  std::optional<Labels> sample;
  if (std::cmp_greater(matched, kMostScored)) sample = sample_of(*model.graph, labels, by_node, seed);
  return {{"names", labels.names},
          {"offsets", offsets},
          {"indices", indices},
          {"scores", scores_of(model, sample ? *sample : labels, matched,
                               std::ssize(labels.of_node) - matched, control)}};
}

Record point_facts(const Graph& graph, std::span<const NodeIndex> points, const Numbers& all_degrees,
                   const NodeClusters& all_clusters) {
  Numbers degrees;
  Numbers clusters;
  Numbers types;
  Strings texts;
  for (const NodeIndex node : points) {
    degrees.push_back(all_degrees[node]);
    clusters.push_back(all_clusters.clusters[node]);
    if (!graph.type_names.empty()) types.push_back(graph.type(node));
    if (!graph.texts.empty()) texts.push_back(first_words(graph.texts, node));
  }
  return {{"rows", Numbers(points.begin(), points.end())},
          {"degrees", degrees},
          {"clusters", clusters},
          {"types", types},
          {"texts", texts}};
}

}  // namespace

std::vector<Option> options_of(ReportOptions& options) {
  return {{options.title, "title", "The page's heading; by default a file's name"},
          {options.points, "points", "The most nodes on the map; a larger model is sampled", {1, 1e6}},
          {options.clusters,
           "clusters",
           "How many clusters the map can be coloured by; by default, those of amble cluster",
           {1, 1000}},
          {options.seed, "seed", "Decides the sample, the layout and the clusters", {0, 4294967295.0}}};
}

void check_report_path(const std::filesystem::path& path, std::span<const std::filesystem::path> inputs) {
  const std::string extension = absl::AsciiStrToLower(path.extension().string());
  if (!extension.empty() && extension != ".html" && extension != ".htm")
    throw InputError(fmt::format("{}: a report is a web page. End its name with .html.", path.string()));
  if (path != "-") check_output(path, inputs);
}

Record report_content(const Model& model, const std::optional<Labels>& labels, const ReportOptions& options,
                      const Control& control) {
  const Graph& graph = *model.graph;
  const std::vector<NodeIndex> placeable = nodes_with_direction(model);
  if (placeable.empty()) throw InputError("every vector of the model is zero, so there is nothing to map");
  std::vector<NodeIndex> points;
  std::ranges::sample(placeable, std::back_inserter(points), options.points,
                      std::mt19937_64(static_cast<std::uint64_t>(options.seed)));

  Record content = to_record(model);
  const Costs costs(model, points.size(), labels ? labels->of_node.size() : 0);
  Timeline timeline(control);
  const auto part = [&](double cost) -> const Control& {
    timeline.begin_part(cost / costs.all());
    return timeline.control();
  };
  if (labels)
    content.push_back(
        {"labels", labels_and_scores(model, *labels, points, options.seed, part(costs.scores))});
  Nearest nearest = nearest_points(model, points, part(costs.layout_links));
  content.push_back({"layout_links", layout_links(nearest)});
  if (points.size() < graph.node_count())
    nearest = nearest_to(model, points, kListedNeighbours, part(costs.neighbours));
  std::vector<Record> history;
  history.reserve(model.history.size());
  for (const LossRecord& loss : model.history) history.push_back(to_record(loss));
  const Numbers degrees = degrees_of(graph);
  ClusterNodesOptions clustering{.seed = options.seed};
  if (options.clusters) clustering.k = std::min<std::int64_t>(*options.clusters, std::ssize(placeable));
  // The page itself counts the nodes with a zero vector.
  const NodeClusters clusters = cluster_nodes(model, clustering, without_notes(part(costs.clusters)));
  content.insert(content.end(), {{"title", options.title.value_or("")},
                                 {"seed", options.seed},
                                 {"threads", control.threads},
                                 {"placeable", std::ssize(placeable)},
                                 {"network", to_record(summarize(graph))},
                                 {"degree_counts", degree_counts(degrees)},
                                 {"history", history},
                                 {"points", point_facts(graph, points, degrees, clusters)},
                                 {"neighbours", listed_neighbours(graph, points, nearest)}});
  // The page's own code does this part, and the time left is that of all parts after the present one.
  if (control.on_progress) timeline.control().on_progress({"laying out the map", {}, 1, 1, {}, 0});
  return content;
}

}  // namespace amble::frontend
