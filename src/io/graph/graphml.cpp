#include "io/graph/graphml.h"

#include <absl/strings/ascii.h>
#include <fmt/format.h>

#include <pugixml.hpp>

#include "base/memory.h"

namespace amble {
namespace {

using Elements = std::vector<pugi::xml_node>;

/// The element's name without its namespace prefix.
std::string_view name_of(pugi::xml_node element) {
  const std::string_view name = element.name();
  return name.substr(name.find(':') + 1);
}

std::string_view content_of(pugi::xml_node element) {
  const absl::string_view text = absl::StripAsciiWhitespace(element.child_value());
  return {text.data(), text.size()};
}

template <class Value>
Column column_of(std::string name, const Elements& elements, Value value) {
  return {std::move(name), [&elements, value](std::uint64_t first_row, std::span<Cell> cells) {
            for (std::size_t row = 0; row < cells.size(); ++row)
              cells[row] = value(elements[first_row + row]);
          }};
}

Column attribute_column(const char* name, const char* attribute, const Elements& elements) {
  return column_of(name, elements, [attribute](pugi::xml_node element) {
    return std::string_view(element.attribute(attribute).value());
  });
}

Column data_column(pugi::xml_node key, const Elements& elements, TableKind kind) {
  const char* const id = key.attribute("id").value();
  const char* const name = key.attribute("attr.name").as_string(id);
  std::string_view fallback =
      content_of(key.find_child([](pugi::xml_node child) { return name_of(child) == "default"; }));
  if (fallback.empty() && known_name(name, kind).role == Role::kWeight) fallback = "1";
  return column_of(name, elements, [id, fallback](pugi::xml_node element) {
    const pugi::xml_node data = element.find_child_by_attribute("key", id);
    return data.empty() ? fallback : content_of(data);
  });
}

}  // namespace

struct Graphml::Document {
  std::string name;
  std::string text;
  pugi::xml_document tree;
  Elements keys, nodes, edges;
  std::size_t directed_edges = 0;

  std::uint64_t line_at(std::ptrdiff_t offset) const {
    return count_lines(std::string_view(text).substr(0, static_cast<std::size_t>(offset))) + 1;
  }
  InputError error(pugi::xml_node element, std::string_view problem) const {
    return error_at(name, line_at(element.offset_debug()), problem);
  }

  /// Collects the nodes and edges of `graph` and of the graphs inside it, in the document's order.
  void collect(pugi::xml_node graph) {
    for (pugi::xml_node element = graph.first_child(); !element.empty();) {
      const std::string_view kind = name_of(element);
      if (kind == "hyperedge") throw error(element, "hyperedges are not read; give each a node of its own");
      if (kind == "node") nodes.push_back(element);
      if (kind == "edge") {
        edges.push_back(element);
        const std::string_view usual = element.parent().attribute("edgedefault").as_string("undirected");
        directed_edges += element.attribute("directed").as_bool(usual == "directed") ? 1 : 0;
      }
      if ((kind == "node" || kind == "edge" || kind == "graph") && !element.first_child().empty()) {
        element = element.first_child();
        continue;
      }
      while (element.next_sibling().empty() && element.parent() != graph) element = element.parent();
      element = element.next_sibling();
    }
  }
};

Graphml::Graphml(std::string name, std::string text) : document_(std::make_unique<Document>()) {
  constexpr std::uint64_t kTreeBytesPerByte = 5;
  Document& document = *document_;
  document.name = std::move(name);
  document.text = std::move(text);
  require_memory(document.text.size() * kTreeBytesPerByte, document.name);
  const pugi::xml_parse_result parsed = document.tree.load_buffer(document.text.data(), document.text.size(),
                                                                  pugi::parse_default, pugi::encoding_utf8);
  if (parsed.status != pugi::status_ok) {
    throw error_at(document.name, document.line_at(parsed.offset),
                   fmt::format("the XML is cut or damaged ({}); export it again", parsed.description()));
  }
  const pugi::xml_node root = document.tree.document_element();
  if (name_of(root) != "graphml")
    throw document.error(root, "this XML is not GraphML; export it as that, or as CSV");
  std::size_t graphs = 0;
  for (const pugi::xml_node element : root.children()) {
    if (name_of(element) == "key") document.keys.push_back(element);
    if (name_of(element) != "graph") continue;
    if (++graphs > 1)
      throw document.error(element, "a second graph starts here; save each in a file of its own");
    document.collect(element);
  }
}

Graphml::~Graphml() = default;

std::optional<bool> Graphml::directed() const {
  const std::size_t directed = document_->directed_edges;
  if (directed > 0 && directed < document_->edges.size()) return std::nullopt;
  return directed > 0;
}

std::unique_ptr<TableSource> Graphml::table(TableOptions options) const {
  const Document& document = *document_;
  const bool edges = options.kind == TableKind::kEdges;
  const Elements& elements = edges ? document.edges : document.nodes;
  Table table{document.name, elements.size()};
  if (edges) {
    table.columns = {attribute_column("source", "source", elements),
                     attribute_column("target", "target", elements)};
  } else {
    table.columns = {attribute_column("node", "id", elements)};
  }
  for (const pugi::xml_node key : document.keys) {
    const std::string_view scope = key.attribute("for").as_string("all");
    // yEd keeps its drawing in keys of its own.
    if ((scope != "all" && scope != (edges ? "edge" : "node")) || !key.attribute("yfiles.type").empty())
      continue;
    table.columns.push_back(data_column(key, elements, options.kind));
  }
  return memory_table(std::move(table), std::move(options), [&document, &elements](std::uint64_t row) {
    return document.line_at(elements[row].offset_debug());
  });
}

}  // namespace amble
