#pragma once

#include <functional>
#include <memory>
#include <string_view>

#include "sampling/walker.h"
#include "train/run.h"

namespace amble {

/// A table that holds some of the vectors' dimensions.
struct VectorPart {
  std::string table;
  RowLayout layout;
};

/// The table of a method whose vectors are worked out in one go.
inline constexpr const char* kFinishedTable = "finished";

/// A method, made ready for one network.
struct Job {
  /// The most that this process will hold for it at one time.
  std::uint64_t bytes;
  /// Returns the run's table that holds the vectors, before smoothing.
  std::function<Matrix&(Run&)> train;
  /// The part of `bytes` that it leaves in the run's tables; 0 if that is only the vectors' table.
  std::uint64_t kept = 0;
  /// Tells the user what it will do. May be empty.
  std::function<void(const Run&)> announce;
  /// In place of `train`, for vectors that are worked out as they are read, from the `kept` bytes.
  std::function<TallView(Run&)> rows;
};

/// The bytes that a method holds on this process.
struct Footprint {
  /// The tables that outlast training.
  std::uint64_t tables;
  /// The most that it holds beside them.
  std::uint64_t scratch;
};

/// What a method learns from, besides the links.
struct Reads {
  bool weights = true;
  bool types = false;
  bool text = false;
};

/// A way to make vectors: a source of samples and an objective. It opens no file.
struct Method {
  std::string_view name;
  /// The values for this graph and the given preset. Exactly the options that it sets are the ones the method
  /// uses, which may depend on those given.
  TrainOptions (*defaults)(const Graph& graph, const TrainOptions& given);
  /// Why it cannot run on this graph; empty if it can. May be null.
  std::string_view (*obstacle)(const Graph& graph);
  Footprint (*memory)(const Graph& graph, const TrainOptions& options, const Collective* ranks);
  /// The rule of the walks that it learns from; null if it makes none.
  std::unique_ptr<Walker> (*walker)(const Graph& graph, const TrainOptions& options);
  /// Returns the run's table that holds the vectors, before smoothing.
  Matrix& (*train)(Run& run);
  /// Whether smoothing gives each of a node's relations the same weight, as the method's own samples do.
  bool smooths_by_relation = false;
  /// Whether it trains on several ranks and in half precision, for which it makes its tables through
  /// Run::layout().
  bool slices = false;
  /// The names and dimensions of the tables that hold the vectors side by side. Null for one table, which
  /// starts as kNodeTable.
  std::vector<std::pair<std::string, std::size_t>> (*parts)(const TrainOptions& options) = nullptr;
  /// In place of `memory` and `train`, for a method that measures the network first. It may change those of
  /// the complete `options` that were not `given`.
  Job (*plan)(const Graph& graph, const TrainOptions& given, TrainOptions& options, const Control& control,
              Collective* ranks) = nullptr;
  Reads reads;
};

extern const Method kAuto;
extern const Method kSpectral;
extern const Method kDeepWalk;
extern const Method kNode2vec;
extern const Method kLine;
extern const Method kMetapath2vec;
extern const Method kDwlti;
extern const Method kGraphGan;
extern const Method kHegan;
extern const Method kRhgan;

inline bool is_paper(const TrainOptions& options) {
  return options.preset == "paper";
}

/// The bytes of a table of so many rows.
std::uint64_t table_bytes(std::uint64_t rows, const RowLayout& layout);

struct Choice {
  const Method& method;
  /// Complete: every option that the method uses is set.
  TrainOptions options;
};

/// The method that was asked for. `auto` gives way only to an option that belongs to another method, and then
/// notes what of the network goes unused. Throws InputError if it cannot run, or does not use one of them.
Choice choose_method(const Graph& graph, const TrainOptions& given, bool has_start, const Control& control,
                     std::size_t ranks = 1);

/// To be called inside with_threads(). It settles the options that depend on measurements.
Job prepare(const Graph& graph, Choice& choice, const TrainOptions& given, const Control& control,
            Collective* ranks);

std::vector<VectorPart> vector_parts(const Choice& choice, const Collective* ranks);

}  // namespace amble
