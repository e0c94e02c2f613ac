#include <algorithm>
#include <array>

#include "base/collective.h"
#include "base/threads.h"
#include "train/tiles/gradient_phase.h"

namespace amble {
namespace {

// A wave's rows should still be in the threads' caches when its sums arrive: so many inputs for each thread.
constexpr std::size_t kInputsPerThread = 1280;

// The ranks must agree on it, though it changes no result.
std::size_t agreed_wave_size(Collective& ranks, std::size_t item_length) {
  return wave_size(std::ranges::max(exchanged(&ranks, std::vector{worker_count()})), item_length);
}

class KeepingQueue : public TileQueue {
 public:
  explicit KeepingQueue(TileBatch* batches) : next_(batches) {}
  TileBatch& next() override {
    next_->clear();
    return *next_++;
  }

 private:
  TileBatch* next_;
};

// The items whose partial dot products are summed over the ranks in one message.
class Wave {
 public:
  void lay_out(std::uint64_t begin, std::uint64_t end, FillItems fill, const TileBatch& empty) {
    first_item_ = begin;
    items_ = end - begin;
    per_task_ = items_per_task(items_);
    if (batches_.size() < items_) batches_.resize(items_, empty);
    parallel_blocks(items_, per_task_, [&](std::size_t first, std::size_t last) {
      KeepingQueue queue(&batches_[first]);
      fill(begin + first, begin + last, queue);
    });
    starts_.assign(1, 0);
    for (std::size_t item = 0; item < items_; ++item)
      starts_.push_back(starts_.back() + batches_[item].tiles().size());
    if (scores_.size() < starts_.back()) scores_.resize(starts_.back());
  }

  std::span<float> score() {
    parallel_blocks(items_, per_task_, [&](std::size_t first, std::size_t last) {
      batches_[first].upcoming().fetch();
      for (std::size_t item = first; item < last; ++item) {
        batches_[item].score(scores_.data() + starts_[item], after(item, last));
      }
    });
    return {reinterpret_cast<float*>(scores_.data()), starts_.back() * kernels::kGroup * kernels::kGroup};
  }

  std::size_t tasks() const { return (items_ + per_task_ - 1) / per_task_; }

  void write_gradients(GradientLog* logs, std::size_t words, std::size_t shards,
                       std::span<SampledLoss> losses) {
    parallel_blocks(items_, per_task_, [&](std::size_t first, std::size_t last) {
      GradientLog& log = logs[first / per_task_];
      log.reset(words);
      for (std::size_t item = first; item < last; ++item) {
        kernels::Cells* scores = scores_.data() + starts_[item];
        losses[worker_index()].add(first_item_ + item, batches_[item], scores);
        batches_[item].write_gradients(scores, log, after(item, last));
      }
      log.seal(shards);
    });
  }

 private:
  kernels::Upcoming after(std::size_t item, std::size_t last) const {
    return item + 1 < last ? batches_[item + 1].upcoming() : kernels::Upcoming();
  }

  std::uint64_t first_item_ = 0;
  std::size_t items_ = 0;
  std::size_t per_task_ = 1;
  std::vector<TileBatch> batches_;
  std::vector<std::size_t> starts_;
  std::vector<kernels::Cells> scores_;
};

class SlicedPhase : public GradientPhase {
 public:
  SlicedPhase(const RowLayout& layout, Collective& ranks, std::size_t item_length)
      : ranks_(ranks),
        largest_wave_(agreed_wave_size(ranks, item_length)),
        words_(kernels::packed_words(layout.width())),
        padding_(1, layout.width()),
        empty_(layout, padding_) {}

  std::span<const GradientLog> run(std::uint64_t begin, std::uint64_t end, FillItems fill,
                                   std::span<SampledLoss> losses) override {
    // With two waves or more, one travels while another is worked on.
    const std::size_t per_wave = std::min<std::size_t>(largest_wave_, (end - begin + 1) / 2);
    const std::size_t waves = (end - begin + per_wave - 1) / per_wave;
    const std::size_t shards = GradientSorter::shards_for((end - begin) / items_per_task(end - begin));
    std::size_t logged = 0;
    for (std::size_t index = 0; index <= waves; ++index) {
      if (index < waves) {
        Wave& wave = waves_[index % 2];
        wave.lay_out(begin + index * per_wave, std::min(end, begin + (index + 1) * per_wave), fill, empty_);
        ranks_.start_sum(wave.score());
      }
      if (index == 0) continue;
      Wave& summed = waves_[1 - index % 2];
      if (logs_.size() < logged + summed.tasks()) logs_.resize(logged + summed.tasks());
      ranks_.finish_sum();
      summed.write_gradients(&logs_[logged], words_, shards, losses);
      logged += summed.tasks();
    }
    return std::span(logs_).first(logged);
  }

 private:
  Collective& ranks_;
  std::size_t largest_wave_;
  std::size_t words_;
  Matrix padding_;
  TileBatch empty_;
  std::array<Wave, 2> waves_;
  std::vector<GradientLog> logs_;
};

}  // namespace

std::uint64_t wave_size(std::size_t threads, std::size_t item_length) {
  return threads * std::max<std::size_t>(kInputsPerThread / item_length, 2);
}

std::unique_ptr<GradientPhase> sliced_phase(const RowLayout& layout, Collective& ranks,
                                            std::size_t item_length) {
  return std::make_unique<SlicedPhase>(layout, ranks, item_length);
}

}  // namespace amble
