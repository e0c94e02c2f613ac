#include "train/checkpoint.h"

#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "amble/error.h"
#include "amble/train.h"
#include "base/compose.h"
#include "base/threads.h"
#include "io/model/tensor_file.h"
#include "io/stream/atomic_file.h"

namespace amble {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(LossSum, total, weight)

namespace {

constexpr const char* kProgress = "progress";
constexpr const char* kMethod = "method";
constexpr const char* kNetwork = "network";
constexpr const char* kVersion = "version of amble";

// This rank's columns of a table that was saved whole.
Matrix read_slice(const TensorReader& reader, const std::string& tensor, const RowLayout& layout) {
  const std::size_t columns = reader.shape_of(tensor)[1];
  if (layout.dimensions == 0 || layout.dimensions > columns)
    throw reader.damaged(fmt::format("'{}' is narrower than its dimensions", tensor));
  Matrix table(reader.shape_of(tensor)[0], layout.stored_width());
  reader.scan(tensor, [&](std::size_t first, std::span<const float> values) {
    parallel_blocks(values.size() / columns, rows_in_task(columns), [&](std::size_t begin, std::size_t end) {
      std::vector<float> slice(layout.width());
      for (std::size_t row = begin; row < end; ++row) {
        std::ranges::copy(values.subspan(row * columns + layout.first, layout.count), slice.begin());
        layout.write(slice, table.row(first + row));
      }
    });
  });
  return table;
}

}  // namespace

Identity identity_of(const Graph& graph) {
  return {{kNetwork, fmt::to_string(fingerprint(graph))}, {kVersion, AMBLE_VERSION}};
}

Identity identity_of(TrainOptions options) {
  Identity identity;
  for (const Option& option : options_of(options))
    identity[std::string(option.name())] = to_text(option.get());
  return identity;
}

Message entry_name(const std::string& key) {
  TrainOptions options;
  TrainFiles files;
  const bool is_option = std::ranges::count(options_of(options), key, &Option::name) > 0 ||
                         std::ranges::count(options_of(files), key, &Option::name) > 0;
  return is_option ? mention(key) : Message(key);
}

void Checkpoint::save(Run& run) const {
  const RunState& state = run.state();
  nlohmann::json history = nlohmann::json::array();
  for (const LossRecord& record : state.history) history.push_back({record.name, record.epoch, record.loss});
  Metadata metadata = identity_;
  const nlohmann::json progress = {{"stage", state.stage},
                                   {"round", state.round},
                                   {"history", history},
                                   {"open", state.open_losses},
                                   {"dimensions", state.dimensions}};
  metadata[kProgress] = progress.dump();
  RowGatherer gatherer(run.collective());
  TableSources tables;
  for (const auto& [name, table] : state.parameters.tables) tables[name] = run.rows_of(name, gatherer);
  gatherer.on_rank_zero([&] {
    // A checkpoint is insurance: its loss is no reason to end the run.
    const auto failure =
        failure_to_write([&] { save_state(path_, tables, state.parameters.arrays, metadata); });
    if (failure) run.control().note(fmt::format("This checkpoint is skipped. {}", *failure));
  });
}

// Most options follow from the method, so it alone is named.
void Checkpoint::check_method(const Identity& saved) const {
  const auto found = saved.find(kMethod);
  if (found == saved.end() || found->second == identity_.at(kMethod)) return;
  const std::string& method = found->second;
  throw InputError(compose(
      "{} is the checkpoint of a run of {}, not of {}; repeat that run's options with {}, or give a "
      "new {}",
      path_.string(), method, identity_.at(kMethod), mention(kMethod, method), mention("checkpoint")));
}

void Checkpoint::check_identity(const Identity& saved) const {
  if (const auto version = saved.find(kVersion); version != saved.end() && version->second != AMBLE_VERSION) {
    throw InputError(
        compose("{} is a checkpoint of amble {}; finish its run with that version, or give a new {}",
                path_.string(), version->second, mention("checkpoint")));
  }
  std::vector<Message> changed;
  for (const auto& [name, value] : identity_) {
    const auto found = saved.find(name);
    if (found != saved.end() && found->second == value) continue;
    // Fingerprints would tell a user nothing.
    const bool tells = found != saved.end() && !found->second.empty() && name != kNetwork && name != "init";
    changed.push_back(tells ? compose("{} ({})", entry_name(name), found->second) : entry_name(name));
  }
  if (changed.empty()) return;
  throw InputError(
      compose("{} is the checkpoint of a run with another {}; repeat that run's data and options, or "
              "give a new {}",
              path_.string(), joined(changed, ", "), mention("checkpoint")));
}

void Checkpoint::load(Run& run) const {
  const TensorReader reader = open_state(path_);
  Metadata saved = read_metadata(reader);
  check_method(saved);
  check_identity(saved);
  RunState& state = run.state();
  try {
    const nlohmann::json progress = nlohmann::json::parse(saved[kProgress]);
    progress.at("dimensions").get_to(state.dimensions);
    progress.at("stage").get_to(state.stage);
    progress.at("round").get_to(state.round);
    progress.at("open").get_to(state.open_losses);
    for (const nlohmann::json& record : progress.at("history")) {
      state.history.push_back({record.at(0), record.at(1), record.at(2)});
    }
  } catch (const nlohmann::json::exception& error) {
    throw InputError(fmt::format("{} is damaged: {}", path_.string(), error.what()));
  }
  state.parameters.arrays = read_arrays(reader);
  for (const std::string& name : reader.names_under(kTablePrefix)) {
    // It is done with, and would double the memory.
    if (run.start() != nullptr) run.start()->tables.erase(name);
    if (const auto layout = run.layout_of(name)) {
      state.parameters.tables[name] = read_slice(reader, kTablePrefix + name, *layout);
    } else {
      reader.read(kTablePrefix + name, state.parameters.tables[name]);
    }
  }
}

}  // namespace amble
