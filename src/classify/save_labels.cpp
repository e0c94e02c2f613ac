#include <array>

#include "amble/groups.h"
#include "model/result_table.h"

namespace amble {

void save_labels(const Graph& graph, const NodeLabels& labels, const std::filesystem::path& path,
                 const Control& control) {
  constexpr std::array<std::string_view, 3> kHeader = {"node", "label", "confidence"};
  save_results(path, kHeader, labels.rows.size(), 1, control, [&](std::size_t index, ResultRows& rows) {
    const NodeLabel& row = labels.rows[index];
    rows.start(graph.ids[row.node]);
    rows.add(labels.names[row.label]);
    rows.add(row.confidence);
    rows.end();
  });
}

}  // namespace amble
