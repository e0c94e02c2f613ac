#include "storage.h"

#include <absl/strings/match.h>

namespace amble::frontend {

namespace fs = std::filesystem;

// Without a provider, the library's own message says that Parquet needs the package.
bool Storage::provides(const fs::path& path) const {
  return parquet_ && absl::EndsWithIgnoreCase(path.string(), ".parquet");
}

Input Storage::input(const fs::path& path) const {
  return provides(path) ? Input(parquet_->read_table(path)) : Input(path);
}

Model Storage::load(const fs::path& path, const Control& control, Keep keep) const {
  return provides(path) ? parquet_->load(path) : amble::load(path, control, keep);
}

void Storage::save(const Model& model, const fs::path& path, const Control& control,
                   const ExportOptions& options) const {
  if (!provides(path)) return export_vectors(model, path, options, control);
  const auto [queries, types] = exported(model, options);
  parquet_->save(queries ? *queries : model, types, path);
}

std::unique_ptr<Model> Storage::load_given(const std::optional<std::string>& path,
                                           const Model*& model) const {
  if (!path || !provides(*path)) return nullptr;
  auto loaded = std::make_unique<Model>(parquet_->load(*path));
  model = loaded.get();
  return loaded;
}

Model Storage::train(std::shared_ptr<const Graph> graph, const TrainOptions& options, const Control& control,
                     TrainFiles files, Keep keep) const {
  const auto start = load_given(files.init, files.init_model);
  const auto earlier = load_given(files.align, files.align_model);
  return amble::train(std::move(graph), options, control, files, keep);
}

TrainOptions Storage::train_to_file(std::shared_ptr<const Graph> graph, const fs::path& path,
                                    const TrainOptions& options, const Control& control, TrainFiles files,
                                    Collective* ranks) const {
  const auto start = load_given(files.init, files.init_model);
  const auto earlier = load_given(files.align, files.align_model);
  if (!provides(path)) return amble::train_to_file(std::move(graph), path, options, control, files, ranks);
  const Model model = amble::train(std::move(graph), options, control, files, Keep::kVectorsOnly);
  save_or_rescue(path, [&](const fs::path& to) {
    try {
      parquet_->save(model, {}, to);
    } catch (const Error& error) {  // A WriteError loses its type on the way through Python.
      throw WriteError(error.message());
    }
  });
  return model.options;
}

Keep Storage::kept_by(const fs::path& path) const {
  return provides(path) ? Keep::kVectorsOnly : amble::kept_by(path);
}

void Storage::check_save(const fs::path& path, std::span<const fs::path> inputs) const {
  if (!provides(path)) return amble::check_save(path, inputs);
  parquet_->check_installed();
  check_output(path, inputs);
}

}  // namespace amble::frontend
