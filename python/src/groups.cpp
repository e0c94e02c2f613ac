#include "amble/groups.h"

#include "amble/model_labels.h"
#include "call.h"

namespace amble::python {
namespace {

/// Each result as (the node from `ids`, the label's text, the confidence).
nb::list classified(Call& call, const Model& model, const nb::list& nodes, const nb::list& ids) {
  const auto options = call.get<ClassifyNodesOptions>();
  const auto read_options = call.get<ReadOptions>();
  const Inputs input = to_inputs(nodes);
  const NodeLabels found = call.run([&](const Control& control) {
    return classify_nodes(model, read_labels(*model.graph, LabelUse::kExamples, input, read_options, control),
                          options, control);
  });
  const nb::list names(nb::cast(found.names));
  nb::list rows;
  for (const NodeLabel& row : found.rows)
    rows.append(nb::make_tuple(ids[row.node], names[row.label], row.confidence));
  return rows;
}

nb::dict clustered(Call& call, const Model& model, const nb::list& ids) {
  const auto options = call.get<ClusterNodesOptions>();
  const NodeClusters found =
      call.run([&](const Control& control) { return cluster_nodes(model, options, control); });
  nb::dict clusters;
  for (std::size_t at = 0; at < found.nodes.size(); ++at) {
    const nb::object node = ids[found.nodes[at]];
    clusters[node] = found.clusters[at] == kUnclustered ? nb::none() : nb::cast(found.clusters[at]);
  }
  return clusters;
}

}  // namespace

void bind_groups(nb::module_& module) {
  module.def("classify_nodes", &classified);
  module.def("cluster_nodes", &clustered);
}

}  // namespace amble::python
