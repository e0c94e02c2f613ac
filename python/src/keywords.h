#pragma once

#include <span>
#include <string>
#include <string_view>

#include "bindings.h"

// Options as Python's keyword arguments.

namespace amble::python {

/// Sets each of `options` that `keywords` names. None leaves an option as it is.
void set_options(std::span<const Option> options, const nb::dict& keywords);

/// Throws TypeError for a keyword outside the named set, and InputError for a value that is not allowed.
void check_keywords(std::string_view set, const nb::dict& keywords);

/// For each set of keywords, a list of tuples: name, kind, help, default, choices.
nb::dict declared_keywords();

}  // namespace amble::python
