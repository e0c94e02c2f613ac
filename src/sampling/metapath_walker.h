#pragma once

#include <array>
#include <optional>

#include "sampling/metapath.h"

namespace amble {

/// metapath2vec's rule. A walk picks one of the places in the metapaths at which its first node can take a
/// step, each as likely as another, and keeps to that metapath.
class MetapathWalker : public Walker {
 public:
  /// With `from_any_step` false, walks start only at a metapath's first step, as published.
  MetapathWalker(const Graph& graph, std::vector<Metapath> paths, bool from_any_step);
  void complete(WalkBatch& batch) const override;

  const std::vector<Metapath>& paths() const { return paths_; }
  /// For each node, whether a walk of two or more nodes can visit it.
  std::vector<bool> reachable() const;

 private:
  struct Place {
    std::uint32_t path;
    std::uint32_t step;
  };
  /// The neighbours by one kind of key, and for each key the places at which a walk may start with it.
  struct Grouping {
    std::optional<GroupedNeighbours> neighbours;
    std::vector<std::vector<Place>> starts;
  };

  template <class Visit>
  void for_each_start(NodeIndex node, const Visit& visit) const;
  Place after(Place place) const {
    return {place.path, place.step + 1 == paths_[place.path].steps.size() ? 0 : place.step + 1};
  }

  const Graph& graph_;
  std::vector<Metapath> paths_;
  std::array<Grouping, 2> groupings_;
};

}  // namespace amble
