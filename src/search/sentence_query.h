#pragma once

#include <string_view>
#include <vector>

#include "amble/control.h"
#include "amble/model.h"

namespace amble {

/// A point among the model's vectors for a text: the weighted mean direction of the nodes whose own texts are
/// nearest to it in meaning. `sentences` are the graph's features from a sentence model, which encodes this
/// text too. For use inside with_threads().
std::vector<float> sentence_query(const Model& model, const Features& sentences, std::string_view text,
                                  const Control& control);

}  // namespace amble
