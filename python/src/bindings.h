#pragma once

#include <nanobind/nanobind.h>
#include <nanobind/stl/filesystem.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/string_view.h>
#include <nanobind/stl/vector.h>

#include "amble/read.h"
#include "record.h"
#include "storage.h"

namespace amble::python {

namespace nb = nanobind;

void bind_call(nb::module_& module);
void bind_columns(nb::module_& module);
void bind_graph(nb::module_& module);
void bind_model(nb::module_& module);
void bind_search(nb::module_& module);
void bind_evaluation(nb::module_& module);
void bind_report(nb::module_& module);

nb::object to_python(const OptionValue& value);
nb::dict to_python(const cli::Record& record);
nb::list to_python(const std::vector<cli::Record>& rows);
nb::list to_python(const StringList& texts);
/// Valid while the str lives.
std::string_view utf8_of(nb::handle text);
StringList to_strings(const nb::list& texts);

/// From a path or a Table. Needs the GIL.
Input to_input(nb::handle source);

/// Files of every format, with Parquet through amble._parquet. For use without the GIL.
const cli::Storage& storage();

}  // namespace amble::python
