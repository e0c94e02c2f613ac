#include "amble/train_options.h"

namespace amble {

std::vector<Option> options_of(TrainOptions& options) {
  // clang-format off
  return {
      {options.method, "method", "The method; auto suits its steps to the network, and says which",
       {.choices = {"auto", "deepwalk", "node2vec", "line", "metapath2vec", "dwlti", "graphgan", "hegan", "rhgan", "spectral"}}},
      {options.preset, "preset", "tuned: the best settings that we know; paper: the method as published",
       {.choices = {"tuned", "paper"}}},
      {options.dimensions, "dimensions", "Numbers in each vector", {1, kMaxDimensions}},
      {options.num_walks, "num_walks", "Walks that start at each node", {1, 1e6}},
      {options.walk_length, "walk_length", "Nodes in a walk", {2, 1e4}},
      {options.walk_by, "walk_by", "link: a step follows one of the node's links; relation: it first picks one of its relations",
       {.choices = {"link", "relation"}}},
      {options.window, "window", "How many steps apart two nodes of a walk still count as context", {1, 1000}},
      {options.loss, "loss", "ns: negative sampling; hs: hierarchical softmax", {.choices = {"ns", "hs"}}},
      {options.negatives, "negatives", "Negative samples for each positive one", {0, 100}},
      {options.learning_rate, "learning_rate", "The step size at the start; in an adversarial method, the discriminator's", {1e-9, 100}},
      {options.epochs, "epochs", "Passes over the walks or the links, or rounds of adversarial training", {0, 1e6}},
      {options.p, "p", "node2vec's return parameter: a step back weighs 1/p", {1e-9, 1e9}},
      {options.q, "q", "node2vec's in-out parameter: a step away weighs 1/q", {1e-9, 1e9}},
      {options.order, "order", "LINE's order of proximity", {.choices = {"1", "2", "both"}}},
      {options.edge_samples, "edge_samples", "Links that LINE draws in each epoch", {1, 1e13}},
      {options.metapath, "metapath", "Node types or relations for walks to follow, as user,item,user; may be repeated"},
      {options.typed_negatives, "typed_negatives", "Draw negatives from the context's own type: metapath2vec++"},
      {options.words, "words", "Words drawn from a node's text at each visit", {1, 256}},
      {options.text_window, "text_window", "How many steps along a walk a node's words still count for other nodes", {0, 100}},
      {options.text_weight, "text_weight", "What each drawn word weighs, where the next node of a walk weighs 1", {0, 1000}},
      {options.path_length, "path_length", "Steps in one of RHGAN's relation paths", {1, kLongestPath}},
      {options.path_target, "path_target", "first: a whole path is to predict its first step's node; each: every beginning of it, its own end",
       {.choices = {"first", "each"}}},
      {options.d_passes, "d_passes", "The discriminator's passes in each epoch", {0, 1e4}},
      {options.g_passes, "g_passes", "The generator's passes in each epoch", {0, 1e4}},
      {options.samples, "samples", "Paths drawn from each node in an adversarial pass", {1, 1e4}},
      {options.g_learning_rate, "g_learning_rate", "The generator's step size", {1e-9, 100}},
      {options.g_layers, "g_layers", "Layers of the generator's perceptron", {1, 16}},
      {options.sampler, "sampler", "GraphGAN's sampler. local: within two steps; tree: as published, with memory square in the nodes",
       {.choices = {"local", "tree"}}},
      {options.table, "table", "Whose vectors an adversarial method returns", {.choices = {"discriminator", "generator"}}},
      {options.smooth, "smooth", "Steps over which each vector is blended with its neighbours'; 0 turns it off", {0, 1000}},
      {options.precision, "precision", "half: train with 16 bits a number, in half the memory; the vectors are still float32",
       {.choices = {"full", "half"}}},
      {options.seed, "seed", "The same seed gives the same vectors", {0, 9e18}},
      {options.task, "task", "similarity: near in the network or in content; links: dot products rank likely links, which may take minutes; roles: hubs near hubs and brokers near brokers, wherever they are",
       {.choices = {"similarity", "links", "roles"}}},
  };
  // clang-format on
}

}  // namespace amble
