#pragma once

#include <memory>
#include <vector>

#include "context.h"
#include "usage.h"

namespace amble::cli {

/// One command. To add one, write a file in commands/ and name its function below and in all_commands().
class Command {
 public:
  virtual ~Command() = default;
  /// Binds arguments and options to this object's fields.
  virtual Usage usage() = 0;
  /// Called once the fields are set. Throws to fail.
  virtual void run(const Context& context) = 0;
};

std::unique_ptr<Command> train_command();
std::unique_ptr<Command> compare_command();
std::unique_ptr<Command> walk_command();
std::unique_ptr<Command> info_command();
std::unique_ptr<Command> similar_command();
std::unique_ptr<Command> predict_command();
std::unique_ptr<Command> score_command();
std::unique_ptr<Command> classify_command();
std::unique_ptr<Command> cluster_command();
std::unique_ptr<Command> update_command();
std::unique_ptr<Command> drift_command();
std::unique_ptr<Command> export_command();
std::unique_ptr<Command> split_command();
std::unique_ptr<Command> eval_classify_command();
std::unique_ptr<Command> eval_cluster_command();
std::unique_ptr<Command> link_command();
std::unique_ptr<Command> rank_command();
std::unique_ptr<Command> report_command();

/// In the order of --help.
std::vector<std::unique_ptr<Command>> all_commands();

}  // namespace amble::cli
