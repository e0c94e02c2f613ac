#include "io/model/npy_ids.h"

#include <bitset>

#include "io/stream/bytes.h"

namespace amble {
namespace {

/// Two hashes of this length fit behind the longest dictionary in a header of NumPy's usual 128 bytes.
constexpr std::size_t kBits = 22;
using Hash = std::bitset<kBits>;

}  // namespace

std::filesystem::path ids_beside(std::filesystem::path npy) {
  return npy.replace_extension(".ids.txt");
}

IdsStamp IdsStamp::of(const StringList& ids) {
  std::uint64_t chain = 0;
  std::uint64_t sum = 0;
  for (std::size_t node = 0; node < ids.size(); ++node) {
    chain = keyed_hash(ids[node], chain);
    sum += keyed_hash(ids[node], 0);
  }
  return {Hash(chain).to_ullong(), Hash(sum).to_ullong()};
}

std::optional<IdsStamp> IdsStamp::in_header(std::string_view header) {
  const std::size_t start = header.find("}\t");
  if (start == std::string_view::npos) return std::nullopt;
  const std::string_view bits = header.substr(start + 2);
  if (bits.size() < 2 * kBits || bits.find_first_not_of(" \t") < 2 * kBits) return std::nullopt;
  return IdsStamp{Hash(bits.data(), kBits, ' ', '\t').to_ullong(),
                  Hash(bits.data() + kBits, kBits, ' ', '\t').to_ullong()};
}

std::string IdsStamp::to_padding() const {
  return '\t' + Hash(in_order).to_string(' ', '\t') + Hash(in_any_order).to_string(' ', '\t');
}

}  // namespace amble
