#include "serve/unknown_names.h"

#include <fmt/format.h>

#include "amble/error.h"
#include "base/shown.h"

namespace amble {

bool UnknownNames::check(NodeIndex node, std::string_view name) {
  if (node == kNoNode) ids_.add(name);
  return node != kNoNode;
}

void UnknownNames::report(bool usable, std::string_view fate, const Control& control) const {
  if (!usable && relations_.size() > 0) {
    std::vector<std::string> known;
    for (const Relation& relation : graph_.relations) known.push_back(relation.name);
    throw InputError(fmt::format("{}: there is no relation {}. {}", what_, shown(relations_.ids()[0]),
                                 known.empty() ? "The model has none." : "They are: " + listed(known)));
  }
  if (!usable && ids_.size() > 0) {
    const std::string_view first = ids_.ids()[0];
    throw InputError(fmt::format("{}: the model knows nothing in it. There is no node {}.{}", what_,
                                 shown(first), suggestions_for(first, graph_.ids)));
  }
  for (const auto& [names, kind] : {std::pair(&ids_, "id"), std::pair(&relations_, "relation")}) {
    if (names->size() == 0) continue;
    control.note(fmt::format("{} has {} unknown {}{}, {}: {}", printable(what_), names->size(), kind,
                             names->size() == 1 ? "" : "s", fate, listed(names->to_vector())));
  }
}

}  // namespace amble
