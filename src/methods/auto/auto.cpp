// The default method, and `spectral`, which is its plainest plan. Neither samples anything unless asked to.
//
//   network -> Sources -> Profile -> Plan -> parts -> joined vectors
//
// docs/methods.md has the mathematics, and docs/architecture.md the way of the data.

#include <absl/strings/str_join.h>

#include <algorithm>

#include "base/memory.h"
#include "base/reported_loop.h"
#include "linalg/standardiser.h"
#include "methods/auto/describe.h"
#include "methods/auto/learnt_links.h"
#include "methods/auto/memory.h"
#include "methods/auto/parts.h"
#include "methods/skip_gram.h"
#include "spectral/relation_means.h"
#include "train/slices.h"

namespace amble {
namespace {

// Walks only refine vectors that are good already, so there are few, and short ones.
constexpr WalkShape kRefiningWalks = {.num_walks = 2, .walk_length = 40, .window = 5};

TrainOptions spectral_defaults(const Graph& /*graph*/, const TrainOptions& /*given*/) {
  return {.dimensions = kUsualDimensions, .smooth = 0, .precision = "full"};
}

// Any option of the walks or of learning from them turns them on. Walks know nothing of roles.
TrainOptions auto_defaults(const Graph& graph, const TrainOptions& given) {
  if (given.task == "links") return link_learning_defaults(graph);
  TrainOptions options = spectral_defaults(graph, given);
  options.task = "similarity";
  if (given.task == "roles") return options;
  if (given.num_walks || given.walk_length || given.window || given.negatives || given.learning_rate ||
      given.epochs) {
    const TrainOptions walks = skip_gram_defaults({}, kRefiningWalks, "ns");
    options.num_walks = walks.num_walks;
    options.walk_length = walks.walk_length;
    options.window = walks.window;
    options.negatives = walks.negatives;
    options.learning_rate = walks.learning_rate;
    options.epochs = walks.epochs;
  }
  return options;
}

std::vector<std::pair<std::string, std::size_t>> tables(const TrainOptions& options) {
  return {{kFinishedTable, count(options.dimensions)}};
}

// One run of a plan.
class Execution {
 public:
  Execution(Run& run, const Sources& sources, const Plan& plan)
      : run_(run),
        plan_(plan),
        meter_({"embedding", "", 0, static_cast<std::uint64_t>(plan.work()) + 1}, run.control()),
        workshop_{sources, run.control(), run.random("auto"), run.collective(),
                  [this](double work) { meter_.add(static_cast<std::uint64_t>(work)); }} {}

  TallView vectors() {
    std::vector<Part> parts;
    if (plan_.links.shape.dimensions > 0) parts.push_back(plan_.refined ? refined_links() : links());
    const auto add_content = [&](const ContentPlan& plan, const std::optional<Content>& content) {
      if (plan.shape.dimensions == 0) return;
      std::ranges::move(content_parts(plan, content.value(), parts.front(), workshop_),
                        std::back_inserter(parts));
    };
    add_content(plan_.words, workshop_.sources.words);
    add_content(plan_.features, workshop_.sources.features);
    if (plan_.roles.dimensions > 0)
      parts.push_back(role_part(plan_.roles, workshop_.sources, workshop_.ranks));
    if (plan_.relations.dimensions > 0) {
      parts.push_back({parts.front().rows.copy(), plan_.relations});
      to_relation_means(workshop_.sources.graph, parts.back().rows);
    }
    if (plan_.popularity.dimensions > 0) parts.push_back(popularity_part(plan_.popularity, workshop_));
    TallView vectors = join(std::move(parts), plan_.dimensions, run_.control());
    meter_.finish();
    return vectors;
  }

 private:
  Part links() const {
    if (run_.start() == nullptr) return link_part(plan_.links, workshop_, nullptr);
    const TallMatrix start = rows_of_slices(run_.start()->tables.at(kFinishedTable),
                                            run_.layout(plan_.dimensions), run_.collective());
    run_.start()->tables.clear();
    return link_part(plan_.links, workshop_, &start);
  }

  // DeepWalk goes on from the link part, or from its own table in a checkpoint.
  Part refined_links() {
    TrainOptions options = run_.options();
    options.dimensions = static_cast<std::int64_t>(plan_.links.shape.dimensions);
    options.loss = "ns";
    const RowLayout layout = run_.layout(plan_.links.shape.dimensions);
    if (!run_.state().parameters.tables.contains(kNodeTable)) {
      std::vector<Part> start;
      start.push_back(links());
      run_.state().parameters.tables[kNodeTable] =
          slices_of_rows(join(std::move(start), layout.dimensions, run_.control()), layout);
    }
    const Matrix& trained = train_deepwalk(run_, options);
    // The table is about to go, and no later checkpoint could resume without it.
    run_.save();
    Part part = {rows_of_slices(trained, layout, run_.collective()), plan_.links.shape};
    run_.state().parameters = {};
    run_.state().dimensions.clear();
    Filters filters = workshop_.filters();
    part.rows.edit_panels([&](Panel& panel, std::size_t /*first_column*/) { filters.walk(1, panel); });
    standardise(part.rows, {workshop_.sources.kinds});
    return part;
  }

  Run& run_;
  const Plan& plan_;
  StageMeter meter_;
  Workshop workshop_;
};

Job plan_job(const Graph& graph, const TrainOptions& given, TrainOptions& options, const Control& control,
             Collective* ranks) {
  require_memory(Sources::bytes(graph), "measuring the network");
  auto sources = std::make_shared<const Sources>(graph, control);
  Profile profile = measure(*sources, control);
  take_from_rank_zero(ranks, std::span(&profile, 1));
  const bool for_links = options.task == "links";
  const Plan plan = make_plan(profile, options, for_links ? options.dimensions : given.dimensions);
  options.dimensions = static_cast<std::int64_t>(plan.dimensions);
  const auto tell = [profile, plan](const Run& run) {
    const PlanSummary summary = describe(profile, plan, run.options());
    if (run.control().on_plan) run.control().on_plan(summary);
    run.control().note(absl::StrJoin(summary.steps, " "));
  };
  const Footprint bytes = footprint(plan, *sources, options, ranks);
  if (!for_links) {
    return {.bytes = bytes.tables + bytes.scratch,
            .kept = bytes.tables,
            .announce = tell,
            .rows = [sources, plan](Run& run) { return Execution(run, *sources, plan).vectors(); }};
  }
  const auto train = [plan](Run& run) -> Matrix& {
    return learn_links(run, [&](const Graph& visible) {
      return slices_of_rows(Execution(run, Sources(visible, run.control()), plan).vectors(),
                            run.layout(plan.dimensions));
    });
  };
  const std::uint64_t start = table_bytes(graph.node_count(), {plan.dimensions});
  return {.bytes = link_learning_bytes(graph, options, bytes.tables + std::max(bytes.scratch, start)),
          .train = train,
          .announce = tell};
}

}  // namespace

const Method kAuto = {
    .name = "auto", .defaults = auto_defaults, .slices = true, .parts = tables, .plan = plan_job};
const Method kSpectral = {
    .name = "spectral", .defaults = spectral_defaults, .slices = true, .parts = tables, .plan = plan_job};

}  // namespace amble
