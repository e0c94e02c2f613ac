// Estimates how training would scale, on a machine that lacks the cores. It stands in for the library's
// thread pool: the trainer is told that there are CORES threads and cuts its work to suit, each task is run
// and timed on this one, and goes to the imagined core that is free first. Memory bandwidth and traffic
// between caches are not modelled, so the result is an upper bound.
//
//     build/rounds EDGES CORES [OPTION VALUE]...
//
// The options are those of `amble train`, for any method, and a switch takes true or false.

#include <fmt/format.h>

#include <algorithm>
#include <ctime>
#include <iterator>
#include <span>
#include <string>
#include <vector>

#include "amble/read.h"
#include "amble/train.h"
#include "base/threads.h"

namespace {

// CPU time, so that other processes do not count.
double now() {
  timespec time = {};
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
  return static_cast<double>(time.tv_sec) + 1e-9 * static_cast<double>(time.tv_nsec);
}

struct Tally {
  double start = now();
  double in_tasks = 0;
  /// What the loops would take on the imagined cores.
  double in_loops = 0;
  std::size_t loops = 0;
};

struct Machine {
  std::size_t cores = 1;
  bool is_in_loop = false;
  Tally whole;
  Tally rounds;
};

Machine& machine() {
  static Machine only;
  return only;
}

void show(std::string_view what, const Tally& tally) {
  // A generous allowance for waking the threads and for their meeting at the end.
  constexpr double kBarrier = 20e-6;
  const double seconds = now() - tally.start;
  const double serial = seconds - tally.in_tasks;
  const auto loops = static_cast<double>(tally.loops);
  const double shared = serial + tally.in_loops + kBarrier * loops;
  fmt::print(
      "{}: {:.2f} s of work, {:.3f}% serial, {:.0f} µs between barriers, {:.3f} s on {} cores: {:.1f}x\n",
      what, seconds, 100 * serial / seconds, 1e6 * tally.in_loops / std::max(loops, 1.0), shared,
      machine().cores, seconds / shared);
}

void parse(std::span<char*> words, amble::TrainOptions& options, amble::ReadOptions& reading) {
  std::vector<amble::Option> known = amble::options_of(options);
  std::ranges::move(amble::options_of(reading), std::back_inserter(known));
  for (std::size_t at = 0; at < words.size(); at += 2) {
    std::string name = std::string(words[at]).substr(2);
    std::ranges::replace(name, '-', '_');
    const auto option = std::ranges::find(known, name, &amble::Option::name);
    if (option == known.end() || at + 1 == words.size())
      throw std::invalid_argument(fmt::format("{} is not an option with a value", words[at]));
    option->parse(words[at + 1]);
  }
}

void train(std::span<char*> words) {
  amble::TrainOptions options;
  amble::ReadOptions reading;
  parse(words.subspan(2), options, reading);
  machine().cores = std::stoul(words[1]);
  amble::Control control;
  control.on_progress = [](const amble::Progress& progress) {
    if (progress.total <= 1) return;
    if (progress.done == 0) machine().rounds = {};
    if (progress.done == progress.total) show(progress.stage, machine().rounds);
  };
  const auto graph = amble::read_graph(std::filesystem::path(words[0]), reading).graph;
  machine().whole = {};
  amble::train(graph, options, control, {}, amble::Keep::kVectorsOnly);
  show("all of training", machine().whole);
}

}  // namespace

namespace amble {

void with_threads(const Control& /*control*/, absl::FunctionRef<void()> work) {
  work();
}

void parallel_for(std::size_t count, absl::FunctionRef<void(std::size_t)> body) {
  Machine& own = machine();
  if (own.is_in_loop || count <= 1) {
    for (std::size_t index = 0; index < count; ++index) body(index);
    return;
  }
  own.is_in_loop = true;
  std::vector<double> busy(own.cores);
  const double start = now();
  for (std::size_t index = 0; index < count; ++index) {
    const double before = now();
    body(index);
    *std::ranges::min_element(busy) += now() - before;
  }
  for (Tally* tally : {&own.whole, &own.rounds}) {
    tally->in_tasks += now() - start;
    tally->in_loops += std::ranges::max(busy);
    ++tally->loops;
  }
  own.is_in_loop = false;
}

std::size_t worker_count() {
  return machine().cores;
}

std::size_t worker_index() {
  return 0;
}

}  // namespace amble

int main(int argc, char** argv) try {
  if (argc < 3) throw std::invalid_argument("usage: rounds EDGES CORES [OPTION VALUE]...");
  train(std::span(argv, argc).subspan(1));
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
