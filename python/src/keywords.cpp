#include "keywords.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <map>

#include "amble/compare.h"
#include "amble/eval.h"
#include "amble/export.h"
#include "amble/groups.h"
#include "amble/search.h"
#include "amble/split.h"
#include "amble/text_model.h"
#include "amble/train.h"
#include "amble/update.h"
#include "option_sets.h"
#include "report.h"

namespace amble::python {
namespace {

/// One of each options struct, at its defaults.
struct Structs {
  Control control;
  ReadOptions read;
  TextOptions text;
  TrainOptions train;
  TrainFiles files;
  ExportOptions exports;
  CompareOptions compare;
  SimilarOptions similar;
  PredictOptions predict;
  ClassifyNodesOptions classify_nodes;
  ClusterNodesOptions cluster_nodes;
  UpdateOptions update;
  SplitOptions split;
  ClassifyOptions classify;
  ClusterOptions cluster;
  LinkOptions link;
  RankOptions rank;
  frontend::ReportOptions report;
};

using KeywordSets = std::map<std::string, std::vector<Option>, std::less<>>;

/// What each function of the package takes. The names are those of the TypedDicts in amble/_options.py.
KeywordSets keyword_sets(Structs& all) {
  const auto joined = [&all](std::initializer_list<std::vector<Option>> groups) {
    std::vector<Option> options;
    for (const auto& group : groups) options.insert(options.end(), group.begin(), group.end());
    // Python takes the node table as an argument of its own, which need not be a path.
    std::erase_if(options, [](const Option& option) { return option.name() == "nodes"; });
    options.push_back(options_of(all.control).front());
    return options;
  };
  std::vector<Option> read = options_of(all.read);
  read.push_back(options_of(all.text).front());
  return {{"FileOptions", joined({})},
          {"ExportOptions", joined({options_of(all.exports)})},
          {"ReadOptions", joined({read})},
          {"TrainOptions", joined({options_of(all.train), options_of(all.files), read})},
          {"CompareOptions", joined({options_of(all.compare), read})},
          {"WalkOptions", joined({walk_options_of(all.train), options_of(all.read)})},
          {"SimilarOptions", joined({options_of(all.similar)})},
          {"PredictOptions", joined({options_of(all.predict), frontend::list_options_of(all.read)})},
          {"ScoreOptions", joined({frontend::row_options_of(all.read)})},
          {"RankOptions", joined({options_of(all.rank), frontend::row_options_of(all.read)})},
          {"ClassifyNodesOptions",
           joined({options_of(all.classify_nodes), frontend::label_options_of(all.read)})},
          {"ClusterNodesOptions", joined({options_of(all.cluster_nodes)})},
          {"UpdateOptions", joined({options_of(all.update), read})},
          {"SplitOptions", joined({options_of(all.split), read})},
          {"ClassifyOptions", joined({options_of(all.classify), frontend::label_options_of(all.read)})},
          {"ClusterOptions", joined({options_of(all.cluster), frontend::label_options_of(all.read)})},
          {"ReportOptions", joined({options_of(all.report), frontend::label_options_of(all.read)})},
          {"LinkOptions", joined({options_of(all.link), frontend::row_options_of(all.read)})}};
}

void set_option(const Option& option, nb::handle value) {
  if (nb::isinstance<nb::bool_>(value)) return option.set(nb::cast<bool>(value));
  if (nb::isinstance<nb::str>(value)) return option.set(nb::cast<std::string>(value));
  if (nb::isinstance<nb::float_>(value)) return option.set(nb::cast<double>(value));
  if (std::vector<std::string> texts; option.kind() == OptionKind::kTexts && nb::try_cast(value, texts)) {
    return option.set(texts);
  }
  if (std::vector<double> numbers; option.kind() == OptionKind::kNumbers && nb::try_cast(value, numbers)) {
    return option.set(numbers);
  }
  // An integer may be too large, or stand for a word, as in order=2.
  if (nb::isinstance<nb::int_>(value)) return option.parse(nb::str(value).c_str());
  throw nb::type_error(fmt::format("{} cannot be {}", option.name(), nb::repr(value).c_str()).c_str());
}

}  // namespace

void set_options(std::span<const Option> options, const nb::dict& keywords) {
  for (const Option& option : options) {
    const nb::object name = nb::cast(option.name());
    if (keywords.contains(name) && !keywords[name].is_none()) set_option(option, keywords[name]);
  }
}

void check_keywords(std::string_view set, const nb::dict& keywords) {
  // Declaring every option takes longer than a query. The GIL guards these, and their values are never read.
  static Structs all;
  static const KeywordSets sets = keyword_sets(all);
  const std::vector<Option>& options = sets.at(std::string(set));
  for (const nb::handle key : keywords.keys()) {
    const auto name = nb::cast<std::string>(key);
    if (std::ranges::find(options, name, &Option::name) != options.end()) continue;
    std::vector<std::string> names;
    names.reserve(options.size());
    for (const Option& option : options) names.emplace_back(option.name());
    throw nb::type_error(
        fmt::format("there is no option '{}' here.{}", name, frontend::suggestion(name, names)).c_str());
  }
  set_options(options, keywords);
}

nb::dict declared_keywords() {
  constexpr std::array kKinds = {"flag", "integer", "number", "text", "texts", "numbers"};
  Structs all;
  nb::dict sets;
  for (const auto& [set, options] : keyword_sets(all)) {
    nb::list declarations;
    for (const Option& option : options) {
      declarations.append(
          nb::make_tuple(option.name(), kKinds.at(static_cast<std::size_t>(option.kind()) - 1),
                         in_python_terms(option.help()), to_python(option.get()), option.allowed().choices));
    }
    sets[set.c_str()] = declarations;
  }
  return sets;
}

}  // namespace amble::python
