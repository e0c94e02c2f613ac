// On networks of every shape, with sizes drawn from a seed, the planted groups are found again.

#include "methods/shapes.h"

#include <gmock/gmock.h>

namespace amble {
namespace {

// A network whose node v is the v-th, and the groups of its first nodes.
class Network {
 public:
  explicit Network(std::uint64_t seed) : random(seed) {}

  std::size_t between(std::size_t least, std::size_t most) { return least + random.below(most - least + 1); }
  std::size_t add_node(std::size_t group) {
    builder_.add_node(std::to_string(groups.size()));
    groups.push_back(group);
    return groups.size() - 1;
  }
  void link(std::size_t from, std::size_t to, double weight = 1) {
    builder_.add_link(std::to_string(from), std::to_string(to), weight);
  }
  /// Adds `count` groups of `size` nodes each, which take turns. Returns the first node.
  std::size_t add_groups(std::size_t count, std::size_t size) {
    const std::size_t first = groups.size();
    for (std::size_t node = 0; node < count * size; ++node) add_node(first + node % count);
    return first;
  }
  /// The same with links, of which a share ignores the groups.
  std::size_t add_communities(std::size_t count, std::size_t size, std::size_t links_each, double noise) {
    const std::size_t first = add_groups(count, size);
    for (std::size_t at = 0; at < count * size * links_each; ++at) {
      const std::size_t node = at / links_each;
      const std::size_t group = random.unit() < noise ? random.below(count) : node % count;
      link(first + node, first + random.below(size) * count + group);
    }
    return first;
  }
  /// The same with a link for every pair, a little heavier within a group.
  std::size_t add_correlated(std::size_t count, std::size_t size, double gap) {
    const std::size_t first = add_groups(count, size);
    for (std::size_t node = 0; node < count * size; ++node) {
      for (std::size_t other = 0; other < node; ++other)
        link(first + node, first + other,
             0.45 + 0.1 * random.unit() + (node % count == other % count ? gap : 0));
    }
    return first;
  }
  Graph build() { return builder_.build(); }

  Random random;
  std::vector<std::size_t> groups;

