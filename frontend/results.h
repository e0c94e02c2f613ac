#pragma once

#include "amble/compare.h"
#include "amble/eval.h"
#include "amble/model.h"
#include "amble/split.h"
#include "amble/summary.h"
#include "amble/update.h"
#include "record.h"

// The library's results as records, so that tables, JSON and Python use the same names.

namespace amble::frontend {

std::vector<Record> to_records(const std::vector<MethodScores>& table);
Record to_record(const Summary& summary);
/// Its steps, and its figures nested by the dots in their names.
Record to_record(const PlanSummary& plan);
/// The options that are set.
Record to_record(TrainOptions options);
/// The shape of its vectors, and its options.
Record to_record(const Model& model);
Record to_record(std::size_t nodes, std::size_t dimensions, const TrainOptions& options);
Record to_record(const LossRecord& loss);
Record to_record(const Classification& result);
Record to_record(const Clustering& result);
Record to_record(const LinkPrediction& result);
Record to_record(const Ranking& result);
Record to_record(const SplitCounts& rows);
Record to_record(const UpdateCounts& counts);

}  // namespace amble::frontend
