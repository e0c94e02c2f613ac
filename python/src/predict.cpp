#include <nanobind/stl/tuple.h>

#include "amble/open_model.h"
#include "call.h"
#include "link_request.h"

namespace amble::python {
namespace {

using Path = std::filesystem::path;

/// What a model needs to answer at once. The Python object keeps the model alive.
struct Serving {
  const Graph& graph;
  NodeFinder finder;
  Predictor predictor;
};

Serving make_serving(Call& call, const Model& model) {
  return call.run([&](const Control& control) {
    return Serving{*model.graph, NodeFinder(*model.graph), Predictor(model, control)};
  });
}

Serving serve_from_file(Call& call, const OpenModel& model) {
  return call.run([&](const Control& control) {
    return Serving{*model.graph(), model.finder(), model.predictor(control)};
  });
}

/// The nodes that ask, the basket, and none or one table each of queries, candidates and exclusions.
using Request =
    std::tuple<std::vector<NodeIndex>, std::optional<std::vector<std::string>>, nb::list, nb::list, nb::list>;

/// Returns answer(queries, candidates, options, control), run without the GIL.
template <class Answer>
auto answering(Call& call, const Serving& serving, const Request& given, const Answer& answer) {
  const auto only = [](const nb::list& tables) {
    return tables.empty() ? std::nullopt : std::optional(to_inputs(tables).front());
  };
  const auto& [nodes, basket, queries, among, exclude] = given;
  const frontend::LinkRequest request = {nodes, basket, only(queries), only(among), only(exclude)};
  const auto options = call.get<PredictOptions>();
  const ReadOptions read_options =
      request.queries || request.among || request.exclude ? call.get<ReadOptions>() : ReadOptions();
  return call.run([&](const Control& control) {
    return answer(resolve(request, serving.finder, options, read_options, control), options, control);
  });
}

nb::object relation_or_none(const std::string& name) {
  return name.empty() ? nb::none() : nb::cast(name);
}

nb::tuple to_tuple(const LikelyLink& link, const Graph& graph, nb::handle ids, bool explained) {
  const nb::object relation = relation_or_none(relation_name(graph, link.relation, link.incoming));
  if (!explained) return nb::make_tuple(ids[link.target], link.score, relation);
  nb::list because;
  for (const NodeIndex node : link.because) because.append(ids[node]);
  return nb::make_tuple(ids[link.target], link.score, relation, because);
}

/// For each query: who asked, the relation that it named, and the links.
nb::list predicted(Call& call, const Serving& serving, const Request& request, nb::handle ids) {
  std::vector<Query> queries;
  bool explained = false;
  const auto found =
      answering(call, serving, request, [&](auto asked, const auto& options, const auto& control) {
        queries = std::move(asked.queries);
        explained = options.explain;
        return serving.predictor.predict(queries, options, asked.candidates, control);
      });
  nb::list answers;
  for (std::size_t at = 0; at < queries.size(); ++at) {
    const Query& query = queries[at];
    nb::list links;
    for (const LikelyLink& link : found[at]) links.append(to_tuple(link, serving.graph, ids, explained));
    answers.append(nb::make_tuple(
        query.source == kNoNode ? nb::none() : nb::object(ids[query.source]),
        relation_or_none(relation_name(serving.graph, query.relation, query.incoming)), links));
  }
  return answers;
}

void saved_answers(Call& call, const Serving& serving, const Request& request, const Path& path) {
  answering(call, serving, request, [&](const auto& asked, const auto& options, const auto& control) {
    save_predicted(serving.predictor, serving.graph, asked.queries, path, options, asked.candidates, control);
  });
}

struct ScoredRows {
  EdgeRows rows;
  std::vector<float> scores;
};

/// Without tables, of the graph's own links. With a path, it writes them.
ScoredRows scored(Call& call, const Serving& serving, const nb::list& pairs,
                  const std::optional<Path>& path) {
  const Inputs tables = to_inputs(pairs);
  const auto options = call.get<ReadOptions>();
  return call.run([&](const Control& control) {
    ScoredRows result = {tables.empty() ? own_links(serving.graph)
                                        : read_pairs(serving.graph, tables, options, control)};
    result.scores = score_pairs(serving.predictor, serving.graph, result.rows, control);
    if (path) save_scores(result.rows, result.scores, *path, control);
    return result;
  });
}

/// Each row as (source, target, score, relation). `node_of` gives the caller's object for an id's text.
nb::list score_list(Call& call, const Serving& serving, const nb::list& pairs, const nb::callable& node_of) {
  const auto [rows, scores] = scored(call, serving, pairs, std::nullopt);
  nb::list nodes;
  for (const nb::handle text : to_python(rows.ids)) nodes.append(node_of(text));
  nb::list relations;
  for (const std::string& name : rows.relation_names) relations.append(relation_or_none(name));
  nb::list list;
  for (std::size_t row = 0; row < scores.size(); ++row) {
    const nb::object relation =
        rows.relations.empty() ? nb::none() : nb::object(relations[rows.relations[row]]);
    list.append(nb::make_tuple(nodes[rows.sources[row]], nodes[rows.targets[row]], scores[row], relation));
  }
  return list;
}

}  // namespace

void bind_predict(nb::module_& module) {
  nb::class_<Serving>(module, "Serving")
      .def("find",
           [](const Serving& serving, std::string_view name) {
             const NodeIndex node = serving.finder.find(name);
             return node == kNoNode ? std::nullopt : std::optional(node);
           })
      .def("find_all", [](const Serving& serving, Call& call, const std::vector<std::string>& names) {
        return call.run([&](const Control& control) {
          return serving.finder.find_all(names, {}, "the list of nodes", control);
        });
      });
  module.def("serving", &make_serving, nb::keep_alive<0, 2>());
  module.def("serving", &serve_from_file, nb::keep_alive<0, 2>());
  module.def("check_save_ranking",
             [](const Path& path, const std::vector<Path>& inputs) { check_save_ranking(path, inputs); });
  module.def("predict", &predicted);
  module.def("save_predicted", &saved_answers);
  module.def("score", &score_list);
  module.def("save_scores", [](Call& call, const Serving& serving, const nb::list& pairs, const Path& path) {
    scored(call, serving, pairs, path);
  });
}

}  // namespace amble::python
