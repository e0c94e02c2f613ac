#include "io/graph/formats.h"

#include <absl/strings/ascii.h>
#include <fmt/format.h>

#include <array>
#include <utility>

#include "io/graph/sample.h"

namespace amble {
namespace {

constexpr std::array<std::pair<std::string_view, Format>, 8> kFormatNames = {
    {{"table", Format::kTable},
     {"cites", Format::kCites},
     {"adjlist", Format::kAdjacencyList},
     {"sif", Format::kSif},
     {"nt", Format::kNTriples},
     {"matrix", Format::kDenseMatrix},
     {"mtx", Format::kMatrixMarket},
     {"graphml", Format::kGraphml}}};

/// The start of the text in lower case, without comments or white space.
std::string squeezed(std::string_view start) {
  constexpr std::size_t kBytes = 512;
  std::string text;
  for (Piece rest{start}; !rest.text.empty() && text.size() < kBytes;) {
    const std::string_view line = take_line(rest);
    if (is_marked(line)) continue;
    for (const char character : line.substr(0, kBytes)) {
      if (!absl::ascii_isspace(character)) text += absl::ascii_tolower(character);
    }
  }
  return text;
}

std::string through_networkx(std::string_view format, std::string_view call) {
  return fmt::format(
      "{}, which amble does not read; convert it in Python with "
      "networkx.write_graphml(networkx.{}, 'graph.graphml')",
      format, call);
}

/// What the text is and how to convert it; empty if it may be read.
std::string foreign_format(const std::string& text, std::string_view extension) {
  const auto has = [&](std::string_view part) { return text.find(part) != std::string::npos; };
  if (extension == ".gml" || text.starts_with("graph[") || (text.starts_with("creator\"") && has("graph["))) {
    return through_networkx("GML", "read_gml(FILE, label='id')");
  }
  if (text.starts_with("*vertices") || text.starts_with("*network"))
    return through_networkx("Pajek", "read_pajek(FILE)");
  if (text.starts_with('<') && has("<gexf")) return through_networkx("GEXF", "read_gexf(FILE)");
  if (has("{") && (text.starts_with("digraph") || text.starts_with("strict") || text.starts_with("graph")) &&
      (has("->") || has("--") || extension == ".dot" || extension == ".gv")) {
    return through_networkx("DOT", "nx_pydot.read_dot(FILE)");
  }
  if (text.starts_with("{\"") || text.starts_with("[{") || (text.starts_with("[[") && has("],["))) {
    return "JSON; load it in Python, as with pandas.read_json, and save the links as CSV";
  }
  if (text.starts_with("<!doctypehtml") || text.starts_with("<html"))
    return "a web page; download the raw file";
  if (text.starts_with("versionhttps://git-lfs"))
    return "a Git LFS pointer; fetch the file with git lfs pull";
  if (text.starts_with("@prefix") || text.starts_with("@base") || (text.starts_with('<') && has("<rdf:rdf")))
    return "Turtle or RDF/XML; convert it to N-Triples, as with rdflib's rdfpipe -o nt";
  if (text.starts_with("nodedef>")) return "GDF; open it in Gephi and export it as GraphML";
  if (extension == ".metis")
    return "a METIS graph; convert it to an edge list, as with NetworKit's convertGraph";
  return {};
}

}  // namespace

Format format_of(const std::filesystem::path& path, std::string_view name, std::string_view start,
                 const std::optional<std::string>& given) {
  const auto named = [](std::string_view word) -> std::optional<Format> {
    for (const auto& [format_name, format] : kFormatNames) {
      if (word == format_name) return format;
    }
    return std::nullopt;
  };
  if (const auto format = named(given.value_or(""))) return *format;
  Piece rest{start};
  std::string_view first_line;
  while (first_line.empty() && !rest.text.empty()) first_line = take_line(rest);
  if (is_marked(first_line) &&
      squeezed(first_line.substr(first_line.starts_with("%%") ? 2 : 1)).starts_with("matrixmarket")) {
    return Format::kMatrixMarket;
  }
  const std::string extension = content_extension(path);
  const std::string text = squeezed(start);
  if (const std::string foreign = foreign_format(text, extension); !foreign.empty()) {
    throw InputError(fmt::format("{}: this is {}", name, foreign));
  }
  if (text.starts_with("<?xml") || text.starts_with("<graphml") || text.starts_with("<!"))
    return Format::kGraphml;
  while ((first_line.empty() || is_marked(first_line)) && !rest.text.empty()) first_line = take_line(rest);
  const bool is_triple =
      first_line.ends_with('.') && (first_line.starts_with('<') || first_line.starts_with("_:")) &&
      (first_line.find(" <") != std::string_view::npos || first_line.find("\t<") != std::string_view::npos);
  if (is_triple) return Format::kNTriples;
  return named(extension.empty() || extension == ".matrix" ? "" : extension.substr(1))
      .value_or(Format::kTable);
}

}  // namespace amble
