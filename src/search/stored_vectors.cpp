#include "search/stored_vectors.h"

#include <algorithm>
#include <utility>

#include "base/row_source.h"
#include "base/threads.h"
#include "linalg/normalise.h"
#include "search/panels.h"
#include "search/top_k.h"
#include "search/vector_codes.h"

namespace amble {
namespace {

/// Reading all vectors into memory takes as long as so many passes over their codes, and over themselves.
constexpr std::size_t kPassesOverCodes = 8;
constexpr std::size_t kPassesOverVectors = 2;
/// A row that is read by itself costs as much as this many numbers in a run.
constexpr std::size_t kNumbersPerRead = 2048;
/// For the usual lengths, so many codes stay in the cache and fill whole pages of the file.
constexpr std::size_t kCodesPerTask = 1024;

/// What a thread has found, and its room to read into.
struct Finder {
  TopK best;
  std::vector<float> values;
  std::vector<NodeIndex> wanted;
};

}  // namespace

StoredVectors::StoredVectors(StoredArray<float> vectors, std::optional<StoredArray<char>> codes)
    : vectors_(std::move(vectors)),
      codes_(std::move(codes)),
      kept_(rows() * columns()),
      fetched_(rows(), [this](std::size_t index) { vectors_.read(index * columns(), kept_row(index)); }),
      matrix_fetched_(1, [this](std::size_t /*only*/) { matrix_ = read_all(); }) {}

const Matrix& StoredVectors::matrix() const {
  matrix_fetched_.need(0);
  return matrix_;
}

bool StoredVectors::suits_searches(std::size_t count) const {
  return count <= (codes_ ? kPassesOverCodes : kPassesOverVectors);
}

std::vector<float> StoredVectors::cosine_bounds(std::span<const float> unit, const Control& control) const {
  const CosineBounds bounder(unit);
  const std::size_t width = code_width(columns());
  std::vector<float> bounds(rows());
  std::vector<std::vector<char>> rooms(worker_count());
  parallel_blocks(rows(), kCodesPerTask, [&](std::size_t begin, std::size_t end) {
    control.throw_if_cancelled();
    std::vector<char>& codes = rooms[worker_index()];
    codes.resize((end - begin) * width);
    codes_->read(begin * width, codes);
    bounder.of(codes, std::span(bounds).subspan(begin, end - begin));
  });
  return bounds;
}

// The k rows with the highest bounds set a bar. Only those whose bounds reach it can be among the best.
std::vector<Neighbour> StoredVectors::nearest(std::span<const float> query, std::size_t k,
                                              absl::FunctionRef<bool(NodeIndex)> allows,
                                              const Control& control) const {
  std::vector<float> unit(columns());
  normalise(query, unit);
  const std::vector<float> bounds = codes_ ? cosine_bounds(unit, control) : std::vector<float>();
  TopK likely(k);
  for (NodeIndex node = 0; node < bounds.size() && k * kNumbersPerRead < rows() * columns(); ++node) {
    if (bounds[node] >= likely.threshold() && allows(node)) likely.offer({node, bounds[node]});
  }
  std::vector<float> cosines;
  for (const Neighbour& one : std::move(likely).unsorted())
    cosines.push_back(cosine_with(unit, row(one.node)));
  const float bar = cosines.size() == k ? std::ranges::min(cosines) : TopK::kNoThreshold;

  std::vector<Finder> finders(worker_count(), {TopK(k)});
  parallel_blocks(rows(), rows_in_task(columns()), [&](std::size_t begin, std::size_t end) {
    auto& [best, values, wanted] = finders[worker_index()];
    wanted.clear();
    for (auto node = static_cast<NodeIndex>(begin); node < end; ++node) {
      if ((bounds.empty() || bounds[node] >= bar) && allows(node)) wanted.push_back(node);
    }
    if (wanted.empty()) return;
    control.throw_if_cancelled();
    values.resize((end - begin) * columns());
    const bool in_one_run = wanted.size() * kNumbersPerRead > values.size();
    if (in_one_run) vectors_.read(begin * columns(), values);
    for (const NodeIndex node : wanted) {
      const auto vector = std::span(values).subspan((node - begin) * columns(), columns());
      if (!in_one_run) vectors_.read(node * columns(), vector);
      const float score = cosine_with(unit, vector);
      if (score >= best.threshold() && !is_zero(vector)) best.offer({node, score});
    }
  });
  TopK best(k);
  for (const Finder& finder : finders) best.merge(finder.best);
  return std::move(best).sorted();
}

bool NodeVectors::search_file(std::span<const float* const> queries, std::size_t k,
                              absl::FunctionRef<bool(std::size_t, NodeIndex)> allows,
                              std::optional<bool> exact, const Control& control,
                              absl::FunctionRef<void(std::size_t, std::vector<Neighbour>)> found) const {
  if (stored_ == nullptr || !exact.value_or(true) || !stored_->suits_searches(queries.size())) return false;
  for (std::size_t query = 0; query < queries.size(); ++query) {
    const std::span vector(queries[query], columns());
    if (is_zero(vector)) continue;
    found(query, stored_->nearest(
                     vector, k, [&](NodeIndex node) { return allows(query, node); }, control));
  }
  return true;
}

}  // namespace amble
