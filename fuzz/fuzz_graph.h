#pragma once

#include <string_view>

#include "../tests/graph/invariants.h"
#include "amble/error.h"
#include "amble/read.h"
#include "amble/summary.h"
#include "fuzz_file.h"

namespace amble {

/// Takes options from a first line "!name=value name=value", if there is one, so that seeds stay plain text.
/// Throws InputError for a value that is not allowed.
inline ReadOptions take_options(std::string_view& text) {
  ReadOptions options;
  if (!text.starts_with('!')) return options;
  const std::string_view line = text.substr(0, text.find('\n'));
  text.remove_prefix(std::min(line.size() + 1, text.size()));
  for (const Option& option : options_of(options)) {
    const std::size_t start = line.find(std::string(option.name()) + "=");
    if (start == std::string_view::npos || (line[start - 1] != '!' && line[start - 1] != ' ')) continue;
    const std::string_view value = line.substr(start + option.name().size() + 1);
    option.parse(value.substr(0, value.find(' ')));
  }
  options.nodes.reset();
  return options;
}

/// Any input must be refused with an InputError, or else give a sound result.
template <class Read>
void read_or_refuse(std::string_view text, Read read) {
  try {
    ReadOptions options = take_options(text);
    const FuzzFile file(text);
    read(file.path(), options, Control{.threads = 1});
  } catch (const InputError& error) {
    require(*error.what() != '\0');
  }
}

inline void check_network(const Network& network) {
  require(broken_invariant(*network.graph).empty());
  require(!to_text(summarize(*network.graph, network.report)).empty());
}

inline void fuzz_edges(std::string_view text, const char* format) {
  read_or_refuse(text, [&](const Input& file, ReadOptions& options, const Control& control) {
    // Matrix Market has a target of its own, which keeps its sizes small.
    if (options.format == "mtx" || options.format == "auto" || !options.format) options.format = format;
    check_network(read_graph(file, options, control));
  });
}

inline void fuzz_labels(std::string_view text) {
  read_or_refuse(text, [](const Input& file, const ReadOptions& options, const Control& control) {
    const Labels labels = read_labels(file, options, control);
    require(labels.of_node.size() == labels.ids.size());
    for (const auto& of_node : labels.of_node)
      require(!of_node.empty() && of_node.back() < labels.names.size());
  });
}

}  // namespace amble
