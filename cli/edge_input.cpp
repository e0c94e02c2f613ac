#include "edge_input.h"

#include <algorithm>

#include "amble/summary.h"
#include "interrupts.h"

namespace amble::cli {

namespace {

/// Parquet's own reader knows the layouts of its folders.
std::vector<std::filesystem::path> parts_of(const std::filesystem::path& path) {
  return path.extension() == ".parquet" ? std::vector{path} : files_of(path);
}

}  // namespace

Inputs inputs_of(const std::vector<std::string>& paths, const Context& context) {
  Inputs inputs;
  for (const std::filesystem::path path : paths) {
    const auto parts = parts_of(path);
    // The library joins the parts of a text table itself.
    for (const auto& file : parts[0].extension() == ".parquet" ? parts : std::vector{path}) {
      inputs.push_back(context.storage().input(file));
    }
  }
  return inputs;
}

Option EdgeInput::argument() {
  return {edges, "edges",
          "The network: tables of links, graph files or a folder of parts; - is standard input"};
}

OptionGroup EdgeInput::group() {
  std::vector<Option> reading = options_of(options);
  Option& one = *std::ranges::find(reading, "nodes", &Option::name);
  one = {nodes, one.name(), one.help() + "; may be repeated"};
  return {"Reading", reading};
}

std::vector<std::filesystem::path> EdgeInput::paths() const {
  std::vector<std::filesystem::path> paths;
  for (const auto* given : {&edges, &nodes}) {
    for (const std::filesystem::path path : *given) {
      std::ranges::copy(parts_of(path), std::back_inserter(paths));
    }
  }
  return paths;
}

Network EdgeInput::read(const Context& context) const {
  const Interrupts::AtOnce interruptible;
  return read_graph(inputs_of(edges, context), inputs_of(nodes, context), options, context.control());
}

Network EdgeInput::read_and_tell(const Context& context) const {
  Network network = read(context);
  context.control().note(to_text(summarize(*network.graph, network.report)));
  return network;
}

}  // namespace amble::cli
