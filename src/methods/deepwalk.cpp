// DeepWalk (Perozzi, Al-Rfou and Skiena, KDD 2014): skip-gram on walks that follow links by their weight.
// Maximises the sum of log P(v_j | v_i) over the positions j within the window of i.
// Memory: one or two rows a node. The tuned preset uses negative sampling, weight decay and smoothing.

#include "methods/skip_gram.h"

namespace amble {
namespace {

TrainOptions deepwalk_defaults(const Graph& /*graph*/, const TrainOptions& given) {
  TrainOptions options = is_paper(given) ? skip_gram_defaults(given, {128, 80, 40, 10}, "hs")
                                         : skip_gram_defaults(given, {128, 10, 80, 10}, "ns");
  options.walk_by = "link";
  return options;
}

Matrix& train_deepwalk(Run& run) {
  return train_deepwalk(run, run.options());
}

}  // namespace

const Method kDeepWalk = {.name = "deepwalk",
                          .defaults = deepwalk_defaults,
                          .memory = skip_gram_memory,
                          .walker = plain_walker,
                          .train = train_deepwalk,
                          .slices = true};

}  // namespace amble
