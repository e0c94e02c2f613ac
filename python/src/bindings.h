#pragma once

#include "shared/convert.h"

namespace amble::python {

void bind_call(nb::module_& module);
void bind_columns(nb::module_& module);
void bind_features(nb::module_& module);
void bind_graph(nb::module_& module);
void bind_model(nb::module_& module);
void bind_search(nb::module_& module);
void bind_predict(nb::module_& module);
void bind_groups(nb::module_& module);
void bind_evaluation(nb::module_& module);
void bind_report(nb::module_& module);

}  // namespace amble::python
