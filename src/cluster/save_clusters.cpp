#include <array>

#include "amble/groups.h"
#include "model/result_table.h"

namespace amble {

void save_clusters(const Graph& graph, const NodeClusters& clusters, const std::filesystem::path& path,
                   const Control& control) {
  constexpr std::array<std::string_view, 2> kHeader = {"node", "cluster"};
  save_results(path, kHeader, clusters.nodes.size(), 1, control, [&](std::size_t index, ResultRows& rows) {
    const std::uint32_t cluster = clusters.clusters[index];
    rows.start(graph.ids[clusters.nodes[index]]);
    rows.add(cluster == kUnclustered ? "" : std::to_string(cluster));
    rows.end();
  });
}

}  // namespace amble
