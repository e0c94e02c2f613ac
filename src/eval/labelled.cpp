#include "eval/labelled.h"

#include <fmt/format.h>

#include <algorithm>

#include "amble/error.h"
#include "base/compose.h"
#include "base/shown.h"
#include "graph/id_lookup.h"

namespace amble {
namespace {

void check_shape(const Labels& labels) {
  const auto is_valid = [&](const std::vector<std::uint32_t>& own) {
    return !own.empty() && own.size() <= labels.names.size() && std::ranges::max(own) < labels.names.size();
  };
  if (labels.of_node.size() != labels.ids.size() || !std::ranges::all_of(labels.of_node, is_valid)) {
    throw InputError("each labelled node needs one or more indices into the labels' names");
  }
}

}  // namespace

Labelled match_labels(const Model& model, const Labels& labels, bool skip_missing, const Control& control) {
  check_shape(labels);
  const std::vector<NodeIndex> nodes = positions_in(model.graph->ids, labels.ids);
  Labelled labelled;
  std::vector<bool> occurs(labels.names.size());
  std::size_t zeros = 0;
  for (std::size_t index = 0; index < nodes.size(); ++index) {
    if (nodes[index] == kNoNode) continue;
    labelled.nodes.push_back({nodes[index], labels.of_node[index]});
    labelled.multi_label |= labels.of_node[index].size() > 1;
    for (const std::uint32_t label : labels.of_node[index]) occurs[label] = true;
    if (is_zero(model.vectors.row(nodes[index]))) ++zeros;
  }
  if (const std::size_t missing = nodes.size() - labelled.nodes.size(); missing > 0) {
    const std::string_view id = labels.ids[std::ranges::find(nodes, kNoNode) - nodes.begin()];
    const std::string cause = fmt::format("{} of the {} labelled nodes have no vector, the first being {}",
                                          missing, nodes.size(), shown(id));
    if (labelled.nodes.empty())
      throw InputError(fmt::format("{}.{}", cause, suggestions_for(id, model.graph->ids)));
    if (!skip_missing) {
      throw InputError(compose("{}. Train with the same {}, or leave them out with {}.", cause,
                               mention("nodes"), mention("skip_missing", true)));
    }
    control.note(cause + "; they are left out.");
  }
  if (zeros > 0) {
    control.note(fmt::format("{} of the {} labelled nodes have a zero vector, and count like the others.",
                             zeros, labelled.nodes.size()));
  }
  labelled.distinct = static_cast<std::size_t>(std::count(occurs.begin(), occurs.end(), true));
  if (labelled.distinct < 2) throw InputError("there must be at least two different labels");
  return labelled;
}

Option skip_missing_option(bool& field) {
  return {field, "skip_missing",
          "Leave out labelled nodes that have no vector, which are otherwise an error"};
}

}  // namespace amble
