#include "amble/features.h"

#include <nanobind/ndarray.h>

#include "amble/text_model.h"
#include "call.h"

namespace amble::python {
namespace {

template <class T, std::size_t kRank = 1>
using Values = nb::ndarray<const T, nb::ndim<kRank>, nb::c_contig, nb::device::cpu>;

FeatureMatrix dense(std::string name, const Values<float, 2>& values) {
  return dense_features(std::move(name), values.shape(1), {values.data(), values.size()});
}

FeatureMatrix sparse(std::string name, std::uint64_t row_count, std::uint64_t column_count,
                     const Values<std::int64_t>& rows, const Values<std::int64_t>& columns,
                     const Values<float>& values) {
  return sparse_features(std::move(name), {row_count,
                                           column_count,
                                           {rows.data(), rows.size()},
                                           {columns.data(), columns.size()},
                                           {values.data(), values.size()}});
}

FeatureMatrix encoded(Call& call, const nb::list& texts) {
  const std::string model = call.get<TextOptions>().text_model.value_or("");
  const StringList spelt = to_strings(texts);
  return call.run([&](const Control& control) { return text_features(model, spelt, control); });
}

/// Leaves the matrix empty.
void add_matrix(FeatureInputs& inputs, FeatureMatrix& matrix, const std::string& type) {
  inputs.sources.push_back({std::exchange(matrix, {}), type});
}

void add_tables(FeatureInputs& inputs, const nb::list& tables, const std::string& type) {
  for (const Input& input : to_inputs(tables))
    std::visit([&](const auto& table) { inputs.sources.push_back({table, type}); }, input);
}

void add_text_model(FeatureInputs& inputs, const Call& call) {
  if (const auto model = call.get<TextOptions>().text_model) inputs.sources.push_back(encoded_texts(*model));
}

Network with_features(Call& call, const Network& network, const FeatureInputs& features) {
  return call.run([&](const Control& control) {
    Graph graph = *network.graph;
    const ReadReport added = add_features(graph, features, control);
    ReadReport report = network.report;
    std::ranges::copy(added.guesses, std::back_inserter(report.guesses));
    std::ranges::copy(added.unused_columns, std::back_inserter(report.unused_columns));
    return Network{std::make_shared<const Graph>(std::move(graph)), report};
  });
}

}  // namespace

void bind_features(nb::module_& module) {
  nb::class_<FeatureMatrix>(module, "FeatureMatrix");  // NOLINT(bugprone-unused-raii)
  module.def("dense_features", &dense, nb::call_guard<WithoutGil>());
  module.def("sparse_features", &sparse, nb::call_guard<WithoutGil>());
  module.def("text_features", &encoded);
  nb::class_<FeatureInputs>(module, "FeatureInputs")
      .def("__init__",
           [](FeatureInputs* inputs, std::vector<std::string> columns) {
             new (inputs) FeatureInputs{.columns = std::move(columns)};
           })
      .def("__bool__",
           [](const FeatureInputs& inputs) { return !inputs.sources.empty() || !inputs.columns.empty(); })
      .def("add_matrix", &add_matrix)
      .def("add_text_model", &add_text_model)
      .def("add_tables", &add_tables);
  module.def("with_features", &with_features);
}

}  // namespace amble::python
