#include "io/graph/edge_checks.h"

#include <absl/hash/hash.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <numeric>

#include "base/compose.h"

namespace amble {
namespace {

/// How the links of one table use the nodes.
struct EndUse {
  std::array<std::uint64_t, 2> distinct{};
  /// The largest id at each end; infinite if one is no number.
  std::array<double, 2> largest{};
  std::uint64_t nodes = 0;
  /// The first node that is at both ends.
  NodeIndex shared = kNoNode;
  bool self_loops = false;
};

class TableChecker {
 public:
  TableChecker(const TableSource& table, const EdgePlan& plan, const AddedLinks& added, Draft& draft)
      : table_(table), layout_(table.layout()), plan_(plan), added_(added), draft_(draft) {}

  void check() {
    if (!layout_.counts.empty()) check_counts();
    if (added_.rows == 0) return;
    if (layout_.header_in_doubt && !plan_.starts_with_link && !first_link_recurs())
      throw header_in_doubt(table_);
    if (starts_with_counts()) return drop_first_link();
    if (plan_.weight_in_doubt) check_weights();
    if (plan_.may_be_ratings && added_.weights.like_ratings()) check_ratings();
    if (!plan_.key_problems[0].empty() || !plan_.key_problems[1].empty()) check_keys();
  }

 private:
  std::span<LinkBlock> blocks() const { return std::span(draft_.links).subspan(added_.first_block); }

  EndUse end_use(std::size_t skipped_links = 0) const {
    EndUse use;
    std::vector<std::uint8_t> sides(draft_.ids.size());
    for (const LinkBlock& block : blocks()) {
      for (std::size_t link = std::exchange(skipped_links, 0); link < block.size(); ++link) {
        sides[block.source(link)] |= 1U;
        sides[block.target(link)] |= 2U;
        use.self_loops |= block.source(link) == block.target(link);
      }
    }
    for (NodeIndex node = 0; node < sides.size(); ++node) {
      if (sides[node] == 0) continue;
      ++use.nodes;
      if (sides[node] == 3 && use.shared == kNoNode) use.shared = node;
      const std::string_view id = draft_.ids.ids()[node];
      const double number =
          parse_number(id.substr(id.rfind(':') + 1)).value_or(std::numeric_limits<double>::infinity());
      for (std::size_t side = 0; side < 2; ++side) {
        if ((sides[node] & (1U << side)) == 0) continue;
        ++use.distinct.at(side);
        use.largest.at(side) = std::max(use.largest.at(side), number);
      }
    }
    return use;
  }

  bool first_link_recurs() const {
    const LinkBlock& first = blocks().front();
    std::int64_t mentions = 0;
    for (const LinkBlock& block : draft_.links) {
      mentions += std::ranges::count_if(
          block.ends, [&](NodeIndex node) { return node == first.source(0) || node == first.target(0); });
    }
    return mentions > 2;
  }

  /// One number must count the rows and any others the nodes. A single one may count the nodes too.
  void check_counts() const {
    const std::vector<std::uint64_t>& counts = layout_.counts;
    if (counts.size() == 1 && counts[0] == added_.rows) return;
    const EndUse use = end_use();
    const double others =
        std::accumulate(counts.begin(), counts.end(), 0.0) - static_cast<double>(added_.rows);
    const double spare = static_cast<double>(counts[0]) - std::max(use.largest[0], use.largest[1]);
    if (counts.size() == 1
            ? counts[0] == use.nodes || (spare >= 0 && spare <= 1)
            : std::ranges::count(counts, added_.rows) > 0 && others >= static_cast<double>(use.nodes)) {
      return;
    }
    throw table_.error(
        fmt::format("it starts with '{}', which is neither a whole row nor a count of its {} rows; fetch it "
                    "again if it is cut, "
                    "or mend or remove that line",
                    fmt::join(counts, " "), added_.rows));
  }

  /// Whether the first row, though as wide as the others, is the numbers of nodes and of rows.
  bool starts_with_counts() const {
    constexpr std::uint64_t kFewestRows = 4;
    if (!layout_.names.empty() || !layout_.counts.empty() || table_.options().header || plan_.extra)
      return false;
    const std::vector<std::uint64_t> counts =
        layout_.sample.empty() ? std::vector<std::uint64_t>() : counts_in(layout_.sample[0]);
    if (counts.size() < 2 || counts.back() + 1 != added_.rows || counts.back() < kFewestRows) return false;
    const EndUse use = end_use(1);
    const std::uint64_t sources = counts[0];
    const std::uint64_t targets = counts[counts.size() - 2];
    if (use.largest[0] > static_cast<double>(sources) || use.largest[1] > static_cast<double>(targets))
      return false;
    // Otherwise the number of rows may be an id.
    if (counts.back() > std::max(sources, targets)) return true;
    throw header_in_doubt(table_);
  }

