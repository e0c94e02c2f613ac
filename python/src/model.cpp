#include <nanobind/ndarray.h>
#include <nanobind/stl/shared_ptr.h>

#include <algorithm>

#include "amble/drift.h"
#include "amble/features.h"
#include "amble/open_model.h"
#include "amble/train.h"
#include "amble/update.h"
#include "call.h"
#include "results.h"
#include "shared/providers.h"

namespace amble::python {
namespace {

using Path = std::filesystem::path;
using Vectors = nb::ndarray<nb::numpy, const float, nb::ndim<2>, nb::c_contig, nb::device::cpu>;
using NodeVector = nb::ndarray<nb::numpy, const float, nb::ndim<1>, nb::c_contig, nb::device::cpu>;
using Kinds = std::vector<std::uint8_t>;

/// Where a model keeps the Python types of its ids; amble/_ids.py says what the numbers mean.
constexpr const char* kIdKinds = "python.id_kinds";

Model with_kinds(Model model, const Kinds& kinds) {
  if (!kinds.empty()) model.metadata[kIdKinds].assign(kinds.begin(), kinds.end());
  return model;
}

Kinds id_kinds(const std::map<std::string, std::string>& metadata) {
  const auto found = metadata.find(kIdKinds);
  return found == metadata.end() ? Kinds() : Kinds(found->second.begin(), found->second.end());
}

Model train_model(Call& call, const Network& network, const Kinds& kinds, const Model* start,
                  const Model* earlier) {
  const auto options = call.get<TrainOptions>();
  auto files = call.get<TrainFiles>();
  files.init_model = start;
  files.align_model = earlier;
  Model model = call.run([&](const Control& control) {
    if (control.on_note) control.note(to_text(summarize(*network.graph, network.report)));
    return storage().train(network.graph, options, control, files, Keep::kEverything);
  });
  return with_kinds(std::move(model), kinds);
}

Model make_model(const nb::list& ids, const Vectors& vectors, const Kinds& kinds) {
  GraphBuilder builder;
  builder.add_nodes(to_strings(ids));
  Model model{.graph = std::make_shared<Graph>(builder.build()),
              .vectors = Matrix(vectors.shape(0), vectors.shape(1))};
  std::copy_n(vectors.data(), vectors.size(), model.vectors.data());
  return with_kinds(std::move(model), kinds);
}

Network read_model_change(Call& call, const Model& model, const nb::list& edges, const nb::list& nodes,
                          const FeatureInputs& features) {
  const Inputs edge_input = to_inputs(edges);
  const Inputs node_input = to_inputs(nodes);
  const auto options = call.get<ReadOptions>();
  return call.run([&](const Control& control) {
    return read_change(*model.graph, edge_input, node_input, features, options, control);
  });
}

/// The model, the old one's rows that are gone, and the change's that were added.
nb::tuple update_model(Call& call, const Model& model, const Network& change, const nb::list& remove) {
  auto options = call.get<UpdateOptions>();
  const auto read_options = call.get<ReadOptions>();
  const Inputs tables = to_inputs(remove);
  Updated updated = call.run([&](const Control& control) {
    options.remove = read_removal(*model.graph, tables, read_options, control);
    Updated result = update(model, *change.graph, options, control);
    control.note(to_text(result.counts));
    return result;
  });
  return nb::make_tuple(std::move(updated.model), updated.removed, updated.added);
}

nb::dict drift_by_node(Call& call, const Model& earlier, const Model& later, const nb::list& ids) {
  const auto drifts = call.run([&](const Control& control) { return drift(earlier, later, control); });
  nb::dict by_node;
  for (const NodeDrift& one : drifts) by_node[nb::object(ids[one.node])] = one.drift;
  return by_node;
}

nb::list history(const std::vector<LossRecord>& losses) {
  nb::list records;
  for (const LossRecord& loss : losses) records.append(to_python(frontend::to_record(loss)));
  return records;
}

nb::bytes model_bytes(const Model& model) {
  const std::string bytes = to_bytes(model);
  return nb::bytes(bytes.data(), bytes.size());
}

// Of other files only .npy could stay open, and np.save() overwrites those in place.
OpenModel open_model(Call& call, const Path& path) {
  return call.run([&](const Control& control) {
    if (is_model_file(path)) return OpenModel(path, control);
    return OpenModel(storage().load(path, control, Keep::kEverything));
  });
}

void bind_open_model(nb::module_& module) {
  nb::class_<OpenModel>(module, "OpenModel")
      .def("is_whole", &OpenModel::is_whole)
      .def("whole",
           [](const OpenModel& model, Call& call) {
             return call.run([&](const Control& control) { return model.whole(control); });
           })
      .def(
          "vector",
          [](const OpenModel& model, NodeIndex node) {
            return NodeVector(model.vector(node).data(), {model.dimensions()});
          },
          nb::rv_policy::reference_internal)
      .def("network", [](const OpenModel& model) { return Network{model.graph()}; })
      .def("options", [](const OpenModel& model) { return to_python(frontend::to_record(model.options())); })
      .def("dimensions", &OpenModel::dimensions)
      .def("history", [](const OpenModel& model) { return history(model.history()); })
      .def("id_kinds", [](const OpenModel& model) { return id_kinds(model.metadata()); });
  module.def("open_model", &open_model);
}

}  // namespace

void bind_model(nb::module_& module) {
  bind_open_model(module);
  nb::class_<Model>(module, "Model")
      .def(
          "vectors",
          [](const Model& model) {
            return Vectors(model.vectors.data(), {model.vectors.rows(), model.vectors.columns()});
          },
          nb::rv_policy::reference_internal)
      .def("network", [](const Model& model) { return Network{model.graph}; })
      .def("options", [](const Model& model) { return to_python(frontend::to_record(model.options)); })
      .def("dimensions", [](const Model& model) { return model.vectors.columns(); })
      .def("history", [](const Model& model) { return history(model.history); })
      .def("id_kinds", [](const Model& model) { return id_kinds(model.metadata); })
      .def("set_id_kinds",
           [](Model& model, const Kinds& kinds) { model = with_kinds(std::move(model), kinds); })
      .def("save",
           [](const Model& model, Call& call, const Path& path) {
             const auto options = call.get<ExportOptions>();
             call.run([&](const Control& control) { storage().save(model, path, control, options); });
           })
      .def(
          "query_vectors",
          [](const Model& model, const std::string& relation) { return query_vectors(model, relation); },
          nb::call_guard<WithoutGil>())
      .def("to_bytes", &model_bytes)
      .def_static("from_bytes", [](const nb::bytes& bytes) {
        return from_bytes({bytes.c_str(), bytes.size()});
      });
  module.def("train", &train_model, nb::arg(), nb::arg(), nb::arg(), nb::arg().none(), nb::arg().none());
  module.def("read_change", &read_model_change);
  module.def("empty_network", [] { return Network{std::make_shared<const Graph>()}; });
  module.def("update", &update_model);
  module.def("drift", &drift_by_node);
  module.def("make_model", &make_model);
  module.def("check_output",
             [](const Path& path, const std::vector<Path>& inputs) { check_output(path, inputs); });
  module.def(
      "save_bytes",
      [](const nb::ndarray<const std::uint8_t, nb::ndim<1>, nb::c_contig>& bytes, const Path& path) {
        save_text({reinterpret_cast<const char*>(bytes.data()), bytes.size()}, path);
      },
      nb::call_guard<WithoutGil>());
}

}  // namespace amble::python
