#include "amble/open_model.h"

#include <optional>
#include <utility>

#include "amble/files.h"
#include "base/reported_loop.h"
#include "base/threads.h"
#include "io/model/load.h"
#include "io/model/model_file.h"
#include "io/model/vector_readers.h"
#include "model/requirements.h"
#include "predict/link_scorer.h"
#include "search/similar.h"
#include "store/index.h"

namespace amble {

struct OpenModel::State {
  bool open_model(const std::filesystem::path& path) {
    if (!is_tensor_file(path)) return false;
    reader.emplace(RandomAccess::of_file(path), FileKind::kModel);
    if (has_index(*reader)) {
      model = std::make_shared<const Model>(read_model_outline(*reader));
      overview = Overview::read(*reader);
      stored.emplace(reader->open<float>(kVectorsTensor, 2), open_codes(*reader));
    } else {
      model = std::make_shared<const Model>(read_model(*reader, keep));
      reader.reset();
    }
    return true;
  }

  bool open_array(const std::filesystem::path& path, const Control& control) {
    std::optional<OpenArray> array = open_npy_vectors(path, control, kLargeModelBytes);
    if (!array) return false;
    model = std::make_shared<const Model>(Model{array->graph});
    stored.emplace(std::move(array->vectors), std::nullopt);
    return true;
  }

  Searched searched() const {
    return {*model->graph, stored ? NodeVectors(*stored) : NodeVectors(model->vectors)};
  }

  Keep keep = Keep::kEverything;
  /// Only its outline, if the vectors are stored.
  std::shared_ptr<const Model> model;
  /// Both are there if the file has an index.
  std::optional<TensorReader> reader;
  std::optional<Overview> overview;
  std::optional<StoredVectors> stored;
};

OpenModel::OpenModel(const std::filesystem::path& path, const Control& control, Keep keep)
    : state_(std::make_unique<State>()) {
  announce("loading", control);
  state_->keep = keep;
  bool is_open = false;
  with_threads(control, [&] { is_open = state_->open_model(path) || state_->open_array(path, control); });
  if (!is_open) state_->model = std::make_shared<const Model>(load(path, control, keep));
}

OpenModel::OpenModel(Model model) : state_(std::make_unique<State>()) {
  state_->model = std::make_shared<const Model>(std::move(model));
}

OpenModel::OpenModel(OpenModel&& other) noexcept = default;
OpenModel& OpenModel::operator=(OpenModel&& other) noexcept = default;
OpenModel::~OpenModel() = default;

bool OpenModel::is_whole() const {
  return !state_->stored;
}

std::shared_ptr<const Model> OpenModel::whole(const Control& control) const {
  if (is_whole()) return state_->model;
  announce("loading", control);
  Model model;
  with_threads(control, [&] {
    model = state_->reader ? read_model(*state_->reader, state_->keep)
                           : Model{graph(), state_->stored->read_all()};
  });
  return std::make_shared<const Model>(std::move(model));
}

const std::shared_ptr<const Graph>& OpenModel::graph() const {
  return state_->model->graph;
}

Summary OpenModel::summary() const {
  return state_->overview ? state_->overview->summary : summarize(*graph());
}

std::size_t OpenModel::dimensions() const {
  return state_->searched().vectors.columns();
}

const TrainOptions& OpenModel::options() const {
  return state_->model->options;
}

const std::vector<LossRecord>& OpenModel::history() const {
  return state_->model->history;
}

const std::map<std::string, std::string>& OpenModel::metadata() const {
  return state_->model->metadata;
}

std::span<const float> OpenModel::vector(NodeIndex node) const {
  check_node(*graph(), node);
  return state_->searched().vectors.row(node);
}

std::vector<std::vector<Neighbour>> OpenModel::similar(std::span<const NodeIndex> nodes,
                                                       const SimilarOptions& options,
                                                       const Control& control) const {
  return nearest_to_nodes(state_->searched(), nodes, options, control);
}

std::vector<Neighbour> OpenModel::similar_to_vector(std::span<const float> vector,
                                                    const SimilarOptions& options,
                                                    const Control& control) const {
  return nearest_to_vector(state_->searched(), vector, options, control);
}

Predictor OpenModel::predictor(const Control& control) const {
  // An outline has no arcs, and so is refused in the same words as a model without links.
  if (!state_->overview || state_->overview->summary.links == 0) return Predictor(*state_->model, control);
  std::unique_ptr<const LinkScorer> scorer;
  with_threads(control, [&] {
    scorer = std::make_unique<LinkScorer>(*state_->model, *state_->reader, *state_->stored, control);
  });
  return Predictor(std::move(scorer));
}

NodeFinder OpenModel::finder() const {
  return state_->overview ? NodeFinder(*graph(), state_->overview->id_prefixes) : NodeFinder(*graph());
}

}  // namespace amble
