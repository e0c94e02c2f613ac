#pragma once

#include "report.h"
#include "storage.h"

// What the package adds to the library, by calling its Python modules. For use without the GIL.

namespace amble::python {

/// Files of every format, with Parquet through amble._storage.
const frontend::Storage& storage();
/// Gives the library its encoder of texts, through amble._text_model.
void provide_text_encoder();
/// Through amble._report.
frontend::ReportPage report_page();

}  // namespace amble::python
