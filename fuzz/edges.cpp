// Edge tables in any encoding and compression, alone or, where a form feed parts the text, as two files.
#include "fuzz_graph.h"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  const std::string_view text = amble::as_text(data, size);
  const std::size_t feed = text.find('\f');
  if (feed == std::string_view::npos) {
    amble::fuzz_edges(text, "table");
    return 0;
  }
  const amble::FuzzFile second(text.substr(feed + 1));
  amble::read_or_refuse(text.substr(0, feed),
                        [&](const amble::Input& first, auto options, const auto& control) {
                          options.format = "table";
                          amble::check_network(amble::read_graph({first, second.path()}, options, control));
                        });
  return 0;
}
