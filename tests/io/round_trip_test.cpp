#include <bit>
#include <cmath>
#include <set>

#include "amble/files.h"
#include "amble/graph_builder.h"
#include "io/support.h"
#include "support/properties.h"

namespace amble {
namespace {

std::string any_id(bool with_blanks) {
  static const std::vector<std::string> kPieces = {
      "a", "7",  "0.5", "nan", "node", "é", "茶",      ",",      ";", "\"", "#",      "'",
      "|", "\\", "=",   "-",   "@",    "(", "\u00A0x", "\u3000", " ", "\n", "\u00A0", "\t"};
  std::string id;
  for (std::size_t left = 1 + any_below(3); left > 0; --left)
    id += kPieces[any_below(kPieces.size() - (with_blanks ? 0 : 4))];
  return id;
}

Matrix any_matrix(std::size_t rows, std::size_t columns) {
  Matrix matrix(rows, columns);
  for (float& value : matrix.values()) {
    value = std::bit_cast<float>(static_cast<std::uint32_t>(any_below(std::size_t{1} << 32U)));
    if (!std::isfinite(value) || any_below(4) == 0) value = static_cast<float>(any_below(3));
  }
  return matrix;
}

Graph any_graph() {
  GraphBuilder builder({.directed = any_below(2) == 0});
  const bool typed = any_below(2) == 0;
  const bool related = any_below(2) == 0;
  const std::size_t nodes = 1 + any_below(8);
  for (std::size_t node = 0; node < nodes; ++node) {
    builder.add_node(std::to_string(node), typed ? any_id(false) : "", any_below(3) == 0 ? any_id(true) : "");
  }
  for (std::size_t left = 1 + any_below(12); left > 0; --left) {
    builder.add_link(std::to_string(any_below(nodes)), std::to_string(any_below(nodes)),
                     any_below(8) == 0 ? 0.5 : 1, related ? any_id(false) : "");
  }
  return builder.build();
}

Model any_model() {
  Model model{std::make_shared<const Graph>(any_graph())};
  model.vectors = any_matrix(model.graph->node_count(), 1 + any_below(5));
  for (const Option& option : options_of(model.options)) {
    const Allowed& allowed = option.allowed();
    if (any_below(2) == 0) continue;
    if (!allowed.choices.empty()) {
      option.parse(allowed.choices[any_below(allowed.choices.size())]);
    } else if (option.kind() == OptionKind::kInteger) {
      option.set(static_cast<std::int64_t>(allowed.max));
    } else if (option.kind() == OptionKind::kNumber) {
      option.set(allowed.max / 3);
    } else if (option.kind() == OptionKind::kTexts) {
      option.set(std::vector(any_below(3), any_id(true)));
    }
  }
  for (std::size_t left = any_below(3); left > 0; --left) {
    const std::string name = any_id(true);
    model.parameters.tables[name] = any_matrix(any_below(4), any_below(4));
    model.parameters.arrays[name].assign(any_below(5), static_cast<std::uint32_t>(any_below(1000)));
    model.history.push_back({name, *rc::gen::arbitrary<double>(), *rc::gen::arbitrary<double>()});
    model.metadata[*rc::gen::arbitrary<std::string>()] = *rc::gen::arbitrary<std::string>();
  }
  return model;
}

TEST(RoundTrip, AnyModel) {
  expect_always([] {
    const Model model = any_model();
    const Model back = from_bytes(to_bytes(model));
    RC_ASSERT(*back.graph == *model.graph && back.vectors == model.vectors);
    RC_ASSERT(back.options == model.options && back.parameters == model.parameters);
    RC_ASSERT(back.history == model.history && back.metadata == model.metadata);
  });
}

class RoundTripVectors : public testing::TestWithParam<std::string> {};

TEST_P(RoundTripVectors, AnyIdsAndFloatsComeBackOrAreRefusedBeforehand) {
  const support::Folder folder;
  const auto path = folder / ("v." + GetParam());
  expect_always([&] {
    const bool with_blanks = any_below(2) == 0;
    std::set<std::string> ids;
    for (std::size_t left = 1 + any_below(5); left > 0; --left) ids.insert(any_id(with_blanks));
    support::Vectors vectors;
    for (const std::string& id : ids) vectors.push_back({id, {0}});
    Model model = support::model_of(vectors);
    model.vectors = any_matrix(ids.size(), 1 + any_below(4));
    try {
      check_ids(path, model.graph->ids);
    } catch (const InputError&) {
      RC_DISCARD("the format cannot hold an id");
    }
    save(model, path);
    const Model back = load(path);
    RC_ASSERT(support::vectors_of(back) == support::vectors_of(model));
    RC_ASSERT(back.vectors == model.vectors);
  });
}

INSTANTIATE_TEST_SUITE_P(Formats, RoundTripVectors, testing::Values("emb", "bin", "csv", "tsv", "npy"),
                         [](const auto& test) { return test.param; });

}  // namespace
}  // namespace amble
