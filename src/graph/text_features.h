#pragma once

#include <span>
#include <string>

#include "amble/control.h"
#include "amble/features.h"
#include "amble/matrix.h"

namespace amble {

/// The features that a sentence model made, or null.
const Features* find_text_features(const Graph& graph);

/// Throws InputError unless the change's texts were encoded as the known ones were.
void require_same_text_model(const Graph& known, const Graph& change);

/// Removes the source that encoded_texts() made, and returns its model; "" if there is none.
std::string take_text_model(FeatureInputs& features);

/// A row for each text. For use inside with_threads(), as is the next.
Matrix encode_texts(const std::string& model, const StringList& texts, const Control& control);

/// texts[i] belongs to nodes[i]. A node's texts are joined in order, each distinct one once. A node with no
/// text, or only blanks, has no row. Throws InputError if that is every node.
Features text_features(const std::string& model, const StringList& texts, std::span<const NodeIndex> nodes,
                       NodeIndex node_count, const Control& control);

}  // namespace amble
