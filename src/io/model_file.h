#pragma once

#include "amble/control.h"
#include "amble/model.h"
#include "amble/train.h"
#include "io/safetensors.h"

namespace amble {

void write_model(const Model& model, absl::FunctionRef<void(std::string_view)> sink);

/// The result keeps every invariant of Graph and Model.
Model read_model(const TensorReader& reader, Keep keep);

}  // namespace amble
