// Exact search.

#include <algorithm>
#include <memory>

#include "base/threads.h"
#include "search/scanner.h"

namespace amble {

void scan_candidates(const Search& search, std::span<const std::size_t> queries, const Control& control,
                     OnResult found) {
  constexpr std::size_t kPanelsPerTask = 64;
  const std::size_t count =
      search.panels != nullptr ? search.panels->size() * kPanelWidth : search.candidates.size();
  std::vector<std::unique_ptr<Scanner>> scanners(worker_count());
  parallel_blocks(count, kPanelsPerTask * kPanelWidth, [&](std::size_t begin, std::size_t end) {
    control.throw_if_cancelled();
    std::unique_ptr<Scanner>& scanner = scanners[worker_index()];
    if (!scanner) scanner = std::make_unique<Scanner>(search, queries);
    if (search.panels != nullptr) {
      scanner->scan(*search.panels, begin / kPanelWidth, end / kPanelWidth);
    } else {
      scanner->scan(search.candidates.subspan(begin, end - begin));
    }
  });
  std::erase(scanners, nullptr);
  parallel_for(queries.size(), [&](std::size_t row) {
    TopK best(search.k);
    for (const auto& scanner : scanners) best.merge(scanner->best(row));
    found(queries[row], std::move(best).sorted());
  });
}

void scan_panels(const Search& search, std::span<const std::size_t> queries, const Control& control,
                 OnResult found) {
  Scanner scanner(search, queries);
  for (std::size_t panel = 0; panel < search.panels->size(); ++panel) {
    control.throw_if_cancelled();
    scanner.scan(*search.panels, panel, panel + 1);
  }
  for (std::size_t row = 0; row < queries.size(); ++row)
    found(queries[row], std::move(scanner.best(row)).sorted());
}

}  // namespace amble
