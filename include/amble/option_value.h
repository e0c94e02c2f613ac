#pragma once

#include <cstdint>
#include <string>
#include <variant>
#include <vector>

namespace amble {

/// What an option holds; monostate when it is unset.
using OptionValue = std::variant<std::monostate, bool, std::int64_t, double, std::string,
                                 std::vector<std::string>, std::vector<double>>;

/// The value as a user would type it; empty when unset.
std::string to_text(const OptionValue& value);

}  // namespace amble
