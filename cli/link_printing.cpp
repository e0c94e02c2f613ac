#include "link_printing.h"

#include <fmt/format.h>

#include "amble/wording.h"

namespace amble::cli {
namespace {

/// "because of Heat, Alien and Up".
std::string reason(const Graph& graph, std::span<const NodeIndex> because) {
  std::string text;
  for (const NodeIndex& node : because) {
    text += text.empty() ? "because of " : &node == &because.back() ? " and " : ", ";
    text += graph.titles.empty() || graph.titles[node].empty() ? graph.ids[node] : graph.titles[node];
  }
  return text;
}

}  // namespace

LinkPrinter::LinkPrinter(const Graph& graph, std::span<const Query> queries, const PredictOptions& options,
                         const Context& context)
    : graph_(graph),
      queries_(queries),
      context_(context),
      has_relations_(names_relations(graph, queries, options)),
      explained_(options.explain) {}

Record LinkPrinter::to_record(NodeIndex source, const LikelyLink& link) const {
  Record row = {
      {"source", source == kNoNode ? OptionValue() : std::string(graph_.ids[source])},
      {"target", std::string(graph_.ids[link.target])},
      // Among many nodes even the likeliest link has a small chance, which four decimals would hide.
      {"score", context_.json() ? OptionValue(double{link.score}) : fmt::format("{:#.4g}", link.score)}};
  if (has_relations_) row.push_back({"relation", relation_name(graph_, link.relation, link.incoming)});
  if (!graph_.titles.empty()) row.push_back({"title", std::string(graph_.titles[link.target])});
  if (explained_ && context_.json()) {
    std::vector<std::string> ids;
    ids.reserve(link.because.size());
    for (const NodeIndex node : link.because) ids.emplace_back(graph_.ids[node]);
    row.push_back({"because", OptionValue(ids)});
  } else if (explained_) {
    row.push_back({"why", link.because.empty() ? OptionValue() : reason(graph_, link.because)});
  }
  return row;
}

void LinkPrinter::add(std::size_t first, std::span<const std::vector<LikelyLink>> answers, bool note_empty) {
  constexpr std::size_t kRowsAtOnce = 4096;
  for (std::size_t at = 0; at < answers.size(); ++at) {
    const NodeIndex source = queries_[first + at].source;
    if (note_empty && answers[at].empty()) {
      context_.control().note("There is nothing to list for " +
                              (source == kNoNode ? "the basket" : printable(graph_.ids[source])));
    }
    for (const LikelyLink& link : answers[at]) rows_.push_back(to_record(source, link));
    if (context_.json() && rows_.size() >= kRowsAtOnce) flush_json();
  }
}

/// Prints the rows so far as items of an array that stays open.
void LinkPrinter::flush_json() {
  if (rows_.empty()) return;
  const std::string array = to_json(rows_);
  save_text((started_ ? "," : "[") + array.substr(1, array.rfind('}')), "-");
  started_ = true;
  rows_.clear();
}

void LinkPrinter::finish() {
  if (!started_) return context_.print(rows_);
  flush_json();
  save_text("\n]\n", "-");
}

}  // namespace amble::cli
