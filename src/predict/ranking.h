#pragma once

#include "amble/predict.h"
#include "predict/link_scorer.h"

namespace amble {

/// Predictor::predict() and Predictor::score(), for checked arguments. For use inside with_threads().
std::vector<std::vector<LikelyLink>> rank_links(const LinkScorer& scorer, std::span<const Query> queries,
                                                const PredictOptions& options, const Candidates& candidates,
                                                const Control& control);
std::vector<float> score_links(const LinkScorer& scorer, std::span<const Link> links, const Control& control);

}  // namespace amble
