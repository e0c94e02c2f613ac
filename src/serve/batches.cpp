#include <algorithm>
#include <set>

#include "amble/queries.h"
#include "base/reported_loop.h"

namespace amble {

void predict_in_batches(const Predictor& predictor, std::span<const Query> queries,
                        const PredictOptions& options, const Candidates& candidates, const Control& control,
                        const OnAnswers& on_answers) {
  // A batch holds some tens of megabytes, and has enough queries for many threads.
  constexpr std::int64_t kLinksInBatch = 1 << 20;
  constexpr std::int64_t kFewestQueries = 64;
  constexpr std::int64_t kMostQueries = 16384;
  const auto batch =
      static_cast<std::size_t>(std::clamp(kLinksInBatch / checked(options).k, kFewestQueries, kMostQueries));
  if (queries.size() <= batch) return on_answers(0, predictor.predict(queries, options, candidates, control));

  std::set<std::string> noted;
  Control each = control;
  each.on_note = [&](const Message& text) {
    if (noted.insert(text).second) control.note(text);
  };
  StageMeter meter({"predicting", "queries", 0, queries.size()}, control);
  for (std::size_t first = 0; first < queries.size(); first += batch) {
    const auto some = queries.subspan(first, std::min(batch, queries.size() - first));
    each.on_progress = [&](const Progress& at) {
      if (at.done < at.total) meter.reach(first + some.size() * at.done / at.total);
    };
    on_answers(first, predictor.predict(some, options, candidates, each));
  }
  meter.finish();
}

}  // namespace amble
