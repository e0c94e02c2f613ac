#include "eval/rank_questions.h"

#include <algorithm>
#include <map>
#include <tuple>

#include "base/sort_distinct.h"

namespace amble {
namespace {

using Key = std::tuple<NodeIndex, RelationIndex, bool>;
using Questions = std::map<Key, RankQuestion>;

/// Adds the ends of the links to the `list` of each question that they answer.
void add_answers(const Graph& graph, std::span<const Link> links, std::vector<NodeIndex> RankQuestion::*list,
                 Questions& questions) {
  const auto add = [&](const Key& key, NodeIndex answer) {
    if (const auto found = questions.find(key); found != questions.end())
      (found->second.*list).push_back(answer);
  };
  for (const auto& [source, target, relation] : links) {
    add({source, kNoRelation, false}, target);
    if (!graph.directed) add({target, kNoRelation, false}, source);
    if (relation == kNoRelation) continue;
    add({source, relation, false}, target);
    add({target, relation, true}, source);
  }
}

}  // namespace

RankQuestions rank_questions(const Graph& graph, std::span<const Link> test, std::span<const Link> valid) {
  const bool one_relation = std::ranges::count(test, test[0].relation, &Link::relation) == std::ssize(test);
  Questions questions;
  for (const auto& [source, target, relation] : test) {
    questions[{source, one_relation ? relation : kNoRelation, false}].wanted.push_back(target);
    questions[{source, relation, false}].answers.push_back(target);
    if (relation != kNoRelation) questions[{target, relation, true}].answers.push_back(source);
  }
  add_answers(graph, valid, &RankQuestion::validated, questions);
  add_answers(graph, valid, &RankQuestion::right, questions);
  add_answers(graph, test, &RankQuestion::right, questions);

  RankQuestions result;
  for (auto& [key, question] : questions) {
    const auto& [source, relation, incoming] = key;
    result.sources += question.wanted.empty() ? 0 : 1;
    result.answers += question.answers.size();
    if (source >= graph.node_count() || (relation != kNoRelation && relation >= graph.relations.size()))
      continue;
    question.query = {.source = source, .relation = relation, .incoming = incoming};
    for (auto* nodes : {&question.wanted, &question.validated, &question.right}) sort_distinct(*nodes);
    result.asked.push_back(std::move(question));
  }
  return result;
}

}  // namespace amble
