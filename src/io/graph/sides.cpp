#include "io/graph/sides.h"

#include <absl/strings/ascii.h>
#include <absl/strings/match.h>

#include <algorithm>

#include "base/compose.h"
#include "base/shown.h"
#include "io/graph/column_names.h"
#include "io/graph/edge_checks.h"

namespace amble {
namespace {

/// Whether it names no kind of thing, as "source" and "node1" do not.
bool is_generic(const std::string& name) {
  return stem_of(name).empty();
}

std::string_view prefix_of(std::string_view id) {
  return id.substr(0, id.find(':') == std::string_view::npos ? 0 : id.find(':'));
}

}  // namespace

Sides::Sides(const Graph& known) : from_model_(true) {
  IdIndex prefixes;
  // The sources' type comes first.
  for (NodeIndex node = 0; node < known.node_count() && !known.relations.empty(); ++node) {
    if (known.degree(node) == 0 || known.relations[known.relation(known.offsets[node])].added) continue;
    prefixes.add(prefix_of(known.ids[node]));
    break;
  }
  for (NodeIndex node = 0; node < known.node_count(); ++node) {
    const std::string_view prefix = prefix_of(known.ids[node]);
    prefixes.add(prefix);
    if (prefix.empty() || prefixes.size() > known.type_names.size()) return;
  }
  if (prefixes.size() >= 2) names_ = prefixes.to_vector();
}

bool Sides::is_prefixed(std::string_view id) const {
  return std::ranges::count(names_, prefix_of(id)) > 0;
}

std::string Sides::find(const std::string& name) const {
  auto found = std::ranges::find(names_, absl::AsciiStrToLower(name));
  if (found == names_.end() && !is_generic(name)) found = std::ranges::find(names_, stem_of(name), stem_of);
  return found == names_.end() ? "" : *found;
}

void Sides::add(std::span<const std::string> types) {
  for (const std::string& type : types) {
    if (std::ranges::count(names_, type) == 0) names_.push_back(type);
  }
}

std::vector<std::string> Sides::of_table(EndNames ends) {
  const bool alone = names_.empty() && (!several_ || from_model_);
  if (ends[0].empty() || ends[1].empty() ||
      (absl::EqualsIgnoreCase(ends[0], ends[1]) && (alone || is_generic(ends[0]))))
    ends = {"source", "target"};
  std::vector<std::string> types = {find(ends[0]), find(ends[1])};
  const bool generic = std::ranges::all_of(ends, is_generic);
  if (!types[0].empty() && !types[1].empty()) return types;
  const bool known_generic = !names_.empty() && std::ranges::all_of(names_, is_generic);
  const auto is_open = [&](std::size_t side) { return !types[side].empty() || is_generic(ends.at(side)); };
  // With two types, ends that do not say which they are come in the usual order.
  if (names_.size() == 2 &&
      (from_model_ ? known_generic || (is_open(0) && is_open(1)) : known_generic && generic)) {
    const bool swapped = types[0] == names_[1] || types[1] == names_[0];
    return {names_[swapped ? 1 : 0], names_[swapped ? 0 : 1]};
  }
  const bool unrelated = from_model_ && types[0].empty() && types[1].empty();
  if (!names_.empty() && (generic || known_generic || unrelated)) {
    throw InputError(
        fmt::format("the ends are called {} and {}, and the types so far are {}; start each table with a "
                    "header that names its two types",
                    shown(ends[0]), shown(ends[1]), listed(names_)));
  }
  const bool one_type = !alone && !generic && name_same_thing(ends[0], ends[1]);
  for (std::size_t side = 0; side < 2; ++side) {
    if (types[side].empty()) types[side] = one_type ? stem_of(ends[0]) : absl::AsciiStrToLower(ends.at(side));
  }
  add(types);
  return types;
}

void SharedIdCheck::add(const EndNames& ends, std::span<const LinkBlock> links, const IdIndex& ids) {
  const bool same = name_same_thing(ends[0], ends[1]);
  if (ends[0].empty() || ends[1].empty() || (same && is_generic(ends[0]))) return;
  std::array<std::uint16_t, 2> things{};
  for (std::size_t side = 0; side < 2; ++side) {
    const std::string& name = ends.at(same ? 0 : side);
    const auto found =
        std::ranges::find_if(things_, [&](const std::string& known) { return name_same_thing(known, name); });
    things.at(side) = static_cast<std::uint16_t>(found - things_.begin() + 1);
    if (found == things_.end()) things_.push_back(name);
  }
  thing_of_node_.resize(ids.size());
  for (const LinkBlock& block : links) {
    for (std::size_t end = 0; end < block.ends.size(); ++end) {
      const std::uint16_t thing = things[end % 2];
      const std::uint16_t before = std::exchange(thing_of_node_[block.ends[end]], thing);
      if (before == 0 || before == thing) continue;
      const std::string places = fmt::format("both {} and {}", shown(things_[std::min(before, thing) - 1]),
                                             shown(things_[std::max(before, thing) - 1]));
      throw InputError(shared_id_problem(ids.ids()[block.ends[end]], places));
    }
  }
}

}  // namespace amble
