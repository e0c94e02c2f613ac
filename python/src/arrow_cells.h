#pragma once

#include <string_view>

#include "arrow_abi.h"
#include "column.h"

namespace amble::python {

/// Reads the cells of one array, which must outlive the result. For a type that has no cells, the result
/// throws InputError when called, so that such a column is harmless while unused.
Fill arrow_fill(const ArrowSchema& schema, const ArrowArray& array, std::string_view column_name);

bool is_arrow_text(const ArrowSchema& schema);
/// HeldColumn::origin of this type.
std::string arrow_kind(const ArrowSchema& schema);

}  // namespace amble::python
