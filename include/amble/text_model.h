#pragma once

#include <cstddef>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "amble/features.h"

namespace amble {

/// Takes the vector of the text at this index. It may throw, which must end the encoding.
using TextVectorSink = std::function<void(std::size_t index, std::span<const float> vector)>;

/// Runs the sentence model of this name on up to so many threads. It gives `take` one vector of unit length
/// for each text, all of one size, in any order and on the calling thread. Throws InputError if it cannot.
using TextEncoder = std::function<void(const std::string& model, const StringList& texts, std::size_t threads,
                                       const TextVectorSink& take)>;

/// The library runs no neural network itself: the two functions below, and text given to a model that was
/// trained with it, need the program's encoder. Set it once, before any other call. The Python package does.
void set_text_encoder(TextEncoder encoder);

struct TextOptions {
  /// A folder, or a name that the encoder knows.
  std::optional<std::string> text_model;
};

std::vector<Option> options_of(TextOptions& options);

/// For read_graph(): a source without rows, which stands for what the model makes of the texts that are read.
/// read_change() needs none, and uses the model of the known graph.
FeatureSource encoded_texts(const std::string& model);

/// For add_features(): what the model makes of one text for each node. Throws InputError if all are empty.
FeatureMatrix text_features(const std::string& model, const StringList& texts, const Control& control = {});

}  // namespace amble
