// Node tables and LINQS .content files, with the guess at the format and the splitting of their text.
#include "fuzz_graph.h"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  const amble::FuzzFile edges("user,item\n1,a\n2,b\n");
  const std::string_view text = amble::as_text(data, size);
  amble::read_or_refuse(text, [&](const amble::Input& nodes, const auto& options, const auto& control) {
    amble::check_network(amble::read_graph(edges.path(), nodes, options, control));
  });
  amble::fuzz_labels(text);
  return 0;
}
