#include "command.h"
#include "vector_output.h"

namespace amble::cli {
namespace {

class Export : public Command {
 public:
  Usage usage() override {
    return {.name = "export",
            .summary = "Write a model's vectors in another format",
            .arguments = {{model_, "model", "A model, or vectors from any tool"}},
            .required = {output_.option()},
            .groups = {{"Export", options_of(options_)}},
            .examples = {"friends.amble -o friends.csv", "word2vec.bin -o vectors.npy",
                         "films.amble --side query --relation acted_in --types -o queries.csv"}};
  }

  void run(const Context& context) override {
    const Storage& storage = context.storage();
    storage.check_save(output_.path, std::vector<std::filesystem::path>{model_});
    const Keep keep = options_.side == "query" ? Keep::kRelations : storage.kept_by(output_.path);
    const Model model = storage.load(model_, context.control(), keep);
    storage.save(model, output_.path, context.control(), options_);
    output_.tell(model.vectors.rows(), model.vectors.columns(), model.options, context, {});
  }

 private:
  std::string model_;
  VectorOutput output_;
  ExportOptions options_;
};

}  // namespace

std::unique_ptr<Command> export_command() {
  return std::make_unique<Export>();
}

}  // namespace amble::cli
