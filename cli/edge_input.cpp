#include "edge_input.h"

#include <algorithm>

#include "amble/summary.h"
#include "interrupts.h"

namespace amble::cli {
namespace {

std::vector<Option> without(std::vector<Option> options, std::initializer_list<std::string_view> names) {
  std::erase_if(options, [&](const Option& option) { return std::ranges::count(names, option.name()) > 0; });
  return options;
}

}  // namespace

std::vector<Option> label_options_of(ReadOptions& options) {
  return without(options_of(options),
                 {"nodes", "directed", "symmetric", "min_weight", "header", "columns", "decimal"});
}

std::vector<Option> row_options_of(ReadOptions& options) {
  return without(options_of(options), {"nodes", "node_header", "node_columns"});
}

Option EdgeInput::argument() {
  return {edges, "edges", "The network: a table of links or a graph file; - is standard input"};
}

OptionGroup EdgeInput::group() {
  return {"Reading", options_of(options)};
}

std::vector<std::filesystem::path> EdgeInput::paths() const {
  if (options.nodes) return {edges, *options.nodes};
  return {edges};
}

Network EdgeInput::read(const Context& context) const {
  const Interrupts::AtOnce interruptible;
  const Storage& storage = context.storage();
  if (!options.nodes) return read_graph(storage.input(edges), options, context.control());
  return read_graph(storage.input(edges), storage.input(*options.nodes), options, context.control());
}

Network EdgeInput::read_and_tell(const Context& context) const {
  Network network = read(context);
  context.control().note(to_text(summarize(*network.graph, network.report)));
  return network;
}

}  // namespace amble::cli
