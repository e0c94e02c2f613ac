#include "amble/error.h"
#include "bindings.h"
#include "shared/providers.h"
#include "shutdown.h"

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

}  // namespace
}  // namespace amble::python

NB_MODULE(_core, module) {  // NOLINT(performance-unnecessary-value-param)
  namespace python = amble::python;
  // Objects that a notebook still holds at exit are no leak of ours.
  nanobind::set_leak_warnings(false);
  nanobind::register_exception_translator(python::translate);
  module.attr("version") = AMBLE_VERSION;
  python::stop_work_at_exit();
  python::provide_text_encoder();
  python::bind_call(module);
  python::bind_columns(module);
  python::bind_features(module);
  python::bind_graph(module);
  python::bind_model(module);
  python::bind_search(module);
  python::bind_predict(module);
  python::bind_groups(module);
  python::bind_evaluation(module);
  python::bind_report(module);
}
