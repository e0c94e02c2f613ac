#include "predict/fit.h"

#include <algorithm>
#include <atomic>

#include "base/reported_loop.h"
#include "base/threads.h"
#include "predict/learnt_scan.h"
#include "predict/signals_pool.h"

namespace amble {
namespace {

// In the order of LinkSignal: the middle of what fits on citation, social, rating and knowledge graphs.
constexpr LogitFeatures kFilterPrior = {0.35F, 0, 1, 0.8F, 0, 0.5F, 0.3F, 0.3F, 0.55F, 0.45F, 0.2F, 0.1F};
// That of a network without communities, such as a tree, where walks only break ties of popularity.
constexpr LogitFeatures kPopularityPrior = {1, 0, 1, 0.8F, 0, 0.02F, 0.02F, 0, 0.02F};
// A tiny network falls apart when a link is held out, and would teach that what is near is unlikely.
constexpr std::ptrdiff_t kFewestExamples = 50;
// A LinkWeights::Prior::firmness that leaves the weights as they are.
constexpr double kSettled = 1e4;
constexpr LogitFeatures kJoinedPrior = {0,    0,    0.3F, 0.3F, 0,    0.1F, 0.1F, 0.1F,
                                        0.1F, 0.1F, 0,    0.1F, 0.1F, 0.2F, 0.2F, 0.7F};

constexpr std::size_t kFittedCandidates = 64;
// Nodes drawn at random, which stand for all that are no candidates.
constexpr std::size_t kDrawn = 24;
// More of one source's hidden links tell little more, and would let hubs decide the weights.
constexpr float kMostWeight = 3.0F;

// The few best targets are what users see. So the others, links or not, count for less, which moves the fit's
// attention without biasing it.
constexpr float kTailWeight = 0.1F;

// The filter's examples are made a round at a time, until they have followed so many arcs for each arc and
// node of the graph. That takes about half the time of training by `auto`.
constexpr std::size_t kWorkPerArc = 12;
constexpr std::size_t kWorkPerNode = 400;
// About 10 ms, for the sake of small networks.
constexpr std::size_t kLeastWork = 3'000'000;
constexpr std::size_t kWorkPerAlternative = 150;
constexpr std::size_t kExamplesPerRound = 64;
constexpr std::size_t kMostFilterExamples = 2048;
constexpr std::size_t kMostJoinedExamples = 30'000;

ChoiceSet choice_among(Signals& signals, std::vector<NodeIndex> wanted, std::span<const NodeIndex> favoured,
                       const LinkLists& links, Random random) {
  // Nobody could ask for a node whose only link is the hidden one.
  std::erase_if(wanted, [&](NodeIndex node) {
    return !signals.is_possible(node) || links.degree(node) < (signals.held_out().empty() ? 1 : 2);
  });
  if (wanted.empty()) return {};
  const auto is_wrong = [&](NodeIndex node) {
    return signals.is_possible(node) && !signals.is_known(node) &&
           !std::ranges::binary_search(wanted, node) && links.degree(node) > 0;
  };
  const auto is_either = [&](NodeIndex node) {
    return is_wrong(node) || std::ranges::binary_search(wanted, node);
  };
  std::vector<NodeIndex> nodes = signals.candidates(kFittedCandidates, is_either);
  std::ranges::copy_if(favoured, std::back_inserter(nodes), is_either);
  sort_distinct(nodes);
  std::vector<float> counts(wanted.size());
  for (std::size_t index = 0; index < wanted.size(); ++index)
    counts[index] = std::ranges::binary_search(nodes, wanted[index]) ? 1 : kTailWeight;
  std::erase_if(nodes, [&](NodeIndex node) { return std::ranges::binary_search(wanted, node); });
  const std::size_t close = nodes.size();
  const NodeIndex all = links.graph().node_count();
  for (std::size_t draw = 0; draw < kDrawn; ++draw) {
    const auto node = static_cast<NodeIndex>(random.below(all));
    if (is_wrong(node) && !std::ranges::binary_search(std::span(nodes).first(close), node))
      nodes.push_back(node);
  }
  const std::size_t wrong = nodes.size();
  nodes.insert(nodes.end(), wanted.begin(), wanted.end());
  const std::vector<LogitFeatures> rows = signals.of(nodes);
  const float each = std::min(1.0F, kMostWeight / static_cast<float>(wanted.size()));
  ChoiceSet choice(rows.size());
  for (std::size_t index = 0; index < rows.size(); ++index) {
    if (index < wrong) {
      choice[index] = {rows[index], 0, index < close ? 1 : kTailWeight * static_cast<float>(all) / kDrawn};
    } else {
      choice[index] = {rows[index], each * counts[index - wrong], counts[index - wrong]};
    }
  }
  return choice;
}

/// The question that holds out a random arc, among others.
LinkQuestion held_out_question(const LinkEvidence& evidence, Random random) {
  const LinkLists& links = evidence.links;
  const ArcIndex arc = random.below(links.targets().size());
  const NodeIndex source = links.source(arc);
  const Channel channel = links.channel(arc);
  return {.source = source,
          .end = {evidence.schema.kind(source), channel},
          .held_out = (arc - links.arcs(source, channel).begin) % LinkQuestion::kFolds};
}

double loss_of(std::span<const Example> examples, const LogitFeatures& weights) {
  double loss = 0;
  for (const Example& example : examples) {
    const float partition = example.choice.empty() ? 0 : log_partition(example.choice, weights);
    for (const Alternative& one : example.choice)
      loss += one.chosen > 0 ? one.chosen * (partition - logit(one.features, weights)) : 0;
  }
  return loss;
}

/// Few examples cannot move the weights far, so they first choose between two priors. The second is judged
/// against the first at half strength, which it would otherwise beat wherever communities are merely weak.
LinkWeights::Prior prior_for(std::span<const Example> examples) {
  const auto usable = std::ranges::count_if(examples, [](const Example& one) { return !one.choice.empty(); });
  if (usable < kFewestExamples) return {kFilterPrior, kSettled};
  LogitFeatures halfway;
  std::ranges::transform(kFilterPrior, kPopularityPrior, halfway.begin(),
                         [](float one, float other) { return (one + other) / 2; });
  if (loss_of(examples, kPopularityPrior) < loss_of(examples, halfway)) return {kPopularityPrior, kSettled};
  return {kFilterPrior};
}

struct HiddenQuestions {
  std::vector<LinkQuestion> questions;
  std::vector<std::vector<NodeIndex>> answers;
};

/// Each hidden link from both its ends, grouped by question.
HiddenQuestions hidden_questions(const LinkEvidence& evidence, std::span<const Link> hidden) {
  std::map<std::pair<NodeIndex, Channel>, std::vector<NodeIndex>> answers;
  const std::size_t stride = ArcRange{0, 2 * hidden.size()}.stride_for(kMostJoinedExamples);
  for (std::size_t index = 0; index < hidden.size(); index += stride) {
    const Link& link = hidden[index];
    answers[{link.source, evidence.links.channel_of(link.relation, false)}].push_back(link.target);
    answers[{link.target, evidence.links.channel_of(link.relation, true)}].push_back(link.source);
  }
  HiddenQuestions found;
  for (auto& [key, targets] : answers) {
    found.questions.push_back({.source = key.first, .end = {evidence.schema.kind(key.first), key.second}});
    sort_distinct(targets);
    found.answers.push_back(std::move(targets));
  }
  return found;
}

}  // namespace

LinkWeights fit_filter_weights(const LinkEvidence& evidence, const Control& control) {
  constexpr std::size_t kExamplesPerTask = 4;
  const std::size_t arcs = evidence.links.targets().size();
  const std::size_t budget =
      std::max(kWorkPerArc * arcs + kWorkPerNode * evidence.links.graph().node_count(), kLeastWork);
  std::vector<Example> examples;
  SignalsPool pool(evidence);
  for (std::atomic<std::size_t> work = 0;
       work < budget && examples.size() < std::min(kMostFilterExamples, arcs);) {
    control.throw_if_cancelled();
    const std::size_t first = examples.size();
    examples.resize(first + std::min(kExamplesPerRound, arcs - first));
    parallel_blocks(examples.size() - first, kExamplesPerTask, [&](std::size_t begin, std::size_t end) {
      const SignalsPool::Loan signals = pool.borrow();
      for (std::size_t index = first + begin; index < first + end; ++index) {
        const Random random(index);
        signals->open(held_out_question(evidence, random.stream("link")));
        const std::span<const NodeIndex> wanted = signals->held_out();
        examples[index] = {
            signals->question().end, signals->link_count(),
            choice_among(*signals, {wanted.begin(), wanted.end()}, {}, evidence.links, random)};
        work += signals->filter().work() + kWorkPerAlternative * examples[index].choice.size();
      }
    });
  }
  const LinkWeights::Prior prior = prior_for(examples);
  return LinkWeights::fit(std::move(examples), prior, evidence.links);
}

std::shared_ptr<const LinkEvidence> evidence_of(const Graph& graph, const Control& control) {
  announce("listing the links", control);
  return graph.arc_count() > 0 ? std::make_shared<const LinkEvidence>(graph) : nullptr;
}

std::map<std::string, Matrix> fit_filter(const LinkEvidence* evidence, const Control& control) {
  announce("fitting the link predictor", control);
  std::map<std::string, Matrix> tables;
  if (evidence != nullptr) tables[kFilterWeightsTable] = fit_filter_weights(*evidence, control).to_table();
  return tables;
}

double fit_filter_seconds(const Graph& graph) {
  constexpr double kSecondsPerWork = 5e-9;
  return kSecondsPerWork / static_cast<double>(worker_count()) *
         static_cast<double>(kWorkPerArc * graph.arc_count() + kWorkPerNode * graph.node_count());
}

std::uint64_t fit_filter_bytes(const Graph& graph) {
  // Volumes, dampings, kinds and their members, and the offsets of sorted lists.
  constexpr std::uint64_t kBytesPerNode = 48;
  // Lists by channel, and the lists of the nodes that have each channel.
  constexpr std::uint64_t kBytesPerSortedArc = 18;
  const std::uint64_t arcs = graph.arc_count() * (graph.directed ? 2 : 1);
  const bool sorts = graph.directed || !graph.relations.empty();
  const std::uint64_t lists = sorts ? kBytesPerSortedArc * arcs : sizeof(float) * graph.weights.size();
  return lists + kBytesPerNode * graph.node_count() + SignalsPool::bytes(graph.node_count(), worker_count()) +
         std::min<std::uint64_t>(kMostFilterExamples, arcs) * (2 * kFittedCandidates + kDrawn) *
             sizeof(Alternative);
}

std::uint64_t fit_link_weights_bytes(const Graph& graph) {
  // A tenth of the links are hidden, and asked from both ends.
  const std::uint64_t examples =
      std::min<std::uint64_t>(kMostJoinedExamples, graph.arc_count() * (graph.directed ? 2 : 1) / 10);
  return fit_filter_bytes(graph) + examples * (2 * kFittedCandidates + kDrawn) * sizeof(Alternative);
}

std::map<std::string, Matrix> fit_link_weights(const HiddenLinks& hidden, const LinkModel& learnt,
                                               const Control& control) {
  LinkEvidence evidence(hidden.visible);
  evidence.learnt = learnt;
  evidence.rules = PathRules::mine(evidence.links, Random(), control);
  const HiddenQuestions asked = hidden_questions(evidence, hidden.links);
  std::vector<Example> examples(asked.questions.size());
  SignalsPool pool(evidence);
  parallel_reported(
      {"weighing signals", "questions", 0, examples.size()}, kQuestionsPerTask, control,
      [&](std::size_t begin, std::size_t end) {
        const std::span<const LinkQuestion> questions =
            std::span(asked.questions).subspan(begin, end - begin);
        const auto favoured = scan_learnt(
            evidence, questions, kFittedCandidates, std::nullopt, [&](std::size_t at, NodeIndex node) {
              return !evidence.links.has_link(questions[at].source, questions[at].end.channel, node);
            });
        const SignalsPool::Loan signals = pool.borrow();
        for (std::size_t index = begin; index < end; ++index) {
          signals->open(asked.questions[index]);
          examples[index] = {asked.questions[index].end, signals->link_count(),
                             choice_among(*signals, asked.answers[index], favoured[index - begin],
                                          evidence.links, Random(index))};
        }
      });
  std::map<std::string, Matrix> tables;
  tables[kJoinedWeightsTable] =
      LinkWeights::fit(std::move(examples), {kJoinedPrior}, evidence.links).to_table();
  if (Matrix rules = evidence.rules.to_table(); rules.rows() > 0) tables[kPathRulesTable] = std::move(rules);
  return tables;
}

}  // namespace amble
