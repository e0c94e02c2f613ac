#include "command.h"

namespace amble::cli {

std::vector<std::unique_ptr<Command>> all_commands() {
  std::vector<std::unique_ptr<Command>> commands;
  for (const auto make : {train_command, compare_command, walk_command, info_command, similar_command,
                          predict_command, score_command, classify_command, cluster_command, update_command,
                          drift_command, export_command, split_command, eval_classify_command,
                          eval_cluster_command, link_command, rank_command, report_command}) {
    commands.push_back(make());
  }
  return commands;
}

}  // namespace amble::cli
