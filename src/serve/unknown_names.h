#pragma once

#include <string>
#include <string_view>

#include "amble/control.h"
#include "graph/id_index.h"

namespace amble {

/// Gathers the names in one input that are no nodes or relations of the model, so that the rest can go on.
class UnknownNames {
 public:
  /// `what` is the input: "users.txt", "the basket".
  UnknownNames(const Graph& graph, std::string_view what) : graph_(graph), what_(what) {}

  /// Takes what was found for `name`, and returns whether that is a node.
  bool check(NodeIndex node, std::string_view name);
  void add_relation(std::string_view name) { relations_.add(name); }

  /// Notes the names with their `fate`, such as "left out". If they left nothing `usable`, it throws
  /// InputError.
  void report(bool usable, std::string_view fate, const Control& control) const;

 private:
  const Graph& graph_;
  std::string what_;
  IdIndex ids_;
  IdIndex relations_;
};

}  // namespace amble
