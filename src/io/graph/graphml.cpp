#include "io/graph/graphml.h"

#include <absl/strings/ascii.h>
#include <fmt/format.h>

#include <pugixml.hpp>

#include <absl/container/flat_hash_map.h>
#include <absl/container/flat_hash_set.h>
#include <absl/strings/match.h>
#include <algorithm>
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
Column column_of(std::string name, const Elements& elements, const Value& value) {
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

/// One attribute. NetworkX declares a key for each type that its values have.
struct Attribute {
  std::string name;
  std::vector<std::string_view> keys;
  std::string_view fallback;
};

/// Those that are declared for the elements, and those that are only used.
std::vector<Attribute> attributes_of(const Elements& keys, const Elements& elements, TableKind kind) {
  constexpr std::size_t kMaxUndeclared = 256;
  std::vector<Attribute> attributes;
  absl::flat_hash_map<std::string, std::size_t> positions;
  absl::flat_hash_set<std::string_view> known;
  const auto add = [&](const char* name, std::string_view key) -> Attribute& {
    const auto [found, is_new] = positions.try_emplace(name, attributes.size());
    if (is_new) attributes.push_back({name});
    attributes[found->second].keys.push_back(key);
    return attributes[found->second];
  };
  for (const pugi::xml_node key : keys) {
    const std::string_view scope = key.attribute("for").as_string("all");
    const char* const id = key.attribute("id").value();
    known.insert(id);
    // yEd keeps its drawing in keys of its own.
    if ((scope != "all" && scope != (kind == TableKind::kEdges ? "edge" : "node")) ||
        !key.attribute("yfiles.type").empty())
      continue;
    Attribute& attribute = add(key.attribute("attr.name").as_string(id), id);
    const pugi::xml_node fallback =
        key.find_child([](pugi::xml_node child) { return name_of(child) == "default"; });
    if (!fallback.empty()) attribute.fallback = content_of(fallback);
  }
  for (const pugi::xml_node element : elements) {
    for (const pugi::xml_node data : element.children("data")) {
      const char* const id = data.attribute("key").value();
      if (known.size() < keys.size() + kMaxUndeclared && known.insert(id).second) add(id, id);
    }
  }
  return attributes;
}

Column data_column(Attribute attribute, const Elements& elements, TableKind kind) {
  const bool weights = known_name(attribute.name, kind).role == Role::kWeight ||
                       (kind == TableKind::kEdges && suggests(attribute.name, Topic::kAmount));
  if (attribute.fallback.empty() && weights) attribute.fallback = "1";
  return column_of(attribute.name, elements, [attribute](pugi::xml_node element) {
    for (const pugi::xml_node data : element.children()) {
      if (std::ranges::count(attribute.keys, data.attribute("key").value()) > 0) return content_of(data);
    }
    return attribute.fallback;
  });
}

/// Neo4j writes a node's type as labels=":Person" and a relation as label="KNOWS", and repeats both as data.
/// TinkerPop calls them labelV and labelE.
void name_database_labels(Table& table, const Elements& elements, TableKind kind) {
  const bool edges = kind == TableKind::kEdges;
  const char* const neo4j = edges ? "label" : "labels";
  const char* const role = edges ? "relation" : "type";
  if (std::ranges::count(table.columns, role, &Column::name) > 0) return;
  for (Column& column : table.columns) {
    if (column.name == (edges ? "labelE" : "labelV")) column.name = role;
  }
  if (std::ranges::all_of(elements, [&](pugi::xml_node element) { return element.attribute(neo4j).empty(); }))
    return;
  std::erase_if(table.columns, [&](const Column& column) { return column.name == neo4j; });
  table.columns.push_back(column_of(role, elements, [neo4j](pugi::xml_node element) {
    const std::string_view label = element.attribute(neo4j).value();
    return label.substr(label.starts_with(':') ? 1 : 0);
  }));
}

}  // namespace

struct Graphml::Document {
  std::string name;
  std::string text;
  pugi::xml_document tree;
  Elements keys, nodes, edges;
  std::size_t directed_edges = 0;
  /// What to call a node in place of its XML id.
  absl::flat_hash_map<std::string_view, std::string_view> renamed;

  std::uint64_t line_at(std::ptrdiff_t offset) const {
    return count_lines(std::string_view(text).substr(0, static_cast<std::size_t>(offset))) + 1;
  }
  InputError error(pugi::xml_node element, std::string_view problem) const {
    return error_at(name, line_at(element.offset_debug()), problem);
  }

  Column end_column(const char* end) const {
    return column_of(end, edges, [this, end](pugi::xml_node edge) {
      const std::string_view id = edge.attribute(end).value();
      const auto found = renamed.find(id);
      return found == renamed.end() ? id : found->second;
    });
  }

  Table table(TableKind kind) const {
    const Elements& elements = kind == TableKind::kEdges ? edges : nodes;
    Table made{name, elements.size()};
    made.columns = kind == TableKind::kEdges ? std::vector{end_column("source"), end_column("target")}
                                             : std::vector{attribute_column("node", "id", nodes)};
    for (Attribute& attribute : attributes_of(keys, elements, kind)) {
      // The XML's own ends and ids come first.
      if (std::ranges::count(std::span(made.columns).first(kind == TableKind::kEdges ? 2 : 1), attribute.name,
                             &Column::name) > 0)
        attribute.name = "data_" + attribute.name;
      made.columns.push_back(data_column(std::move(attribute), elements, kind));
    }
    name_database_labels(made, elements, kind);
    return made;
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

void Graphml::use_as_ids(std::size_t node_column) {
  Document& document = *document_;
  std::vector<Cell> cells(document.nodes.size());
  document.table(TableKind::kNodes).columns.at(node_column).fill(0, cells);
  absl::flat_hash_set<std::string_view> taken;
  for (std::size_t row = 0; row < cells.size(); ++row) {
    const auto id = std::get<std::string_view>(cells[row]);
    if (id.empty() || !taken.insert(id).second) {
      throw document.error(
          document.nodes[row],
          fmt::format("{} is not an id of this node alone; take the ids from another attribute", shown(id)));
    }
    document.renamed[document.nodes[row].attribute("id").value()] = id;
  }
}

std::unique_ptr<TableSource> Graphml::table(TableOptions options) const {
  const Document& document = *document_;
  const Elements& elements = options.kind == TableKind::kEdges ? document.edges : document.nodes;
  Table table = document.table(options.kind);
  return memory_table(std::move(table), std::move(options), [&document, &elements](std::uint64_t row) {
    return document.line_at(elements[row].offset_debug());
  });
}

std::optional<std::string> declared_encoding(std::string_view start) {
  if (!start.starts_with("<?xml")) return std::nullopt;
  const std::string declaration = std::string(start.substr(0, start.find("?>"))) + "?><a/>";
  pugi::xml_document tree;
  tree.load_string(declaration.c_str(), pugi::parse_declaration);
  std::string encoding = tree.first_child().attribute("encoding").value();
  // A declaration that can be read byte by byte is not in UTF-16, whatever it says.
  if (encoding.empty() || absl::StartsWithIgnoreCase(encoding, "utf")) return std::nullopt;
  return encoding;
}

}  // namespace amble
