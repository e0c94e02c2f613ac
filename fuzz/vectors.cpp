// Files of plain vectors: word2vec's text and binary formats, tables and .npy.
#include "amble/error.h"
#include "amble/files.h"
#include "fuzz_file.h"
#include "io/model/vector_readers.h"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using amble::FuzzFile;
  const std::string_view bytes = amble::as_text(data, size);
  const FuzzFile file(bytes);
  amble::Model model;
  try {
    // A file in memory has no neighbour to hold its ids.
    model = bytes.starts_with("\x93NUMPY")
                ? amble::read_npy_vectors(amble::ByteSource(file.path()), FuzzFile("a\nb\n").path(), {})
                : amble::load(file.path(), {.threads = 1});
  } catch (const amble::InputError&) {
    return 0;
  }
  // Writing and reading a model checks all its invariants.
  amble::require(amble::from_bytes(amble::to_bytes(model)).vectors == model.vectors);
  return 0;
}
