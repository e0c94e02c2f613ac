#pragma once

#include <nanobind/nanobind.h>
#include <nanobind/stl/filesystem.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/string_view.h>
#include <nanobind/stl/vector.h>

#include "amble/read.h"
#include "record.h"

namespace amble::python {

namespace nb = nanobind;

nb::object to_python(const OptionValue& value);
nb::dict to_python(const frontend::Record& record);
nb::list to_python(const std::vector<frontend::Record>& rows);
nb::list to_python(const StringList& texts);
/// A message of the library, with its options as keyword arguments: walk_length=40, directed=False.
nb::str in_python_terms(const Message& message);

/// Valid while the str lives.
std::string_view utf8_of(nb::handle text);
StringList to_strings(const nb::list& texts);

/// From a list of paths and Tables. Needs the GIL.
Inputs to_inputs(const nb::list& sources);

}  // namespace amble::python
