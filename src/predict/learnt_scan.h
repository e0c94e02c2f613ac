#pragma once

#include <optional>
#include <span>
#include <vector>

#include "predict/signals.h"

namespace amble {

/// So many questions share one pass over the vectors.
inline constexpr std::size_t kQuestionsPerTask = 32;

/// For each question, the `most` allowed targets to which the LinkModel gives the highest logits, in no
/// order. Unless `exact` decides, a very large model is not scanned, and its vectors only rank the other
/// candidates.
std::vector<std::vector<NodeIndex>> scan_learnt(
    const LinkEvidence& evidence, std::span<const LinkQuestion> questions, std::size_t most,
    std::optional<bool> exact, absl::FunctionRef<bool(std::size_t question, NodeIndex)> allows);

}  // namespace amble
