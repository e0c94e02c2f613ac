#pragma once

#include <string>
#include <vector>

#include "amble/option.h"

namespace amble::frontend {

struct Field;

/// Named results in order: one row of a table, one JSON object, one Python dict.
using Record = std::vector<Field>;

struct Field {
  std::string name;
  std::variant<OptionValue, std::vector<std::uint64_t>, Record, std::vector<Record>, std::vector<Message>>
      value;
};

}  // namespace amble::frontend
