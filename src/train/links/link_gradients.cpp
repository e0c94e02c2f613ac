#include "train/links/link_gradients.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "kernels/dense.h"

namespace amble {
namespace {

using kernels::First;

constexpr std::size_t kUniformStarts = 4096;
// Each question has its query, and the slopes for its source and its turn.
constexpr std::size_t kVectorsEach = 3;
// Rivals with less of the odds than this are beaten, or were ruled out.
constexpr float kNegligibleShare = 1e-6F;

}  // namespace

LinkGradients::LinkGradients(LinkTables tables, std::size_t most_rivals, Noise noise, Random random)
    : tables_(tables),
      noise_(noise),
      uniforms_(kUniformStarts + std::max(Rivals::width_for(most_rivals), tables.nodes.columns())),
      slope_(tables.nodes.columns()),
      places_(Rivals::width_for(most_rivals)) {
  for (float& uniform : uniforms_) uniform = 1 - random.unit();
}

LossSum LinkGradients::descend(std::span<const Question> batch, std::span<const Rival> rivals, Random random,
                               Descent& descent) {
  const std::size_t width = tables_.nodes.columns();
  descent.rows.clear();
  descent.terms.clear();
  if (descent.vectors.rows() < kVectorsEach * batch.size())
    descent.vectors = Matrix(kVectorsEach * batch.size(), width);
  rivals_.assign(rivals, tables_.nodes);
  const Random masks = random.stream("dropout");
  std::vector<const float*> queries;
  for (const Question& question : batch) {
    float* query = descent.vectors.row(kVectorsEach * queries.size()).data();
    make_query(tables_, question.source, question.turn, query);
    drop_out(query, masks.stream(queries.size()));
    queries.push_back(query);
  }
  LossSum loss;
  rivals_.for_each_query(queries, logits_, [&](std::size_t index, std::span<float> logits) {
    if (index + 1 < batch.size()) {
      for (const Answer& next : batch[index + 1].answers)
        kernels::prefetch_row(tables_.nodes.row(next.node).data(), width);
    }
    const Question& question = batch[index];
    loss.total += contrast(question, queries[index], logits, random, descent);
    for (const Answer& answer : question.answers) loss.weight += answer.weight;
    drop_out(slope_.data(), masks.stream(index));
    const auto pass_on = [&](float* factor, const float* other, std::size_t place) {
      float* slope = descent.vectors.row(kVectorsEach * index + place).data();
      kernels::multiply_complex(other, First::kConjugate, slope_.data(), width, slope);
      descent.rows.push_back(factor);
      descent.terms.push_back({slope, 1});
    };
    float* source = tables_.nodes.row(question.source).data();
    float* turn = tables_.turns.row(question.turn).data();
    pass_on(source, turn, 1);
    // A lone turn is its own inverse, and only scales.
    if (tables_.turns.rows() > 1) pass_on(turn, source, 2);
  });
  return loss;
}

double LinkGradients::contrast(const Question& question, const float* query, std::span<float> logits,
                               Random& random, Descent& descent) {
  const std::size_t width = tables_.nodes.columns();
  rivals_.rule_out(question.source, logits);
  targets_.clear();
  answer_odds_.clear();
  float weight = 0;
  double loss = 0;
  for (const Answer& answer : question.answers) {
    rivals_.rule_out(answer.node, logits);
    targets_.push_back(tables_.nodes.row(answer.node).data());
    answer_odds_.push_back(kernels::dot(query, targets_.back(), width));
    weight += answer.weight;
    loss -= answer.weight * answer_odds_.back();
  }
  const kernels::Odds odds = kernels::exponentiate(logits, rivals_.offsets(), std::ranges::max(answer_odds_));
  float sum = odds.sum;
  for (float& own : answer_odds_) sum += own = std::exp(own - odds.shift);
  pulls_.clear();
  for (std::size_t index = 0; index < targets_.size(); ++index)
    pulls_.push_back({targets_[index], question.answers[index].weight - weight * answer_odds_[index] / sum});
  if (odds.sum > kNegligibleShare * sum) push_rivals(logits, odds.sum, weight * odds.sum / sum, random);
  kernels::sum_rows(pulls_, width, slope_.data());
  descent.rows.insert(descent.rows.end(), targets_.begin(), targets_.end());
  for (const kernels::ScaledRow& pull : pulls_) descent.terms.push_back({query, pull.factor});
  return loss + weight * (odds.shift + std::log(sum));
}

// A rival with odds below the bar is kept by chance, and then counts as if it had those of the bar.
void LinkGradients::push_rivals(std::span<const float> odds, float sum, float push, Random& random) {
  const float bar = sum / noise_.pushed_rivals;
  const auto places = std::span(places_).first(
      kernels::find_above(odds, &uniforms_[random.below(kUniformStarts)], bar, places_.data()));
  float kept = 0;
  for (const std::uint32_t place : places) kept += std::max(odds[place], bar);
  for (const std::uint32_t place : places) {
    targets_.push_back(rivals_.row(place));
    pulls_.push_back({rivals_.row(place), -push / kept * std::max(odds[place], bar)});
  }
}

void LinkGradients::drop_out(float* row, Random random) const {
  if (noise_.dropout == 0) return;
  const float dropout = noise_.dropout;
  const float gain = 1 / (1 - dropout);
  const float* uniforms = &uniforms_[random.below(kUniformStarts)];
  for (std::size_t at = 0; at < slope_.size(); ++at) row[at] *= uniforms[at] > dropout ? gain : 0.0F;
}

}  // namespace amble
