#pragma once

#include "amble/matrix.h"
#include "linalg/tall_products.h"
#include "train/row_layout.h"

/// Between the two ways in which ranks share a table: each with some whole rows, or with a slice of the
/// columns. All ranks make the same calls.
namespace amble {

/// One rank's share of the columns. The shares differ by one column at most, and rank 0 has a widest.
RowLayout slice_of(std::size_t dimensions, std::size_t rank, std::size_t ranks, Precision precision);

/// This rank's table in `layout`, whose dimensions are the view's columns.
Matrix slices_of_rows(const TallView& rows, const RowLayout& layout);

/// The reverse, with padded columns.
TallMatrix rows_of_slices(const Matrix& table, const RowLayout& layout, Collective* ranks);

}  // namespace amble
