#include "spectral/content.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "base/ramp.h"
#include "linalg/normalise.h"
#include "linalg/pca.h"
#include "linalg/standardiser.h"
#include "spectral/word_counts.h"

namespace amble {
namespace {

// A term of one node says nothing of its likeness to others, but may be all that the node has.
constexpr double kUniqueTermWeight = 0.1;
// By the terms of a typical node. Short texts have so few common terms that their rare ones must be heard.
constexpr Ramp kLongTexts = {10, 25};

// count -> 1 + log(count), from 1 on.
void damp(std::span<float> counts) {
  for (float& count : counts) count = count > 1 ? 1 + std::log(count) : count;
}

}  // namespace

// TF-IDF rows of unit length, with the root of the usual IDF. Each column is then divided by its length, as
// in canonical correlation analysis, or for long texts by the root of that. Otherwise the commonest terms
// would take all the leading directions.
WeightedTerms weigh_counts(SparseMatrix counts) {
  const std::size_t entries = counts.entry_count();
  const std::span<const std::uint32_t> terms(counts.view().columns, entries);
  const std::span<const float> values(counts.view().values, entries);
  std::vector<NodeIndex> holders(counts.column_count());
  for (const std::uint32_t term : terms) ++holders[term];
  double nodes = 0;
  for (std::size_t node = 0; node < counts.row_count(); ++node) nodes += counts.size(node) > 0 ? 1 : 0;

  std::vector<float> weights(holders.size());
  std::ranges::transform(holders, weights.begin(), [&](NodeIndex held) {
    return static_cast<float>(std::sqrt(inverse_document_frequency(nodes, held)) *
                              (held > 1 ? 1 : kUniqueTermWeight));
  });
  const auto weigh_terms = [&](std::size_t node) {
    std::ranges::transform(counts.values(node), counts.columns(node), counts.values(node).begin(),
                           [&](float value, std::uint32_t term) { return value * weights[term]; });
  };
  counts.for_each_row([&](std::size_t node) {
    const std::span<float> row = counts.values(node);
    if (row.empty()) return;
    const float belief = std::min(std::ranges::max(row), 1.0F);
    damp(row);
    weigh_terms(node);
    normalise(row);
    // A row of unique terms must not become as loud as any other by being scaled up.
    float shared = 0;
    for (std::size_t at = 0; at < row.size(); ++at)
      shared += holders[counts.columns(node)[at]] > 1 ? row[at] * row[at] : 0;
    scale(row, belief * std::max(std::sqrt(shared), static_cast<float>(kUniqueTermWeight)));
  });

  double effective_holders = 0;
  std::vector<double> squares(holders.size());
  for (std::size_t entry = 0; entry < entries; ++entry)
    squares[terms[entry]] += values[entry] * values[entry];
  const double terms_each = static_cast<double>(entries) / std::max(nodes, 1.0);
  const double whitening = 1 - kLongTexts(terms_each) / 2;
  for (std::size_t term = 0; term < holders.size(); ++term) {
    if (holders[term] > 1) effective_holders += squares[term];
    weights[term] = static_cast<float>(std::pow(squares[term] * terms_each + 1, -whitening / 2));
  }
  counts.for_each_row(weigh_terms);
  return {std::move(counts), effective_holders};
}

Content::Content(WeightedTerms terms)
    : by_node_(std::move(terms.rows)),
      by_term_(SparseMatrix::transpose_of(by_node_.view(), by_node_.column_count())),
      effective_holders_(terms.effective_holders) {}

void Content::gather_alike(TallMatrix& rows, const Control& control) const {
  Panel terms;
  rows.edit_panels([&](Panel& panel, std::size_t /*first_column*/) {
    terms.reshape(by_term_.row_count(), panel.columns());
    by_term_.multiply(panel, control, terms);
    by_node_.multiply(terms, control, panel);
  });
}

void whiten_rows_of(absl::FunctionRef<bool(std::size_t)> counts, TallMatrix& rows, const Control& control) {
  rows.edit_rows([&](std::size_t node, std::span<float> row) {
    if (!counts(node)) std::ranges::fill(row, 0.0F);
  });
  standardise(rows);
  orthonormalise(rows, control);
}

}  // namespace amble
