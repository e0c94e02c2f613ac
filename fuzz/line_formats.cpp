// Adjacency lists, SIF and N-Triples.
#include "fuzz_graph.h"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  for (const char* format : {"adjlist", "sif", "nt"}) amble::fuzz_edges(amble::as_text(data, size), format);
  return 0;
}
