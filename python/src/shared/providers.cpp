#include "shared/providers.h"

#include "amble/error.h"
#include "shared/convert.h"

namespace amble::python {
namespace {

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
  return with_module("amble._storage", action);
}

frontend::Parquet parquet() {
  using Path = std::filesystem::path;
  return {
      .check_installed = [] { with_parquet([](nb::handle module) { module.attr("check_installed")(); }); },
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

}  // namespace

const frontend::Storage& storage() {
  static const frontend::Storage kStorage(parquet());
  return kStorage;
}

frontend::ReportPage report_page() {
  static constexpr const char* kModule = "amble._report";
  return {.check_installed =
              [] { with_module(kModule, [](nb::handle module) { module.attr("check_installed")(); }); },
          .render =
              [](const Model& model, const frontend::Record& content) {
                return with_module(kModule, [&](nb::handle module) {
                  return nb::cast<std::string>(
                      module.attr("render")(nb::cast(model, nb::rv_policy::reference), to_python(content)));
                });
              }};
}

}  // namespace amble::python
