#include "base/allowance.h"

#include <fmt/format.h>

#include <algorithm>
#include <string>

#include "amble/collective.h"
#include "base/system.h"

namespace amble {
namespace {

void share_out(std::vector<Allowance>& allowances, Collective& ranks) {
  const std::string machine = system::machine_id();
  const auto entry = [&](const Allowance& allowance) {
    return fmt::format("({} {})", machine, allowance.id);
  };
  std::string own;
  for (const Allowance& allowance : allowances) own += entry(allowance);
  const std::vector<std::string> all = ranks.exchange(own);
  for (Allowance& allowance : allowances) {
    allowance.left /= std::ranges::count_if(
        all, [&](const std::string& entries) { return entries.find(entry(allowance)) != std::string::npos; });
  }
}

}  // namespace

std::uint64_t own_share(std::vector<Allowance> allowances, Collective* ranks) {
  if (ranks != nullptr) share_out(allowances, *ranks);
  return allowances.empty() ? kUnlimited : std::ranges::min(allowances, {}, &Allowance::left).left;
}

}  // namespace amble
