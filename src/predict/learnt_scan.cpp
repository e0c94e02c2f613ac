#include "predict/learnt_scan.h"

#include <algorithm>

#include "linalg/row_products.h"
#include "search/top_k.h"

namespace amble {
namespace {

// One pass over so many numbers takes about 10 ms.
constexpr std::size_t kMostScannedNumbers = std::size_t{1} << 26U;

}  // namespace

std::vector<std::vector<NodeIndex>> scan_learnt(
    const LinkEvidence& evidence, std::span<const LinkQuestion> questions, std::size_t most,
    std::optional<bool> exact, absl::FunctionRef<bool(std::size_t question, NodeIndex)> allows) {
  std::vector<std::vector<NodeIndex>> found(questions.size());
  if (!evidence.learnt || questions.empty()) return found;
  if (!exact.value_or(evidence.learnt->targets().size() <= kMostScannedNumbers)) return found;

  const Matrix& targets = evidence.learnt->targets().matrix();
  const LinkSchema& schema = evidence.schema;
  Matrix queries(questions.size(), targets.columns());
  std::vector<TopK> best;
  std::vector<std::uint8_t> is_wanted(schema.kind_count() + 1);
  for (std::size_t index = 0; index < questions.size(); ++index) {
    const LinkQuestion& question = questions[index];
    evidence.learnt_query(question, queries.row(index));
    best.emplace_back(most);
    for (const Kind kind : schema.kinds_with(evidence.links.inverse(question.end.channel)))
      is_wanted[kind] |= schema.affinity(question.end, kind) ? 1 : 0;
  }
  std::vector<float> bars(questions.size(), TopK::kNoThreshold);
  const RowProducts products_with(queries);
  std::vector<NodeIndex> nodes;
  std::vector<const float*> rows;
  Array<float> products;
  for (NodeIndex next = 0; next < targets.rows(); nodes.clear(), rows.clear()) {
    for (; next < targets.rows() && rows.size() < RowProducts::kBatch; ++next) {
      if (is_wanted[schema.kind(next)] == 0) continue;
      nodes.push_back(next);
      rows.push_back(targets.row(next).data());
    }
    products_with.of(rows, products);
    for (std::size_t row = 0; row < rows.size(); ++row) {
      const float* logits = &products[row * products_with.stride()];
      // Counted without a branch first, since nearly all rows pass no bar.
      unsigned passing = 0;
      for (std::size_t index = 0; index < bars.size(); ++index)
        passing += logits[index] >= bars[index] ? 1 : 0;
      for (std::size_t index = 0; index < bars.size() && passing > 0; ++index) {
        const LinkQuestion& question = questions[index];
        if (logits[index] < bars[index] || !schema.affinity(question.end, schema.kind(nodes[row])) ||
            !allows(index, nodes[row])) {
          continue;
        }
        best[index].offer({nodes[row], logits[index]});
        bars[index] = best[index].threshold();
      }
    }
  }
  for (std::size_t index = 0; index < questions.size(); ++index) {
    for (const Neighbour& target : std::move(best[index]).unsorted()) found[index].push_back(target.node);
  }
  return found;
}

}  // namespace amble
