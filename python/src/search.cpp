#include "amble/search.h"

#include "amble/titles.h"
#include "call.h"

namespace amble::python {
namespace {

using Nodes = std::vector<NodeIndex>;
using Path = std::filesystem::path;

/// Turns results into tuples that hold the caller's own ids.
struct Tuples {
  const Graph& graph;
  const nb::list& ids;

  nb::object of(const Neighbour& neighbour) const {
    return nb::make_tuple(ids[neighbour.node], neighbour.score);
  }
  nb::object of(const LikelyLink& link) const {
    const nb::object relation =
        link.relation == kNoRelation ? nb::none() : nb::cast(graph.relations[link.relation].name);
    return nb::make_tuple(ids[link.target], link.score, relation);
  }
  template <class Item>
  nb::object of(const std::vector<Item>& items) const {
    nb::list list;
    for (const Item& item : items) list.append(of(item));
    return list;
  }
};

struct HeldCopy {
  std::shared_ptr<const SearchCopy> copy;
};

HeldCopy search_copy(Call& call, const Model& model) {
  return {call.run([&](const Control& control) { return make_search_copy(model, control); })};
}

/// `Ask` is similar() or predict(), and `rest` its last arguments.
template <class Options, auto Ask>
nb::object listed(Call& call, const Model& model, const Nodes& nodes, const nb::list& ids, auto... rest) {
  const auto options = call.get<Options>();
  return Tuples{*model.graph, ids}.of(
      call.run([&](const Control& control) { return Ask(model, nodes, options, control, rest...); }));
}

nb::object listed_similar(Call& call, const Model& model, const Nodes& nodes, const nb::list& ids,
                          const HeldCopy* held) {
  return listed<SimilarOptions, similar>(call, model, nodes, ids,
                                         held != nullptr ? held->copy.get() : nullptr);
}

nb::object listed_links(Call& call, const Model& model, const Nodes& nodes, const nb::list& ids) {
  return listed<PredictOptions, predict>(call, model, nodes, ids);
}

template <class Options, auto Ask, auto... Rest>
void saved(Call& call, const Model& model, const Nodes& nodes, const Path& path) {
  const auto options = call.get<Options>();
  call.run([&](const Control& control) {
    check_save_ranking(path);
    save_ranking(*model.graph, nodes, Ask(model, nodes, options, control, Rest...), path, control);
  });
}

nb::object by_text(Call& call, const Model& model, const std::string& text, const nb::list& ids) {
  const auto options = call.get<SimilarOptions>();
  return Tuples{*model.graph, ids}.of(
      call.run([&](const Control& control) { return similar_to_text(model, text, options, control); }));
}

}  // namespace

void bind_search(nb::module_& module) {
  const nb::class_<HeldCopy> held(module, "SearchCopy");
  module.def("find_by_id_or_title", [](const Model& model, const std::vector<std::string>& names) {
    return find_by_id_or_title(*model.graph, names);
  });
  module.def("titles", [](const Model& model) {
    const StringList& titles = model.graph->titles;
    std::vector<std::string> texts(titles.size());
    for (std::size_t node = 0; node < texts.size(); ++node) texts[node] = titles[node];
    return texts;
  });
  module.def("search_copy", &search_copy);
  module.def("similar", &listed_similar, nb::arg(), nb::arg(), nb::arg(), nb::arg(), nb::arg().none());
  module.def("predict", &listed_links);
  module.def("save_similar", &saved<SimilarOptions, similar, nullptr>);
  module.def("save_predicted", &saved<PredictOptions, predict>);
  module.def("similar_to_text", &by_text);
}

}  // namespace amble::python
