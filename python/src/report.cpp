#include "report.h"

#include "call.h"

namespace amble::python {
namespace {

nb::dict report_content(Call& call, const Model& model, nb::handle nodes) {
  const auto options = call.get<cli::ReportOptions>();
  const auto read_options = call.get<ReadOptions>();
  const auto input = nodes.is_none() ? std::nullopt : std::optional(to_input(nodes));
  return to_python(call.run([&](const Control& control) {
    const auto labels = input ? std::optional(read_labels(*input, read_options, control)) : std::nullopt;
    return cli::report_content(model, labels, options, control);
  }));
}

}  // namespace

void bind_report(nb::module_& module) {
  module.def("report_content", &report_content, nb::arg(), nb::arg(), nb::arg().none());
  module.def("check_report_path",
             [](const std::filesystem::path& path, const std::vector<std::filesystem::path>& inputs) {
               cli::check_report_path(path, inputs);
             });
}

}  // namespace amble::python
