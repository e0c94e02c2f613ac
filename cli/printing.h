#pragma once

#include <string>
#include <vector>

#include "record.h"

namespace amble::cli {

using namespace frontend;  // NOLINT(google-build-using-namespace): every command is written in its terms

std::string to_json(const Record& record);
std::string to_json(const std::vector<Record>& rows);

/// A "name  value" line for each field, and then a table for each list of records.
std::string to_lines(const Record& record);
/// Aligned columns under a header. All rows have the same fields.
std::string to_table(const std::vector<Record>& rows);

}  // namespace amble::cli
