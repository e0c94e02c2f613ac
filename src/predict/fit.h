#pragma once

#include <map>
#include <memory>
#include <string>

#include "amble/control.h"
#include "predict/hidden_links.h"
#include "predict/link_weights.h"

namespace amble {

/// LinkWeights for the signals of the links alone.
inline constexpr const char* kFilterWeightsTable = "predictor.filter";
/// Of a model that was trained for links: LinkWeights for all signals, and PathRules.
inline constexpr const char* kJoinedWeightsTable = "predictor.joined";
inline constexpr const char* kPathRulesTable = "predictor.paths";

/// Fits on a sample of the graph's own links, each held out in its turn. The sample's cost is bounded by the
/// size of the graph. For use inside with_threads(), as are the others.
LinkWeights fit_filter_weights(const LinkEvidence& evidence, const Control& control);

/// Null if the graph has no links.
std::shared_ptr<const LinkEvidence> evidence_of(const Graph& graph, const Control& control);
/// The same weights as kFilterWeightsTable, or no table without evidence.
std::map<std::string, Matrix> fit_filter(const LinkEvidence* evidence, const Control& control);
/// The most that those two hold.
std::uint64_t fit_filter_bytes(const Graph& graph);

/// Mines paths in the visible links, and fits the weights of all signals on the hidden ones, which `learnt`
/// must not have seen. Returns kJoinedWeightsTable, and kPathRulesTable if there are rules.
std::map<std::string, Matrix> fit_link_weights(const HiddenLinks& hidden, const LinkModel& learnt,
                                               const Control& control);
/// The most that fit_link_weights() holds, for links that were hidden from this graph.
std::uint64_t fit_link_weights_bytes(const Graph& graph);

/// Roughly how long fit_filter() takes.
double fit_filter_seconds(const Graph& graph);

}  // namespace amble
