#include "api/checkpoint.h"

#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "amble/error.h"
#include "io/tensor_file.h"

namespace amble {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(LossSum, total, weight)

namespace {

constexpr const char* kProgress = "progress";

}  // namespace

Checkpoint::Checkpoint(std::filesystem::path path, const Graph& graph, TrainOptions options,
                       const Matrix& start)
    : path_(std::move(path)),
      identity_{{"network", fmt::to_string(fingerprint(graph))},
                {"--init", fmt::to_string(fingerprint(start))},
                {"version of amble", AMBLE_VERSION}} {
  for (const Option& option : options_of(options)) identity_[option.flag()] = to_text(option.get());
}

void Checkpoint::save(const RunState& state) const {
  nlohmann::json history = nlohmann::json::array();
  for (const LossRecord& record : state.history) history.push_back({record.name, record.epoch, record.loss});
  std::map<std::string, std::string> metadata = identity_;
  metadata[kProgress] = nlohmann::json{
      {"stage", state.stage},
      {"round", state.round},
      {"history", history},
      {"open",
       state.open_losses}}.dump();
  save_state(path_, state.parameters, metadata);
}

void Checkpoint::check_identity(const std::map<std::string, std::string>& saved) const {
  std::vector<std::string> changed;
  for (const auto& [name, value] : identity_) {
    const auto found = saved.find(name);
    if (found != saved.end() && found->second == value) continue;
    const bool tells =
        found != saved.end() && !found->second.empty() && name.starts_with("--") && name != "--init";
    changed.push_back(tells ? fmt::format("{} ({})", name, found->second) : name);
  }
  if (changed.empty()) return;
  throw InputError(
      fmt::format("{} is the checkpoint of a run with another {}; repeat that run's data and options, or "
                  "give a new --checkpoint",
                  path_.string(), fmt::join(changed, ", ")));
}

RunState Checkpoint::load() const {
  State saved = load_state(path_);
  check_identity(saved.metadata);
  RunState state = {std::move(saved.parameters)};
  try {
    const nlohmann::json progress = nlohmann::json::parse(saved.metadata[kProgress]);
    progress.at("stage").get_to(state.stage);
    progress.at("round").get_to(state.round);
    progress.at("open").get_to(state.open_losses);
    for (const nlohmann::json& record : progress.at("history")) {
      state.history.push_back({record.at(0), record.at(1), record.at(2)});
    }
  } catch (const nlohmann::json::exception& error) {
    throw InputError(fmt::format("{} is damaged: {}", path_.string(), error.what()));
  }
  return state;
}

}  // namespace amble
