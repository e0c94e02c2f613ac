// Exact search.

#include <algorithm>
#include <memory>

#include "base/threads.h"
#include "search/finder.h"

namespace amble {

void scan_candidates(const Search& search, std::span<const std::size_t> queries, const Control& control,
                     Found found) {
  constexpr std::size_t kPanelsPerTask = 64;
  const std::size_t count =
      search.panels != nullptr ? search.panels->size() * kPanelWidth : search.candidates.size();
  std::vector<std::unique_ptr<Finder>> finders(worker_count());
  parallel_blocks(count, kPanelsPerTask * kPanelWidth, [&](std::size_t begin, std::size_t end) {
    control.throw_if_cancelled();
    std::unique_ptr<Finder>& finder = finders[worker_index()];
    if (!finder) finder = std::make_unique<Finder>(search, queries);
    if (search.panels != nullptr) {
      finder->scan(*search.panels, begin / kPanelWidth, end / kPanelWidth);
    } else {
      finder->scan(search.candidates.subspan(begin, end - begin));
    }
  });
  std::erase(finders, nullptr);
  parallel_for(queries.size(), [&](std::size_t row) {
    Best best(search.k);
    for (const auto& finder : finders) best.merge(finder->best(row));
    found(queries[row], std::move(best).sorted());
  });
}

void scan_panels(const Search& search, std::span<const std::size_t> queries, const Control& control,
                 Found found) {
  Finder finder(search, queries);
  for (std::size_t panel = 0; panel < search.panels->size(); ++panel) {
    control.throw_if_cancelled();
    finder.scan(*search.panels, panel, panel + 1);
  }
  for (std::size_t row = 0; row < queries.size(); ++row)
    found(queries[row], std::move(finder.best(row)).sorted());
}

}  // namespace amble
