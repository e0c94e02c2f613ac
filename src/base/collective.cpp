#include "base/collective.h"

#include <fmt/format.h>
#include "base/compose.h"

namespace amble {

void require_agreement(Collective* ranks, const std::map<std::string, std::string>& facts,
                       Message (*name_of)(const std::string&)) {
  if (ranks == nullptr) return;
  const auto line_of = [](const auto& fact) { return fmt::format("\n{}={}\n", fact.first, fact.second); };
  std::string own;
  for (const auto& fact : facts) own += line_of(fact);
  const std::vector<std::string> all = ranks->exchange(own);
  for (std::size_t rank = 1; rank < all.size(); ++rank) {
    if (all[rank] == all[0]) continue;
    std::vector<Message> differing;
    for (const auto& fact : facts) {
      const auto has_it = [&](std::size_t at) { return all[at].find(line_of(fact)) != std::string::npos; };
      if (has_it(0) != has_it(rank)) differing.push_back(name_of(fact.first));
    }
    throw InputError(
        compose("rank {} has another {} than rank 0; give every rank the same command and the same files",
                rank, joined(differing, ", ")));
  }
}

}  // namespace amble
