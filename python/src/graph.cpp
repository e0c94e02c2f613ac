#include <absl/hash/hash.h>
#include <fmt/format.h>
#include <nanobind/ndarray.h>

#include "amble/error.h"
#include "amble/features.h"
#include "amble/files.h"
#include "amble/summary.h"
#include "call.h"
#include "results.h"

namespace amble::python {
namespace {

template <class T>
using Vector = nb::ndarray<const T, nb::ndim<1>, nb::c_contig, nb::device::cpu>;
using Weights = std::optional<Vector<double>>;

Network read(Call& call, const nb::list& edges, const nb::list& nodes, const FeatureInputs& features) {
  const auto options = call.get<ReadOptions>();
  const Inputs links = to_inputs(edges);
  const Inputs listed = to_inputs(nodes);
  return call.run(
      [&](const Control& control) { return read_graph(links, listed, features, options, control); });
}

void start_builder(GraphBuilder* builder, const Call& call, bool directed) {
  const auto options = call.get<ReadOptions>();
  new (builder)
      GraphBuilder({directed, options.symmetric.value_or(std::vector<std::string>()), options.min_weight});
}

void add_numbered_nodes(GraphBuilder& builder, std::size_t count, std::string_view type) {
  StringList ids;
  std::string id = type.empty() ? "" : fmt::format("{}:", type);
  const std::size_t prefix = id.size();
  for (std::size_t node = 0; node < count; ++node) {
    id.replace(prefix, std::string::npos, fmt::format_int(node).c_str());
    ids.push_back(id);
  }
  builder.add_nodes(ids, type);
}

/// Whether each entry has its mirror image, by a 64-bit fingerprint: sorting would cost more than the build.
template <class Index>
bool is_symmetric(const Vector<Index>& sources, const Vector<Index>& targets, const Weights& weights) {
  std::uint64_t balance = 0;
  for (std::size_t i = 0; i < sources.size(); ++i) {
    const auto [low, high] = std::minmax(sources.data()[i], targets.data()[i]);
    const std::uint64_t hash = absl::HashOf(low, high, weights ? weights->data()[i] : 1.0);
    if (low != high) balance += low == sources.data()[i] ? hash : -hash;
  }
  return balance == 0;
}

/// With `mirrored`, each link is given in both directions and added once.
template <class Index>
void add_links(GraphBuilder& builder, const Vector<Index>& sources, const Vector<Index>& targets,
               const Weights& weights, std::string_view relation, bool mirrored) {
  constexpr std::size_t kBatch = 1 << 16;
  std::vector<std::int64_t> from(kBatch);
  std::vector<std::int64_t> to(kBatch);
  std::vector<double> weighing(kBatch);
  for (std::size_t begin = 0; begin < sources.size(); begin += kBatch) {
    std::size_t kept = 0;
    for (std::size_t i = begin; i < std::min(begin + kBatch, sources.size()); ++i) {
      from[kept] = sources.data()[i];
      to[kept] = targets.data()[i];
      if (weights) weighing[kept] = weights->data()[i];
      kept += static_cast<std::size_t>(!mirrored || from[kept] <= to[kept]);
    }
    builder.add_links(
        {{from.data(), kept}, {to.data(), kept}, {weighing.data(), weights ? kept : 0}, relation});
  }
}

Network build(GraphBuilder& builder, Call& call, const std::vector<std::string>& guesses) {
  Network network = call.run([&](const Control& control) { return builder.build_network(control); });
  network.report.guesses.insert(network.report.guesses.end(), guesses.begin(), guesses.end());
  return network;
}

/// A graph travels as a model with one number for each node.
nb::bytes network_bytes(const Network& network) {
  const std::string bytes =
      to_bytes({.graph = network.graph, .vectors = Matrix(network.graph->node_count(), 1)});
  return nb::bytes(bytes.data(), bytes.size());
}

nb::object to_ids(std::span<const NodeIndex> nodes, const nb::list& ids) {
  nb::object list = nb::steal(PyList_New(std::ssize(nodes)));
  if (!list.is_valid()) throw nb::python_error();
  for (Py_ssize_t index = 0; const NodeIndex node : nodes) {
    PyList_SET_ITEM(list.ptr(), index++, nb::object(ids[node]).release().ptr());
  }
  return list;
}

nb::list walks(const Network& network, Call& call, const nb::list& ids) {
  const auto options = call.get<TrainOptions>();
  nb::list all;
  call.run([&](const Control& control) {
    walk(*network.graph, options, control, [&](const Walks& batch) {
      const nb::gil_scoped_acquire acquire;
      for (std::size_t index = 0; index < batch.size(); ++index) {
        all.append(to_ids(batch[index], ids));
      }
    });
  });
  return all;
}

/// The walks' rows, end to end, each filled up with -1 to the full length.
nb::object walk_array(const Network& network, Call& call) {
  if (network.graph->node_count() > std::numeric_limits<std::int32_t>::max()) {
    throw InputError("the network has too many nodes for an array of int32; use amble.walk");
  }
  const auto options = call.get<TrainOptions>();
  auto rows = std::make_unique<Array<NodeIndex>>();
  std::size_t length = 1;
  call.run([&](const Control& control) {
    walk(*network.graph, options, control, [&](const Walks& batch) {
      length = batch.length;
      rows->reserve(batch.total * length);
      for (std::size_t index = 0; index < batch.size(); ++index) {
        rows->insert(rows->end(), batch[index].begin(), batch[index].end());
        rows->insert(rows->end(), length - batch[index].size(), kNoNode);
      }
    });
  });
  Array<NodeIndex>& held = *rows;
  const nb::capsule owner(rows.release(), [](void* memory) noexcept {
    std::default_delete<Array<NodeIndex>>()(static_cast<Array<NodeIndex>*>(memory));
  });
  return nb::cast(nb::ndarray<nb::numpy, std::int32_t>(held.data(), {held.size() / length, length}, owner));
}

template <class Index>
void bind_indexed(nb::module_& module, nb::class_<GraphBuilder>& builder) {
  const auto exact = nb::arg().noconvert();
  const auto released = nb::call_guard<WithoutGil>();
  module.def("is_symmetric", &is_symmetric<Index>, exact, exact, nb::arg().none(), released);
  builder.def("add_links", &add_links<Index>, exact, exact, nb::arg().none(), nb::arg(), nb::arg(), released);
}

}  // namespace

void bind_graph(nb::module_& module) {
  nb::class_<Network>(module, "Network")
      .def("__len__", [](const Network& network) { return network.graph->node_count(); })
      .def("ids", [](const Network& network) { return to_python(network.graph->ids); })
      .def("summary",
           [](const Network& network) {
             return to_python(frontend::to_record(summarize(*network.graph, network.report)));
           })
      .def("describe",
           [](const Network& network) {
             return in_python_terms(to_text(summarize(*network.graph, network.report)));
           })
      .def("id_columns", [](const Network& network) { return network.report.id_columns; })
      .def("walks", &walks)
      .def("walk_array", &walk_array)
      .def("to_bytes", &network_bytes)
      .def_static("from_bytes", [](const nb::bytes& bytes) {
        return Network{from_bytes({bytes.c_str(), bytes.size()}).graph};
      });
  module.def("read_graph", &read);

  nb::class_<GraphBuilder> builder(module, "GraphBuilder");
  builder.def("__init__", &start_builder)
      .def("add_node", &GraphBuilder::add_node)
      .def("add_nodes", [](GraphBuilder& self, const nb::list& ids) { self.add_nodes(to_strings(ids)); })
      .def("add_numbered_nodes", &add_numbered_nodes)
      .def("build", &build);
  bind_indexed<std::int32_t>(module, builder);
  bind_indexed<std::int64_t>(module, builder);
}

}  // namespace amble::python
