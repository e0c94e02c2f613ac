#include <algorithm>
#include <array>

#include "base/threads.h"
#include "train/tiles/gradient_phase.h"

namespace amble {
namespace {

// For each thread: enough that the others make up for a slow task, such as one with a hub's row.
constexpr std::size_t kTasksToSteal = 4;

// Stays one item behind, so that an item's rows arrive from memory while the one before is worked on.
class alignas(64) LaggingQueue : public TileQueue {
 public:
  LaggingQueue(const RowLayout& layout, Matrix& padding)
      : batches_{TileBatch(layout, padding), TileBatch(layout, padding)} {}

  void work(std::uint64_t begin, std::uint64_t end, FillItems fill, GradientLog& log, SampledLoss& loss) {
    log_ = &log;
    loss_ = &loss;
    first_item_ = begin;
    taken_ = 0;
    fill(begin, end, *this);
    // One empty item pushes the last real one through.
    next();
    advance();
  }

  TileBatch& next() override {
    advance();
    TileBatch& batch = batches_[taken_++ % 2];
    batch.clear();
    return batch;
  }

 private:
  void advance() {
    if (taken_ == 1) batches_[0].upcoming().fetch();
    if (taken_ < 2) return;
    TileBatch& batch = batches_[taken_ % 2];
    const auto [sooner, later] = batches_[1 - taken_ % 2].upcoming().split();
    if (scores_.size() < batch.tiles().size()) scores_.resize(2 * batch.tiles().size());
    batch.score(scores_.data(), sooner);
    loss_->add(first_item_ + taken_ - 2, batch, scores_.data());
    batch.write_gradients(scores_.data(), *log_, later);
  }

  std::array<TileBatch, 2> batches_;
  std::vector<kernels::Cells> scores_;
  GradientLog* log_ = nullptr;
  SampledLoss* loss_ = nullptr;
  std::uint64_t first_item_ = 0;
  std::uint64_t taken_ = 0;
};

class WholeRowPhase : public GradientPhase {
 public:
  explicit WholeRowPhase(const RowLayout& layout)
      : words_(kernels::packed_words(layout.width())),
        padding_(1, layout.width()),
        queues_(worker_count(), LaggingQueue(layout, padding_)) {}

  std::span<const GradientLog> run(std::uint64_t begin, std::uint64_t end, FillItems fill,
                                   std::span<SampledLoss> losses) override {
    const std::size_t per_task = items_per_task(end - begin);
    const std::size_t tasks = (end - begin + per_task - 1) / per_task;
    if (logs_.size() < tasks) logs_.resize(tasks);
    parallel_blocks(end - begin, per_task, [&](std::size_t first, std::size_t last) {
      GradientLog& log = logs_[first / per_task];
      log.reset(words_);
      queues_[worker_index()].work(begin + first, begin + last, fill, log, losses[worker_index()]);
      log.seal(GradientSorter::shards_for(std::max(tasks, kTasksToSteal * worker_count())));
    });
    return std::span(logs_).first(tasks);
  }

 private:
  std::size_t words_;
  Matrix padding_;
  std::vector<LaggingQueue> queues_;
  std::vector<GradientLog> logs_;
};

}  // namespace

std::size_t items_per_task(std::size_t items) {
  constexpr std::size_t kFewest = 6;
  constexpr std::size_t kMost = 64;
  const std::size_t workers = worker_count();
  const std::size_t share = std::max<std::size_t>((items + workers - 1) / workers, 1);
  // A whole number of tasks for each thread, so that none is left with one more than the others.
  const std::size_t tasks =
      std::max((share + kMost - 1) / kMost, workers == 1 ? 1 : std::min(share / kFewest, kTasksToSteal));
  return (share + tasks - 1) / tasks;
}

std::unique_ptr<GradientPhase> whole_row_phase(const RowLayout& layout) {
  return std::make_unique<WholeRowPhase>(layout);
}

}  // namespace amble
