// Edge tables and adjacency lists, in any encoding and compression.
#include "fuzz_graph.h"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  amble::fuzz_edges(amble::as_text(data, size), "table");
  return 0;
}
