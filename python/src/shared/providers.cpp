#include "shared/providers.h"

#include <nanobind/ndarray.h>

#include "amble/error.h"
#include "amble/text_model.h"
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
          [](const Model& model, const StringList& types, const Path& path) {
            with_parquet([&](nb::handle module) {
              nb::list names;
              for (std::size_t node = 0; node < types.size(); ++node)
                names.append(nb::str(types[node].data(), types[node].size()));
              module.attr("save")(nb::cast(model, nb::rv_policy::reference), names, path);
            });
          }};
}

void encode_texts(const std::string& model, const StringList& texts, std::size_t threads,
                  const TextVectorSink& take) {
  using Rows = nb::ndarray<const float, nb::ndim<2>, nb::c_contig, nb::device::cpu>;
  with_module("amble._text_model", [&](nb::handle module) {
    const nb::object batches = module.attr("encode")(model, to_python(texts), threads);
    for (const nb::handle batch : batches) {
      const auto rows = nb::cast<Rows>(batch[1]);
      const float* row = rows.data();
      for (const std::size_t index : nb::cast<std::vector<std::size_t>>(batch[0])) {
        take(index, {row, rows.shape(1)});
        row += rows.shape(1);
      }
    }
  });
}

}  // namespace

void provide_text_encoder() {
  set_text_encoder(encode_texts);
}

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
