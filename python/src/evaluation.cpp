#include "amble/eval.h"
#include "amble/model_labels.h"
#include "amble/queries.h"
#include "call.h"
#include "results.h"

namespace amble::python {
namespace {

template <class Options, auto score>
nb::dict score_labels(Call& call, const Model& model, const nb::list& nodes) {
  const auto options = call.get<Options>();
  const auto read_options = call.get<ReadOptions>();
  const Inputs input = to_inputs(nodes);
  return to_python(frontend::to_record(call.run([&](const Control& control) {
    return score(model, read_labels(*model.graph, LabelUse::kTruth, input, read_options, control), options,
                 control);
  })));
}

nb::dict score_links(Call& call, const Model& model, const nb::list& test, const nb::list& negative) {
  const auto options = call.get<LinkOptions>();
  const auto read_options = call.get<ReadOptions>();
  const Inputs test_input = to_inputs(test);
  const Inputs negative_input = to_inputs(negative);
  return to_python(frontend::to_record(call.run([&](const Control& control) {
    const auto read = [&](const Inputs& input) { return read_edge_rows(input, read_options, {}, control); };
    return evaluate_links(model, read(test_input),
                          negative_input.empty() ? std::nullopt : std::optional(read(negative_input)),
                          options, control);
  })));
}

nb::dict score_ranking(Call& call, const Model& model, const nb::list& test, const nb::list& valid) {
  const auto options = call.get<RankOptions>();
  const auto read_options = call.get<ReadOptions>();
  const Inputs test_input = to_inputs(test);
  const Inputs valid_input = to_inputs(valid);
  return to_python(frontend::to_record(call.run([&](const Control& control) {
    const auto read = [&](const Inputs& input) {
      return read_pairs(*model.graph, input, read_options, control);
    };
    return evaluate_ranking(model, read(test_input),
                            valid_input.empty() ? std::nullopt : std::optional(read(valid_input)), options,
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

/// `timed_edges` are the network's own tables, for a split by time; else there are none.
nb::tuple split_network(Call& call, const Network& network, const nb::list& timed_edges) {
  const auto read_options = call.get<ReadOptions>();
  const Inputs tables = to_inputs(timed_edges);
  const auto options = call.get<SplitOptions>();
  const Graph& graph = *network.graph;
  const Split parts = call.run([&](const Control& control) {
    if (tables.empty()) return split(graph, options, control);
    return split(graph, read_edge_rows(tables, read_options, options.time.value(), control), options,
                 read_options, control);
  });
  return nb::make_tuple(Network{parts.train}, link_list(parts.test, graph),
                        link_list(parts.negatives, graph));
}

nb::dict split_table(Call& call, const nb::list& edges, const std::filesystem::path& folder,
                     const nb::list& nodes) {
  const auto options = call.get<SplitOptions>();
  const auto read_options = call.get<ReadOptions>();
  const Inputs listed = to_inputs(nodes);
  const Inputs input = to_inputs(edges);
  return to_python(frontend::to_record(call.run([&](const Control& control) {
    return split_to_files(input, listed, folder, options, read_options, control);
  })));
}

nb::list compare_methods(Call& call, const Network& network, const nb::list& nodes) {
  const auto options = call.get<CompareOptions>();
  const auto read_options = call.get<ReadOptions>();
  const Inputs input = to_inputs(nodes);
  nb::list rows;
  for (const frontend::Record& row : frontend::to_records(call.run([&](const Control& control) {
         return compare(network.graph, input, read_options, options, control);
       }))) {
    rows.append(to_python(row));
  }
  return rows;
}

}  // namespace

void bind_evaluation(nb::module_& module) {
  module.def("classify", &score_labels<ClassifyOptions, classify>);
  module.def("cluster", &score_labels<ClusterOptions, cluster>);
  module.def("evaluate_links", &score_links);
  module.def("evaluate_ranking", &score_ranking);
  module.def("compare", &compare_methods);
  module.def("split", &split_network);
  module.def("split_to_files", &split_table);
}

}  // namespace amble::python
