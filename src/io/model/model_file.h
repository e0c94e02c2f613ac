#pragma once

#include "amble/control.h"
#include "amble/model.h"
#include "amble/train.h"
#include "io/model/load.h"
#include "io/model/model_parts.h"

namespace amble {

inline constexpr const char* kVectorsTensor = "vectors";
/// What the names of an index's tensors start with. They follow from the rest of the model.
inline constexpr const char* kIndexPrefix = "index.";

/// The large parts of a model, which need not be in memory.
struct ModelRows {
  RowSource vectors;
  TableSources tables;
  /// If set, adds an index to a model file.
  std::function<void(TensorWriter&)> add_index;

  static ModelRows of(const Model& model);
};

/// With `rows` in the place of the model's own vectors and tables.
void write_model(const Model& model, const ModelRows& rows, const ByteSink& sink);

void scan_vectors(const TensorReader& reader, const VectorConsumer& consume);

/// The result keeps every invariant of Graph and Model.
Model read_model(const TensorReader& reader, Keep keep);
/// Only what is small, or names the nodes: read_graph_outline(), the predictor's tables, and no vectors.
Model read_model_outline(const TensorReader& reader);

}  // namespace amble
