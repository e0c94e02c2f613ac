#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string_view>

#include "amble/validation.h"

namespace amble {

/// Whether they rise from 0 to `total`.
bool are_offsets(std::span<const std::uint64_t> offsets, std::uint64_t total);

/// The first rule of Graph that it breaks, or nothing. One pass over its arrays, on the threads of the
/// caller's with_threads(), and no memory.
std::string_view broken_rule(const Graph& graph);

/// The same graph, marked as one that keeps the rules. A graph never changes, so the mark holds for good.
std::shared_ptr<const Graph> known_valid(std::shared_ptr<const Graph> graph);
/// A graph whose arcs and ids amble has sorted and numbered. It gets the mark unless what it was given, such
/// as an id that is not UTF-8, breaks a rule.
std::shared_ptr<const Graph> marked_if_valid(Graph built, const Control& control);
/// validate(), unless it has that mark.
void validate_once(const std::shared_ptr<const Graph>& graph, const Control& control);

}  // namespace amble
