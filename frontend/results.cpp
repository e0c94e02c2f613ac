#include "results.h"
#include <algorithm>

namespace amble::frontend {
namespace {

OptionValue count(std::uint64_t value) {
  return static_cast<std::int64_t>(value);
}

Record counts(const std::vector<NamedCount>& named) {
  Record record;
  for (const NamedCount& item : named) record.push_back({item.name, count(item.count)});
  return record;
}

void add_spread(Record& record, const std::string& name, const Spread& spread) {
  record.push_back({name, spread.mean});
  record.push_back({name + "_sd", spread.deviation});
}

void add_figure(Record& record, std::string_view name, double value) {
  const std::size_t dot = name.find('.');
  const std::string head(name.substr(0, dot));
  if (dot == std::string_view::npos) return record.push_back({head, value});
  auto group = std::ranges::find(record, head, &Field::name);
  if (group == record.end()) group = record.insert(group, {head, Record()});
  add_figure(std::get<Record>(group->value), name.substr(dot + 1), value);
}

}  // namespace

std::vector<Record> to_records(const std::vector<MethodScores>& table) {
  std::vector<Record> rows;
  for (const MethodScores& scores : table) {
    Record& row = rows.emplace_back(Record{{"method", scores.method}, {"seconds", scores.seconds}});
    for (const auto& [name, score] :
         {std::pair("link_auc", scores.link_auc), std::pair("micro_f1_10", scores.micro_f1_10),
          std::pair("micro_f1_50", scores.micro_f1_50), std::pair("nmi", scores.nmi),
          std::pair("predictor_auc", scores.predictor_auc)}) {
      if (score) row.push_back({name, *score});
    }
  }
  return rows;
}

Record to_record(const Summary& summary) {
  std::vector<Record> features;
  for (const FeatureSummary& source : summary.features) {
    Record& record = features.emplace_back(Record{{"nodes", count(source.nodes)},
                                                  {"columns", count(source.columns)},
                                                  {"gaps", count(source.gaps)},
                                                  {"names", counts(source.names)}});
    if (!source.text_model.empty()) record.push_back({"text_model", source.text_model});
  }
  return {{"nodes", count(summary.nodes)},
          {"links", count(summary.links)},
          {"directed", summary.directed},
          {"weighted", summary.weighted},
          {"self_loops", count(summary.self_loops)},
          {"isolated_nodes", count(summary.isolated_nodes)},
          {"types", counts(summary.types)},
          {"relations", counts(summary.relations)},
          {"nodes_with_text", count(summary.nodes_with_text)},
          {"words", count(summary.words)},
          {"distinct_words", count(summary.distinct_words)},
          {"features", features},
          {"rows", count(summary.report.rows)},
          {"repeats", count(summary.report.repeats)},
          {"dropped", count(summary.report.dropped)},
          {"missing_nodes", count(summary.report.missing_nodes)},
          {"unused_columns", summary.report.unused_columns},
          {"guesses", summary.report.guesses}};
}

Record to_record(const PlanSummary& plan) {
  Record record = {{"steps", plan.steps}};
  for (const auto& [name, value] : plan.figures) add_figure(record, name, value);
  return record;
}

Record to_record(TrainOptions options) {
  Record record;
  for (const Option& option : options_of(options)) {
    if (option.is_set()) record.push_back({std::string(option.name()), option.get()});
  }
  return record;
}

Record to_record(std::size_t nodes, std::size_t dimensions, const TrainOptions& options) {
  return {{"nodes", count(nodes)}, {"dimensions", count(dimensions)}, {"options", to_record(options)}};
}

Record to_record(const Model& model) {
  return to_record(model.vectors.rows(), model.vectors.columns(), model.options);
}

Record to_record(const LossRecord& loss) {
  return {{"name", loss.name}, {"epoch", loss.epoch}, {"loss", loss.loss}};
}

Record to_record(const Classification& result) {
  std::vector<Record> rows;
  for (const ClassifyScores& scores : result.scores) {
    Record& row = rows.emplace_back();
    row.push_back({"train", scores.train});
    add_spread(row, "accuracy", scores.accuracy);
    add_spread(row, "micro_f1", scores.micro_f1);
    add_spread(row, "macro_f1", scores.macro_f1);
  }
  return {{"classifier", result.classifier},
          {"nodes", count(result.nodes)},
          {"labels", count(result.labels)},
          {"multi_label", result.multi_label},
          {"scores", rows}};
}

Record to_record(const Clustering& result) {
  Record record = {{"nodes", count(result.nodes)}};
  add_spread(record, "nmi", result.nmi);
  add_spread(record, "smallest_cluster", result.smallest_cluster);
  record.push_back({"sizes", result.sizes});
  return record;
}

Record to_record(const LinkPrediction& result) {
  std::vector<Record> rows;
  rows.reserve(result.scores.size());
  for (const LinkScores& scores : result.scores) {
    rows.push_back({{"scorer", scores.scorer},
                    {"auc", scores.auc},
                    {"average_precision", scores.average_precision},
                    {"accuracy", scores.accuracy}});
  }
  return {{"links", count(result.links)},
          {"non_links", count(result.non_links)},
          {"unseen_links", count(result.unseen_links)},
          {"unseen_non_links", count(result.unseen_non_links)},
          {"scores", rows}};
}

Record to_record(const Ranking& result) {
  std::vector<Record> rows;
  rows.reserve(result.scores.size());
  for (const RankScores& scores : result.scores) {
    rows.push_back({{"ranker", scores.ranker},
                    {"recall", scores.recall},
                    {"ndcg", scores.ndcg},
                    {"mrr", scores.mrr},
                    {"hits", scores.hits}});
  }
  return {{"k", count(result.k)},
          {"links", count(result.links)},
          {"unseen_links", count(result.unseen_links)},
          {"sources", count(result.sources)},
          {"scores", rows}};
}

Record to_record(const SplitCounts& rows) {
  return {{"train", count(rows.train)}, {"test", count(rows.test)}, {"negatives", count(rows.negatives)}};
}

Record to_record(const UpdateCounts& counts) {
  return {{"new_nodes", count(counts.new_nodes)},
          {"new_links", count(counts.new_links)},
          {"reweighted_links", count(counts.reweighted_links)},
          {"changed_texts", count(counts.changed_texts)},
          {"changed_features", count(counts.changed_features)},
          {"unplaced_nodes", count(counts.unplaced_nodes)},
          {"moved_nodes", count(counts.moved_nodes)},
          {"placed_old_nodes", count(counts.placed_old_nodes)},
          {"removed_nodes", count(counts.removed_nodes)},
          {"removed_links", count(counts.removed_links)},
          {"not_found", count(counts.not_found)}};
}

}  // namespace amble::frontend
