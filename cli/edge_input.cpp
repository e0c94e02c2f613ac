#include "edge_input.h"

#include <absl/strings/ascii.h>
#include <absl/strings/str_split.h>

#include <algorithm>

#include "amble/queries.h"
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

OptionGroup EdgeInput::feature_group() {
  takes_features = true;
  return {"Features",
          {{features, "features",
            "Numbers that describe the nodes: .npy, SciPy's .npz, or a table with a node column; may be "
            "repeated"},
           {feature_columns, "feature_columns", "The node table's columns that are features, as age,country"},
           options_of(text_options).front()}};
}

FeatureInputs EdgeInput::feature_inputs(const Context& context) const {
  FeatureInputs inputs;
  for (const std::string& path : features)
    std::visit([&](auto input) { inputs.sources.push_back({std::move(input)}); },
               context.storage().input(path));
  if (text_options.text_model) inputs.sources.push_back(encoded_texts(*text_options.text_model));
  for (const std::string& list : feature_columns) {
    for (const auto name : absl::StrSplit(list, ',', absl::SkipWhitespace()))
      inputs.columns.emplace_back(absl::StripAsciiWhitespace(name));
  }
  return inputs;
}

std::vector<std::filesystem::path> EdgeInput::paths() const {
  std::vector<std::filesystem::path> paths;
  for (const auto* given : {&edges, &nodes, &features}) {
    for (const std::filesystem::path path : *given) {
      std::ranges::copy(parts_of(path), std::back_inserter(paths));
    }
  }
  // An array's ids lie beside it.
  for (std::filesystem::path path : features) paths.push_back(path.replace_extension(".ids.txt"));
  return paths;
}

Network EdgeInput::read(const Context& context) const {
  const Interrupts::AtOnce interruptible;
  const Inputs links = inputs_of(edges, context);
  const Inputs listed = inputs_of(nodes, context);
  return takes_features
             ? read_graph(links, listed, feature_inputs(context), options, context.control(), context.job())
             : read_graph(links, listed, options, context.control());
}

Network EdgeInput::read_and_tell(const Context& context) const {
  Network network = read(context);
  context.control().note(to_text(summarize(*network.graph, network.report)));
  return network;
}

EdgeRows pairs_of(const Graph& graph, const std::vector<std::string>& paths, const ReadOptions& options,
                  const Context& context) {
  EdgeRows rows = read_pairs(graph, inputs_of(paths, context), options, context.control());
  for (const Message& guess : rows.guesses) context.control().note(guess);
  return rows;
}

Labels labels_of(const Graph& graph, LabelUse use, const std::vector<std::string>& paths,
                 const ReadOptions& options, const Context& context) {
  Labels labels = read_labels(graph, use, inputs_of(paths, context), options, context.control());
  for (const Message& guess : labels.guesses) context.control().note(guess);
  return labels;
}

}  // namespace amble::cli
