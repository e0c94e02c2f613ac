#pragma once

#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>

#include "amble/export.h"
#include "amble/files.h"
#include "amble/read.h"

namespace amble::frontend {

/// Parquet, as the Python package provides it.
struct Parquet {
  /// Throws InputError if the others would fail for want of a package.
  std::function<void()> check_installed;
  /// The table keeps its data alive.
  std::function<Table(const std::filesystem::path&)> read_table;
  std::function<Model(const std::filesystem::path&)> load;
  /// With a column of types, unless there are none.
  std::function<void(const Model&, const StringList& types, const std::filesystem::path&)> save;
};

/// The functions of amble/files.h, with Parquet added where there is a provider of it.
class Storage {
 public:
  explicit Storage(std::optional<Parquet> parquet = {}) : parquet_(std::move(parquet)) {}

  /// Whether the file is of a format that the library leaves to a provider.
  bool provides(const std::filesystem::path& path) const;

  Input input(const std::filesystem::path& path) const;
  Model load(const std::filesystem::path& path, const Control& control, Keep keep) const;
  void save(const Model& model, const std::filesystem::path& path, const Control& control,
            const ExportOptions& options = {}) const;

  /// amble::train(), whose starting and earlier vectors may be in any of these formats.
  Model train(std::shared_ptr<const Graph> graph, const TrainOptions& options, const Control& control,
              TrainFiles files, Keep keep) const;

  /// amble::train_to_file(), in the same way.
  TrainOptions train_to_file(std::shared_ptr<const Graph> graph, const std::filesystem::path& path,
                             const TrainOptions& options, const Control& control, TrainFiles files,
                             Collective* ranks) const;

  Keep kept_by(const std::filesystem::path& path) const;
  void check_save(const std::filesystem::path& path, std::span<const std::filesystem::path> inputs) const;

 private:
  /// Loads the vectors at `path` if the library cannot read them, and points `model` at them.
  std::unique_ptr<Model> load_given(const std::optional<std::string>& path, const Model*& model) const;

  std::optional<Parquet> parquet_;
};

}  // namespace amble::frontend
