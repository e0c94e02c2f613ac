#pragma once

#include <string>

#include "io/model/model_file.h"
#include "predict/fit.h"
#include "store/index.h"

namespace amble {

/// The rows of a model with the index that it would get if it were large.
inline ModelRows indexed_rows(const Model& model) {
  ModelRows rows = ModelRows::of(model);
  rows.add_index = index_of(*model.graph, rows.vectors, evidence_of(*model.graph, {}));
  return rows;
}

inline std::string indexed_bytes(const Model& model) {
  std::string bytes;
  write_model(model, indexed_rows(model), ByteSink::of(bytes));
  return bytes;
}

}  // namespace amble
