#include "amble/search.h"

#include "amble/titles.h"
#include "call.h"

namespace amble::python {
namespace {

using Nodes = std::vector<NodeIndex>;
using Path = std::filesystem::path;

/// Turns results into tuples that hold the caller's own ids.
struct Tuples {
  const nb::list& ids;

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

nb::object by_nodes(Call& call, const Model& model, const Nodes& nodes, const nb::list& ids,
                    const HeldCopy* held) {
  const auto options = call.get<SimilarOptions>();
  return Tuples{ids}.of(call.run(
      [&](const Control& control) { return similar(model, nodes, options, control, copy_in(held)); }));
}

void saved(Call& call, const Model& model, const Nodes& nodes, const Path& path) {
  const auto options = call.get<SimilarOptions>();
  call.run([&](const Control& control) {
    check_save_ranking(path);
    save_ranking(*model.graph, nodes, similar(model, nodes, options, control), path, control);
  });
}

nb::object by_vector(Call& call, const Model& model, const std::vector<double>& given, const nb::list& ids,
                     const HeldCopy* held) {
  const auto options = call.get<SimilarOptions>();
  const std::vector<float> vector(given.begin(), given.end());
  return Tuples{ids}.of(call.run([&](const Control& control) {
    return similar_to_vector(model, vector, options, control, copy_in(held));
  }));
}

nb::object by_text(Call& call, const Model& model, const std::string& text, const nb::list& ids) {
  const auto options = call.get<SimilarOptions>();
  return Tuples{ids}.of(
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
  module.def("similar", &by_nodes, nb::arg(), nb::arg(), nb::arg(), nb::arg(), nb::arg().none());
  module.def("similar_to_vector", &by_vector, nb::arg(), nb::arg(), nb::arg(), nb::arg(), nb::arg().none());
  module.def("save_similar", &saved);
  module.def("similar_to_text", &by_text);
}

}  // namespace amble::python