 private:
  GraphBuilder builder_;
};

void dense(Network& network) {
  network.add_correlated(network.between(2, 6), network.between(16, 50), 0.05 + 0.3 * network.random.unit());
}

void dense_and_bridged(Network& network) {
  network.add_correlated(3, network.between(20, 40), 0.2);
  network.link(0, network.add_correlated(3, network.between(20, 40), 0.2));
}

// Weak communities, so that the countries' directions would drown them.
void bridged(Network& network) {
  const std::size_t size = network.between(60, 100);
  network.add_communities(8, size, 30, 0.55);
  for (std::size_t country = network.between(1, 2); country > 0; --country) {
    const std::size_t first = network.add_communities(8, size, 30, 0.55);
    for (std::size_t bridge = std::size_t{1} << network.between(0, 8); bridge > 0; --bridge)
      network.link(network.random.below(8 * size), first + network.random.below(8 * size));
  }
}

void stars(Network& network) {
  std::size_t last_hub = 0;
  for (std::size_t star = network.between(3, 30); star > 0; --star) {
    const std::size_t hub = network.add_node(star);
    for (std::size_t leaf = network.between(10, 200); leaf > 0; --leaf)
      network.link(hub, network.add_node(star));
    if (hub > 0) network.link(hub, std::exchange(last_hub, hub));
  }
}

void grid(Network& network) {
  const std::size_t side = network.between(30, 50);
  for (std::size_t node = 0; node < side * side; ++node) {
    network.add_node(node / side * 2 / side * 2 + node % side * 2 / side);
    if (node % side > 0) network.link(node, node - 1);
    if (node >= side) network.link(node, node - side);
  }
}

void tree(Network& network) {
  const std::size_t children = network.between(2, 5);
  network.add_node(0);
  for (std::size_t node = 1, nodes = network.between(300, 2000); node < nodes; ++node) {
    const std::size_t parent = (node - 1) / children;
    network.link(parent, network.add_node(parent == 0 ? node : network.groups[parent]));
  }
}

// More of them than the vectors have dimensions, each with communities of its own.
void many_components(Network& network) {
  for (std::size_t component = network.between(130, 160); component > 0; --component)
    network.add_communities(2, network.between(16, 24), 5, 0.1);
}

void one_component_among_crumbs(Network& network) {
  network.add_communities(8, 100, 10, 0.4);
  for (std::size_t pair = network.between(2000, 4000); pair > 0; --pair)
    network.link(1000 + 2 * pair, 1001 + 2 * pair);
}

void two_sided(Network& network) {
  const std::size_t tastes = network.between(2, 6);
  const std::size_t users = tastes * network.between(20, 200);
  const std::size_t items_each = network.between(8, 40);
  for (std::size_t node = 0; node < users + tastes * items_each; ++node) network.add_node(node % tastes);
  for (std::size_t purchase = 0; purchase < 8 * users; ++purchase) {
    const std::size_t user = purchase / 8;
    const std::size_t taste = network.random.unit() < 0.1 ? network.random.below(tastes) : user % tastes;
    network.link(user, users + network.random.below(items_each) * tastes + taste);
  }
}

void tiny(Network& network) {
  for (std::size_t clique = 0, cliques = network.between(2, 4); clique < cliques; ++clique) {
    const std::size_t first = network.groups.size();
    for (std::size_t member = network.between(3, 6); member > 0; --member) {
      const std::size_t node = network.add_node(clique);
      for (std::size_t other = first; other < node; ++other) network.link(node, other);
    }
    if (first > 0) network.link(first, first - 1);
  }
}

struct Shape {
  const char* name;
  void (*make)(Network&);
};

void PrintTo(const Shape& shape, std::ostream* out) {
  *out << shape.name;
}

class EveryShape : public testing::TestWithParam<Shape> {};

INSTANTIATE_TEST_SUITE_P(Generated, EveryShape,
                         testing::Values(Shape{"dense", dense}, Shape{"dense_and_bridged", dense_and_bridged},
                                         Shape{"bridged", bridged}, Shape{"stars", stars},
                                         Shape{"grid", grid}, Shape{"tree", tree},
                                         Shape{"many_components", many_components},
                                         Shape{"crumbs", one_component_among_crumbs},
                                         Shape{"two_sided", two_sided}, Shape{"tiny", tiny}),
                         testing::PrintToStringParamName());

// The mean cosine of a sample of the pairs that lie in different groups.
double likeness_across_groups(const Matrix& vectors, Network& network) {
  double total = 0;
  for (int pairs = 0; pairs < 200;) {
    const std::size_t first = network.random.below(network.groups.size());
    const std::size_t second = network.random.below(network.groups.size());
    if (network.groups[first] == network.groups[second]) continue;
    total += cosine(vectors.row(first), vectors.row(second));
    ++pairs;
  }
  return total / 200;
}

TEST_P(EveryShape, HasItsGroupsFoundAndNoCollapsedVectors) {
  for (const std::uint64_t seed : {1, 2, 3, 4}) {
    const char* method = seed == 4 ? "spectral" : "auto";
    SCOPED_TRACE(testing::Message() << method << ", seed " << seed);
    Network network(seed);
    GetParam().make(network);
    const Matrix vectors = train(shared(network.build()), {.method = method}).vectors;
    for (std::size_t node = 0; node < vectors.rows(); ++node)
      ASSERT_NEAR(kernels::dot(vectors.row(node).data(), vectors.row(node).data(), vectors.columns()), 1,
                  1e-4);
    EXPECT_GE(neighbour_purity(vectors, network.groups), 0.93);
    EXPECT_LT(likeness_across_groups(vectors, network), 0.4);
  }
}

}  // namespace
}  // namespace amble
