#include "train/links/rivals.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>

#include "kernels/dense.h"

namespace amble {
namespace {

// Rivals lie side by side in panels of this many: the widest block of a matrix product.
constexpr std::size_t kPanel = 64;
// Their logits stay in the second-level cache.
constexpr std::size_t kQueriesAtOnce = 48;
constexpr float kNever = -std::numeric_limits<float>::infinity();

// Through squares of the panel's width, which is what the kernel transposes.
void fill_panel(std::span<float* const> rows, std::size_t depth, float* panel) {
  alignas(64) std::array<float, kPanel* kPanel> square = {};
  for (std::size_t first = 0; first < depth; first += kPanel) {
    for (std::size_t row = 0; row < rows.size(); ++row)
      std::copy_n(rows[row] + first, std::min(kPanel, depth - first), &square[row * kPanel]);
    kernels::transpose(square.data(), kPanel, kPanel, panel + first * kPanel);
  }
}

std::size_t whole_panels(std::size_t count) {
  return (count + kPanel - 1) / kPanel * kPanel;
}

}  // namespace

RivalSampler::RivalSampler(const Questions& questions, const LinkLayout& layout, NodeIndex nodes)
    : pools_(layout.pool_count) {
  for (NodeIndex node = 0; node < nodes; ++node) {
    if (questions.degree(node) == 0) continue;
    Pool& pool = pools_[layout.pool(node)];
    pool.nodes.push_back(node);
    pool.totals.push_back(pool.totals.back() + std::sqrt(static_cast<double>(questions.degree(node))));
  }
}

// One from each of `count` equal stretches of the weights.
std::vector<Rival> RivalSampler::draw(PoolIndex pool, std::size_t count, Random random) const {
  const auto& [nodes, totals] = pools_[pool];
  std::vector<Rival> rivals;
  if (nodes.size() <= count) {
    for (const NodeIndex node : nodes) rivals.push_back({node, 1});
    return rivals;
  }
  const double stretch = totals.back() / static_cast<double>(count);
  for (std::size_t draw = 0; draw < count; ++draw) {
    const double point = stretch * (static_cast<double>(draw) + random.fine_unit());
    const auto end = std::upper_bound(totals.begin() + 1, totals.end() - 1, point);
    const NodeIndex node = nodes[static_cast<std::size_t>(end - totals.begin()) - 1];
    if (rivals.empty() || rivals.back().row != node) rivals.push_back({node, 0});
    rivals.back().stands_for += static_cast<float>(stretch / (*end - *(end - 1)));
  }
  return rivals;
}

void Rivals::assign(std::span<const Rival> rivals, Matrix& table) {
  depth_ = table.columns();
  rows_.clear();
  places_.clear();
  places_.reserve(rivals.size());
  offsets_.assign(whole_panels(rivals.size()), kNever);
  for (const Rival& rival : rivals) {
    places_[rival.row] = static_cast<std::uint32_t>(rows_.size());
    offsets_[rows_.size()] = std::log(rival.stands_for);
    rows_.push_back(table.row(rival.row).data());
  }
  panels_.resize(offsets_.size() * whole_panels(depth_));
  for (std::size_t first = 0; first < rows_.size(); first += kPanel) {
    const auto rows = std::span(rows_).subspan(first, std::min(kPanel, rows_.size() - first));
    for (const float* row : rows) kernels::prefetch_row(row, depth_);
    fill_panel(rows, depth_, &panels_[first * whole_panels(depth_)]);
  }
}

std::size_t Rivals::width_for(std::size_t rivals) {
  return whole_panels(rivals);
}

void Rivals::for_each_query(std::span<const float* const> queries, Array<float>& scratch,
                            absl::FunctionRef<void(std::size_t, std::span<float>)> visit) const {
  const std::size_t width = offsets_.size();
  scratch.resize(kQueriesAtOnce * width);
  std::array<float*, kQueriesAtOnce> outputs = {};
  for (std::size_t done = 0; done < queries.size(); done += kQueriesAtOnce) {
    const auto some = queries.subspan(done, std::min(kQueriesAtOnce, queries.size() - done));
    for (std::size_t first = 0; first < width; first += kPanel) {
      for (std::size_t query = 0; query < some.size(); ++query)
        outputs[query] = &scratch[query * width + first];
      kernels::multiply_rows(some, &panels_[first * whole_panels(depth_)], depth_, kPanel, outputs.data(),
                             kernels::Write::kReplace);
    }
    for (std::size_t query = 0; query < some.size(); ++query)
      visit(done + query, {&scratch[query * width], width});
  }
}

void Rivals::rule_out(std::uint32_t row, std::span<float> logits) const {
  if (const auto found = places_.find(row); found != places_.end()) logits[found->second] = kNever;
}

}  // namespace amble
