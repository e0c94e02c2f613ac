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
            .examples = {"friends.amble -o friends.csv", "word2vec.bin -o vectors.npy"}};
  }

  void run(const Context& context) override {
    const Storage& storage = context.storage();
    storage.check_save(output_.path, std::vector<std::filesystem::path>{model_});
    output_.write(storage.load(model_, context.control(), storage.kept_by(output_.path)), context);
  }

 private:
  std::string model_;
  VectorOutput output_;
};

}  // namespace

std::unique_ptr<Command> export_command() {
  return std::make_unique<Export>();
}

}  // namespace amble::cli
