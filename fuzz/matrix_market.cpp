#include "fuzz_graph.h"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  const std::string_view text = amble::as_text(data, size);
  // A size of millions is sound, and slow; one of eleven digits is past the limit.
  std::size_t digits = 0;
  for (const char character : std::string(text) + ' ') {
    const bool digit = character >= '0' && character <= '9';
    if (!digit && digits > 4 && digits < 11) return 0;
    if (character != '0' || digits > 0) digits = digit ? digits + 1 : 0;
  }
  amble::fuzz_edges(text, "mtx");
  return 0;
}
