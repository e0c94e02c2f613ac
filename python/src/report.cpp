#include "report.h"

#include "amble/model_labels.h"
#include "call.h"

namespace amble::python {
namespace {

nb::dict report_content(Call& call, const Model& model, const nb::list& nodes) {
  const auto options = call.get<frontend::ReportOptions>();
  const auto read_options = call.get<ReadOptions>();
  const Inputs inputs = to_inputs(nodes);
  return to_python(call.run([&](const Control& control) {
    const auto labels =
        inputs.empty()
            ? std::nullopt
            : std::optional(read_labels(*model.graph, LabelUse::kTruth, inputs, read_options, control));
    return frontend::report_content(model, labels, options, control);
  }));
}

}  // namespace

void bind_report(nb::module_& module) {
  module.def("report_content", &report_content);
  module.def("check_report_path",
             [](const std::filesystem::path& path, const std::vector<std::filesystem::path>& inputs) {
               frontend::check_report_path(path, inputs);
             });
}

}  // namespace amble::python
