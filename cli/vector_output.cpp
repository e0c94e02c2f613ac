#include "vector_output.h"

#include <fmt/format.h>

#include "results.h"

namespace amble::cli {

Option VectorOutput::option() {
  return {
      path, "output",
      "The file to write. Its extension names the format: .amble (the whole model), .csv, .tsv, .npy, .emb, "
      ".bin or, with the Python package, .parquet"};
}

void VectorOutput::write(const Model& model, const Context& context, const Record& more) const {
  context.storage().save(model, path, context.control());
  tell(model.vectors.rows(), model.vectors.columns(), model.options, context, more);
}

void VectorOutput::tell(std::size_t nodes, std::size_t dimensions, const TrainOptions& options,
                        const Context& context, const Record& more) const {
  Record record = to_record(nodes, dimensions, options);
  record.insert(record.end(), more.begin(), more.end());
  context.wrote(path, fmt::format("{} vectors of {} dimensions", nodes, dimensions), record);
}

}  // namespace amble::cli
