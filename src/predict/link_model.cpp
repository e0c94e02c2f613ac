#include "predict/link_model.h"

#include <algorithm>
#include <cmath>
#include <vector>

#include "kernels/dense.h"
#include "kernels/softmax.h"
#include "linalg/normalise.h"

namespace amble {
namespace {

// Each two columns are a complex number, and an odd one out is a real one.
void turn(std::span<const float> vector, std::span<const float> by, std::span<float> out) {
  std::ranges::fill(out, 0.0F);
  kernels::multiply_complex(vector.data(), kernels::First::kAsItIs, by.data(), by.size() / 2 * 2, out.data());
  if (by.size() % 2 == 1) out[by.size() - 1] = vector[by.size() - 1] * by.back();
}

}  // namespace

std::optional<LinkModel> LinkModel::of(const Parameters& parameters, NodeVectors vectors) {
  const auto turns = parameters.tables.find(kTurnTable);
  if (turns == parameters.tables.end() || turns->second.columns() != vectors.columns()) return std::nullopt;
  return LinkModel(vectors, turns->second);
}

std::span<const float> LinkModel::turn_of(RelationIndex relation, bool incoming) const {
  if (turns_->rows() == 1) return turns_->row(0);
  const std::size_t row = (needs_relation() ? 2 * std::size_t{relation} : 0) + (incoming ? 1 : 0);
  return row < turns_->rows() ? turns_->row(row) : std::span<const float>();
}

void LinkModel::query(NodeIndex source, RelationIndex relation, bool incoming, std::span<float> out) const {
  turn(vectors_.row(source), turn_of(relation, incoming), out);
}

// The source's vector is taken to point where its targets' own queries from the other end do.
void LinkModel::basket_query(std::span<const NodeIndex> targets, RelationIndex relation, bool incoming,
                             std::span<float> out) const {
  std::vector<float> source(dimensions());
  float lengths = 0;
  for (const NodeIndex target : targets) {
    query(target, relation, !incoming, out);
    kernels::add_scaled(out.data(), 1, source.size(), source.data());
    const float* vector = vectors_.row(target).data();
    lengths += std::sqrt(kernels::dot(vector, vector, dimensions()));
  }
  if (!targets.empty()) normalise(source, lengths / static_cast<float>(targets.size()));
  turn(source, turn_of(relation, incoming), out);
}

}  // namespace amble