  /// Also numbers the nodes as if it had never been there.
  void drop_first_link() {
    blocks().front().keep_if([](std::size_t link) { return link > 0; });
    const StringList ids = draft_.ids.release();
    std::vector<TypeIndex> types = std::exchange(draft_.node_types, {});
    types.resize(ids.size(), kNoType);
    const auto add = [&](NodeIndex old) {
      const NodeIndex node = draft_.ids.add(ids[old]);
      if (node == draft_.node_types.size()) draft_.node_types.push_back(types[old]);
      return node;
    };
    for (NodeIndex node = 0; node < added_.first_node; ++node) add(node);
    for (LinkBlock& block : blocks()) std::ranges::transform(block.ends, block.ends.begin(), add);
    draft_.report.guesses.emplace_back(
        fmt::format("line {} of {} holds counts", layout_.sample[0].line, table_.name()));
  }

  void check_weights() const {
    const NumberRange& weights = added_.weights;
    const bool times = weights.like_dates() || weights.like_timestamps();
    if (!times && !(weights.whole && weights.least == 0)) return;
    const auto option = [&](std::string_view role) {
      const bool in_order = plan_.source == 0 && plan_.target == 1;
      if (in_order)
        return mention("columns", fmt::format("source,target{}{}", role.empty() ? "" : ",", role));
      std::vector<std::string_view> list(*plan_.weight + 1, "skip");
      list.resize(std::max(list.size(), plan_.source + 1), "skip");
      list[plan_.source] = "source";
      list[plan_.target] = "target";
      if (!role.empty()) list[*plan_.weight] = role;
      return mention("columns", fmt::to_string(fmt::join(list, ",")));
    };
    const std::string_view likeness = !times                 ? "codes (whole numbers that include 0)"
                                      : weights.like_dates() ? "dates"
                                                             : "time stamps";
    const Message uses =
        times ? option("weight")
              : compose("{} or {}", option(weights.most == 1 ? "label" : "weight"), option("relation"));
    throw table_.error(
        compose("column {} has no name and looks like {}; leave it out with {}, or say what it is with {}",
                *plan_.weight + 1, likeness, option(""), uses));
  }

  /// Whether the links are as those among one set of nodes are written: each both ways, or each from the
  /// node that comes first or last, or with weights that are mostly small, as counts are.
  bool is_like_one_network() const {
    constexpr double kLowestMeanRating = 0.45;
    std::vector<double> numbers(draft_.ids.size());
    for (NodeIndex node = 0; node < numbers.size(); ++node)
      numbers[node] = parse_number(draft_.ids.ids()[node]).value_or(0);
    std::vector<bool> was_source(numbers.size());
    bool leads_back = false;
    std::uint64_t rising = 0;
    std::uint64_t asymmetry = 0;
    double sum = 0;
    for (const LinkBlock& block : blocks()) {
      for (std::size_t link = 0; link < block.size(); ++link) {
        const NodeIndex from = block.source(link);
        const NodeIndex to = block.target(link);
        was_source[from] = true;
        leads_back |= was_source[to];
        rising += numbers[from] < numbers[to] ? 1 : 0;
        asymmetry += absl::HashOf(from, to, block.weight(link)) - absl::HashOf(to, from, block.weight(link));
        sum += block.weight(link);
      }
    }
    return !leads_back || rising == 0 || rising == added_.rows || asymmetry == 0 ||
           sum < kLowestMeanRating * added_.weights.most * static_cast<double>(added_.rows);
  }

  /// Users and films are often each numbered from 1. Ratings show themselves by their times, by a user who
  /// seems to rate themselves, by numbers that run much further at one end, or by a scale of 5 or 10.
  void check_ratings() const {
    constexpr std::uint64_t kFewestRows = 12;
    constexpr double kFewestStars = 4;
    constexpr double kMuchFurther = 1.3;
    const double stars = added_.weights.most;
    if (!plan_.has_times && (added_.rows < kFewestRows || stars < kFewestStars)) return;
    const EndUse use = end_use();
    if (use.shared == kNoNode) return;
    const auto [shorter, longer] = std::minmax(use.largest[0], use.largest[1]);
    const bool tree = use.nodes == added_.rows + 1 && std::ranges::max(use.distinct) == added_.rows;
    if (plan_.has_times || use.self_loops ||
        (!tree &&
         (longer >= kMuchFurther * shorter || ((stars == 5 || stars == 10) && !is_like_one_network())))) {
      throw table_.error(
          shared_id_problem(draft_.ids.ids()[use.shared], "both ends of what look like ratings"));
    }
  }

  void check_keys() const {
    constexpr std::uint64_t kFewestRows = 8;
    if (added_.rows < kFewestRows) return;
    const EndUse use = end_use();
    for (std::size_t side = 0; side < 2; ++side) {
      const Message& problem = plan_.key_problems.at(side);
      if (use.shared == kNoNode && use.distinct.at(side) == added_.rows && !problem.empty())
        throw table_.error(problem);
    }
  }

  const TableSource& table_;
  const Layout& layout_;
  const EdgePlan& plan_;
  const AddedLinks& added_;
  Draft& draft_;
};

}  // namespace

void check_edge_table(const TableSource& table, const EdgePlan& plan, const AddedLinks& added, Draft& draft) {
  TableChecker(table, plan, added, draft).check();
}

Message shared_id_problem(std::string_view id, std::string_view places) {
  return compose("the id {} is in {}; give {} if these are two nodes, or {} if they are one", shown(id),
                 places, mention("bipartite", true), mention("bipartite", false));
}

}  // namespace amble
