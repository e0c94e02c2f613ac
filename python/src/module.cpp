#include "amble/error.h"
#include "bindings.h"
#include "cli.h"
#include "keywords.h"

namespace amble::python {
namespace {

void raise(const char* type, const Error& error) {
  const nb::object errors = nb::module_::import_("amble._errors");
  PyErr_SetObject(errors.attr(type).ptr(), in_python_terms(error.message()).ptr());
}

void translate(const std::exception_ptr& thrown, void* /*payload*/) {
  try {
    std::rethrow_exception(thrown);
  } catch (const InputError& error) {
    raise("InputError", error);
  } catch (const Error& error) {
    raise("Error", error);
  }
}

/// Calls `action` with a module of the package, and turns the package's exceptions back into the library's.
template <class Action>
auto with_module(const char* name, const Action& action) {
  const nb::gil_scoped_acquire acquire;
  try {
    return action(nb::module_::import_(name));
  } catch (const nb::python_error& error) {
    const nb::object errors = nb::module_::import_("amble._errors");
    if (error.matches(errors.attr("InputError"))) throw InputError(nb::str(error.value()).c_str());
    if (error.matches(errors.attr("Error"))) throw Error(nb::str(error.value()).c_str());
    throw;
  }
}

template <class Action>
auto with_parquet(const Action& action) {
  return with_module("amble._parquet", action);
}

cli::Parquet parquet() {
  using Path = std::filesystem::path;
  return {.check_installed = [] { with_parquet([](nb::handle module) { module.attr("arrow")(); }); },
          .read_table =
              [](const Path& path) {
                return with_parquet(
                    [&](nb::handle module) { return nb::cast<Table>(module.attr("read_table")(path)); });
              },
          .load =
              [](const Path& path) {
                return with_parquet([&](nb::handle module) {
                  const nb::object model = module.attr("load")(path);
                  return std::move(nb::cast<Model&>(model));
                });
              },
          .save =
              [](const Model& model, const Path& path) {
                with_parquet([&](nb::handle module) {
                  module.attr("save")(nb::cast(model, nb::rv_policy::reference), path);
                });
              }};
}

cli::ReportPage report_page() {
  static constexpr const char* kModule = "amble._report";
  return {.check_installed =
              [] { with_module(kModule, [](nb::handle module) { module.attr("check_installed")(); }); },
          .render =
              [](const Model& model, const cli::Record& content) {
                return with_module(kModule, [&](nb::handle module) {
                  return nb::cast<std::string>(
                      module.attr("render")(nb::cast(model, nb::rv_policy::reference), to_python(content)));
                });
              }};
}

int run_command(const std::vector<std::filesystem::path>& arguments) {
  // Taken as paths, which carry bytes that are not UTF-8.
  const std::vector<std::string> words(arguments.begin(), arguments.end());
  const nb::gil_scoped_release release;
  return cli::run(words, storage(), report_page());
}

}  // namespace

const cli::Storage& storage() {
  static const cli::Storage kStorage(parquet());
  return kStorage;
}

}  // namespace amble::python

NB_MODULE(_core, module) {  // NOLINT(performance-unnecessary-value-param)
  namespace python = amble::python;
  // Objects that a notebook still holds at exit are no leak of ours.
  nanobind::set_leak_warnings(false);
  nanobind::register_exception_translator(python::translate);
  module.attr("version") = AMBLE_VERSION;
  module.def("run_command", &python::run_command);
  python::bind_call(module);
  python::bind_columns(module);
  python::bind_graph(module);
  python::bind_model(module);
  python::bind_search(module);
  python::bind_evaluation(module);
  python::bind_report(module);
}
