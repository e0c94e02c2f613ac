#pragma once

#include <span>
#include <string>

#include "usage.h"

namespace amble::cli {

/// The text of `amble COMMAND --help`.
std::string command_help(const Usage& usage);

/// The text of `amble --help`.
std::string overview(std::span<const Usage> usages);

/// docs/options.md.
std::string reference_page(std::span<const Usage> usages);

}  // namespace amble::cli
