// Features as .npy, .npz or a table.
#include "amble/features.h"

#include "fuzz_graph.h"
#include "graph/validation.h"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  const amble::FuzzFile edges("source,target\na,b\nb,c\n");
  const amble::FuzzFile nodes("node\na\nb\nc\n");
  amble::read_or_refuse(amble::as_text(data, size),
                        [&](const std::filesystem::path& file, const auto& options, const auto& control) {
                          const amble::Network network = amble::read_graph(
                              edges.path(), nodes.path(), {.sources = {{file}}}, options, control);
                          amble::check_network(network);
                          amble::require(amble::broken_rule(*network.graph).empty());
                        });
  return 0;
}
