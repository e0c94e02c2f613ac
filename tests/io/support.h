#pragma once

#include <gmock/gmock.h>

#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <iterator>
#include <string>
#include <utility>
#include <vector>

#include "amble/control.h"
#include "amble/error.h"
#include "amble/model.h"

// What the tests of files, scores and search share.

namespace amble::support {

/// A folder that is removed with all it holds.
class Folder {
 public:
  Folder() {
    std::string name = testing::TempDir() + "amble-XXXXXX";
    path_ = mkdtemp(name.data());
  }
  Folder(const Folder&) = delete;
  Folder& operator=(const Folder&) = delete;
  ~Folder() { std::filesystem::remove_all(path_); }

  std::filesystem::path operator/(const std::string& name) const { return path_ / name; }
  std::filesystem::path write(const std::string& name, std::string_view content) const {
    std::ofstream(path_ / name, std::ios::binary) << content;
    return path_ / name;
  }
  std::string read(const std::string& name) const {
    std::ifstream file(path_ / name, std::ios::binary);
    return {std::istreambuf_iterator(file), {}};
  }
  std::vector<std::string> names() const {
    std::vector<std::string> found;
    for (const auto& entry : std::filesystem::directory_iterator(path_))
      found.push_back(entry.path().filename());
    return found;
  }

 private:
  std::filesystem::path path_;
};

/// A Control that keeps its notes.
struct Notes {
  std::vector<std::string> all;
  Control control{.on_note = [this](std::string_view note) { all.emplace_back(note); }};
};

inline auto refuses_with(const std::string& words) {
  return testing::ThrowsMessage<InputError>(testing::HasSubstr(words));
}

using Vectors = std::vector<std::pair<std::string, std::vector<float>>>;

/// A model without links.
inline Model model_of(const Vectors& vectors) {
  Graph graph;
  Matrix matrix(vectors.size(), vectors.front().second.size());
  for (const auto& [id, values] : vectors) {
    std::ranges::copy(values, matrix.row(graph.ids.size()).begin());
    graph.ids.push_back(id);
    graph.offsets.push_back(0);
  }
  return {std::make_shared<const Graph>(std::move(graph)), std::move(matrix)};
}

inline Vectors vectors_of(const Model& model) {
  Vectors vectors;
  for (NodeIndex node = 0; node < model.graph->node_count(); ++node) {
    const auto row = model.vectors.row(node);
    vectors.emplace_back(model.graph->ids[node], std::vector(row.begin(), row.end()));
  }
  return vectors;
}

}  // namespace amble::support
