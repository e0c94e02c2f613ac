// The package's `amble` command. It is a module of its own, so that the bindings hold nothing of it.

#include "cli.h"
#include "shared/convert.h"
#include "shared/providers.h"

namespace amble::python {
namespace {

int run_command(const std::vector<std::filesystem::path>& arguments) {
  // Taken as paths, which carry bytes that are not UTF-8.
  const std::vector<std::string> words(arguments.begin(), arguments.end());
  const nb::gil_scoped_release release;
  return cli::run(words, storage(), report_page());
}

}  // namespace
}  // namespace amble::python

NB_MODULE(_command, module) {  // NOLINT(performance-unnecessary-value-param)
  amble::python::provide_text_encoder();
  module.def("run", &amble::python::run_command);
}
