#include "base/collective.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/compose.h"

namespace amble {

// In turn t, the ranks whose numbers add up to t trade.
void Collective::trade(std::span<std::byte> blocks) {
  constexpr std::size_t kPiece = std::size_t{1} << 20U;
  const std::size_t length = blocks.size() / size();
  for (std::size_t turn = 0; turn < size(); ++turn) {
    const std::size_t other = (turn + size() - rank()) % size();
    for (std::size_t at = 0; at < length; at += kPiece) {
      char* piece = reinterpret_cast<char*>(&blocks[other * length + at]);
      const std::size_t bytes = std::min(kPiece, length - at);
      exchange({piece, bytes})[other].copy(piece, bytes);
    }
  }
}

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
