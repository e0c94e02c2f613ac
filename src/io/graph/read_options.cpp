#include "amble/read.h"

namespace amble {

std::vector<Option> options_of(ReadOptions& options) {
  // clang-format off
  return {
      {options.nodes, "nodes", "A table of nodes, with their types, texts or labels"},
      {options.directed, "directed", "Whether links run only from source to target; by default only if the file says so"},
      {options.bipartite, "bipartite", "Whether each end has its own ids, so that user 1 is not item 1; each header names its two types"},
      {options.symmetric, "symmetric", "A relation that is its own inverse; may be repeated"},
      {options.min_weight, "min_weight", "Drop rows that weigh less, and keep their nodes"},
      {options.half_life, "half_life", "Recent rows weigh more: the age at which a row weighs half, as 30d, 12h or 1y, or a number in the time column's unit"},
      {options.header, "header", "Whether the edge table's first row names its columns"},
      {options.delimiter, "delimiter", "What separates cells: one character, ::, tab, comma, semicolon, or space for runs of blanks"},
      {options.columns, "columns", "The edge table's columns in order, as source,target,-,relation, or some of them, as weight=NAME"},
      {options.node_header, "node_header", "Whether the node table's first row names its columns"},
      {options.node_columns, "node_columns", "The node table's columns in order, as node,type,-,text, or some of them, as label=NAME"},
      {options.comments, "comments", "Whether rows that start with # or % are comments"},
      {options.decimal, "decimal", "The decimal mark of weights and features", {.choices = {"point", "comma"}}},
      {options.encoding, "encoding", "The encoding of files without a byte order mark, such as gbk or windows-1252; by default UTF-8"},
      {options.format, "format", "The edge file's format; by default its first line or its extension decides",
       {.choices = {"auto", "table", "adjlist", "sif", "nt", "cites", "matrix", "mtx", "graphml"}}},
  };
  // clang-format on
}

}  // namespace amble
