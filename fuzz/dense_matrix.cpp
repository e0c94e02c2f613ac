// Adjacency and incidence matrices, both declared and recognised.
#include "fuzz_graph.h"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  const std::string_view text = amble::as_text(data, size);
  amble::fuzz_edges(text, "matrix");
  // Without a format these letters could start Matrix Market, which has a target of its own.
  if (text.find_first_of("Mm") == std::string_view::npos) amble::fuzz_edges(text, "auto");
  return 0;
}
