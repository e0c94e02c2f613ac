#include "base/collective.h"

#include <fmt/format.h>

namespace amble {

void require_agreement(Collective* ranks, const std::map<std::string, std::string>& facts) {
  if (ranks == nullptr) return;
  const auto line_of = [](const auto& fact) { return fmt::format("\n{}={}\n", fact.first, fact.second); };
  std::string own;
  for (const auto& fact : facts) own += line_of(fact);
  const std::vector<std::string> all = ranks->exchange(own);
  for (std::size_t rank = 1; rank < all.size(); ++rank) {
    if (all[rank] == all[0]) continue;
    std::vector<std::string> differing;
    for (const auto& fact : facts) {
      const auto has_it = [&](std::size_t at) { return all[at].find(line_of(fact)) != std::string::npos; };
      if (has_it(0) != has_it(rank)) differing.push_back(fact.first);
    }
    throw InputError(
        fmt::format("rank {} has another {} than rank 0; give every rank the same command and the same files",
                    rank, fmt::join(differing, ", ")));
  }
}

}  // namespace amble
