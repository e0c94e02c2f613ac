#pragma once

#include "amble/control.h"
#include "amble/model.h"
#include "amble/train.h"
#include "io/model/load.h"
#include "io/model/model_parts.h"

namespace amble {

/// The large parts of a model, which need not be in memory.
struct ModelRows {
  RowSource vectors;
  TableSources tables;

  static ModelRows of(const Model& model);
};

/// With `rows` in the place of the model's own vectors and tables.
void write_model(const Model& model, const ModelRows& rows, const ByteSink& sink);

void scan_vectors(const TensorReader& reader, const VectorConsumer& consume);

/// The result keeps every invariant of Graph and Model.
Model read_model(const TensorReader& reader, Keep keep);

}  // namespace amble
