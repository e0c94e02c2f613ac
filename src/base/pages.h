#pragma once

#include "amble/matrix.h"

namespace amble {

/// The matrix with zeros below it, up to so many rows, made by handing its pages over without a copy; its own
/// values are then lost. Where it is small or the system cannot do that, the result is empty and it stays as
/// it is.
Matrix grown_in_place(Matrix& matrix, std::size_t rows);

}  // namespace amble
