#include "amble/search.h"

#include "amble/open_model.h"
#include "amble/titles.h"
#include "call.h"

namespace amble::python {
namespace {

using Nodes = std::vector<NodeIndex>;
using Path = std::filesystem::path;

/// Turns results into tuples that hold the caller's own ids.
struct Tuples {
  nb::handle ids;

  nb::object of(const Neighbour& neighbour) const {
    return nb::make_tuple(ids[neighbour.node], neighbour.score);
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

const SearchCopy* copy_in(const HeldCopy* held) {
  return held != nullptr ? held->copy.get() : nullptr;
}

nb::object by_nodes(Call& call, const Model& model, const Nodes& nodes, nb::handle ids,
                    const HeldCopy* held) {
  const auto options = call.get<SimilarOptions>();
  return Tuples{ids}.of(call.run(
      [&](const Control& control) { return similar(model, nodes, options, control, copy_in(held)); }));
}

nb::object in_file_by_nodes(Call& call, const OpenModel& model, const Nodes& nodes, nb::handle ids) {
  const auto options = call.get<SimilarOptions>();
  return Tuples{ids}.of(
      call.run([&](const Control& control) { return model.similar(nodes, options, control); }));
}

void saved(Call& call, const Model& model, const Nodes& nodes, const Path& path) {
  const auto options = call.get<SimilarOptions>();
  call.run([&](const Control& control) {
    check_save_ranking(path);
    save_ranking(*model.graph, nodes, similar(model, nodes, options, control), path, control);
  });
}

nb::object by_vector(Call& call, const Model& model, const std::vector<double>& given, nb::handle ids,
                     const HeldCopy* held) {
  const auto options = call.get<SimilarOptions>();
  const std::vector<float> vector(given.begin(), given.end());
  return Tuples{ids}.of(call.run([&](const Control& control) {
    return similar_to_vector(model, vector, options, control, copy_in(held));
  }));
}

nb::object in_file_by_vector(Call& call, const OpenModel& model, const std::vector<double>& given,
                             nb::handle ids) {
  const auto options = call.get<SimilarOptions>();
  const std::vector<float> vector(given.begin(), given.end());
  return Tuples{ids}.of(
      call.run([&](const Control& control) { return model.similar_to_vector(vector, options, control); }));
}

nb::object by_text(Call& call, const Model& model, const std::string& text, nb::handle ids) {
  const auto options = call.get<SimilarOptions>();
  return Tuples{ids}.of(
      call.run([&](const Control& control) { return similar_to_text(model, text, options, control); }));
}

}  // namespace

void bind_search(nb::module_& module) {
  const nb::class_<HeldCopy> held(module, "SearchCopy");
  module.def("id_at", [](const Network& network, NodeIndex node) { return network.graph->ids[node]; });
  module.def("scan_for_id", [](const Network& network, const nb::bytes& id) {
    const NodeIndex node = position_in(network.graph->ids, {id.c_str(), id.size()});
    return node == kNoNode ? std::nullopt : std::optional(node);
  });
  module.def("find_nodes", [](const Network& network, const std::vector<std::string>& ids) {
    return find_nodes(*network.graph, ids);
  });
  module.def("find_by_id_or_title", [](const Network& network, const std::vector<std::string>& names) {
    return find_by_id_or_title(*network.graph, names);
  });
  module.def("titles", [](const Network& network) {
    const StringList& titles = network.graph->titles;
    std::vector<std::string> texts(titles.size());
    for (std::size_t node = 0; node < texts.size(); ++node) texts[node] = titles[node];
    return texts;
  });
  module.def("search_copy", &search_copy);
  module.def("similar", &by_nodes, nb::arg(), nb::arg(), nb::arg(), nb::arg(), nb::arg().none());
  module.def("similar_to_vector", &by_vector, nb::arg(), nb::arg(), nb::arg(), nb::arg(), nb::arg().none());
  module.def("similar_in_file", &in_file_by_nodes);
  module.def("similar_to_vector_in_file", &in_file_by_vector);
  module.def("save_similar", &saved);
  module.def("similar_to_text", &by_text);
}

}  // namespace amble::python
