#pragma once

#include <string>
#include <vector>

#include "amble/option.h"

namespace amble::cli {

struct Field;

/// Named results in order: one row of a table, one JSON object, one Python dict.
using Record = std::vector<Field>;

struct Field {
  std::string name;
  std::variant<OptionValue, std::vector<std::uint64_t>, Record, std::vector<Record>, std::vector<Message>>
      value;
};

std::string to_json(const Record& record);
std::string to_json(const std::vector<Record>& rows);

/// A "name  value" line for each field, and then a table for each list of records.
std::string to_lines(const Record& record);
/// Aligned columns under a header. All rows have the same fields.
std::string to_table(const std::vector<Record>& rows);

}  // namespace amble::cli
