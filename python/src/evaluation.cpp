#include "amble/eval.h"
#include "call.h"
#include "results.h"

namespace amble::python {
namespace {

template <class Options, auto score>
nb::dict score_labels(Call& call, const Model& model, nb::handle nodes) {
  const auto options = call.get<Options>();
  const auto read_options = call.get<ReadOptions>();
  const Input input = to_input(nodes);
  return to_python(cli::to_record(call.run([&](const Control& control) {
    return score(model, read_labels(input, read_options, control), options, control);
  })));
}

nb::dict score_links(Call& call, const Model& model, nb::handle test, nb::handle negative) {
  const auto options = call.get<LinkOptions>();
  const auto read_options = call.get<ReadOptions>();
  const Input test_input = to_input(test);
  const auto negative_input = negative.is_none() ? std::nullopt : std::optional(to_input(negative));
  return to_python(cli::to_record(call.run([&](const Control& control) {
    const auto read = [&](const Input& input) { return read_edge_rows(input, read_options, {}, control); };
    return evaluate_links(model, read(test_input),
                          negative_input ? std::optional(read(*negative_input)) : std::nullopt, options,
                          control);
  })));
}

/// Each link as (source, target, the relation's name or None).
nb::list link_list(const std::vector<Link>& links, const Graph& graph) {
  nb::list list;
  for (const Link& link : links) {
    const bool named = link.relation < graph.relations.size();
    list.append(nb::make_tuple(link.source, link.target,
                               named ? nb::cast(graph.relations[link.relation].name) : nb::none()));
  }
  return list;
}

nb::tuple split_network(Call& call, const Network& network) {
  const auto options = call.get<SplitOptions>();
  const Graph& graph = *network.graph;
  const Split parts = call.run([&](const Control& control) { return split(graph, options, control); });
  return nb::make_tuple(Network{parts.train}, link_list(parts.test, graph),
                        link_list(parts.negatives, graph));
}

nb::dict split_table(Call& call, nb::handle edges, const std::filesystem::path& folder,
                     const std::optional<std::filesystem::path>& nodes) {
  const auto options = call.get<SplitOptions>();
  auto read_options = call.get<ReadOptions>();
  read_options.nodes = nodes;
  const Input input = to_input(edges);
  return to_python(cli::to_record(call.run([&](const Control& control) {
    return split_to_files(input, folder, options, read_options, control);
  })));
}

nb::list compare_methods(Call& call, const Network& network, nb::handle nodes) {
  const auto options = call.get<CompareOptions>();
  const auto read_options = call.get<ReadOptions>();
  const auto input = nodes.is_none() ? std::nullopt : std::optional(to_input(nodes));
  nb::list rows;
  for (const cli::Record& row : cli::to_records(call.run([&](const Control& control) {
         return compare(network.graph, input ? &*input : nullptr, read_options, options, control);
       }))) {
    rows.append(to_python(row));
  }
  return rows;
}

}  // namespace

void bind_evaluation(nb::module_& module) {
  module.def("classify", &score_labels<ClassifyOptions, classify>);
  module.def("cluster", &score_labels<ClusterOptions, cluster>);
  module.def("evaluate_links", &score_links, nb::arg(), nb::arg(), nb::arg(), nb::arg().none());
  module.def("compare", &compare_methods, nb::arg(), nb::arg(), nb::arg().none());
  module.def("split", &split_network);
  module.def("split_to_files", &split_table, nb::arg(), nb::arg(), nb::arg(), nb::arg().none());
}

}  // namespace amble::python
