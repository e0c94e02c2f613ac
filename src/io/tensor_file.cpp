#include "io/tensor_file.h"

#include <array>

#include "io/atomic_file.h"
#include "io/model_parts.h"

namespace amble {

void save_state(const std::filesystem::path& path, const Parameters& parameters, const Metadata& metadata) {
  TensorWriter writer(FileKind::kCheckpoint);
  const StringList strings = flattened(metadata);
  writer.add(kMetadataTensor, strings);
  add_parameters(writer, parameters);
  AtomicFile file(path);
  writer.write([&](std::string_view bytes) { file.write(bytes); });
  file.commit();
}

State load_state(const std::filesystem::path& path) {
  const TensorReader reader(RandomAccess::of_file(path), FileKind::kCheckpoint);
  return {read_parameters(reader), read_metadata(reader)};
}

std::uint64_t fingerprint(const Graph& graph) {
  std::vector<std::uint64_t> sums;
  const auto add = [&]<class Tensor>(std::string_view /*name*/, const Tensor& tensor) {
    if constexpr (std::is_same_v<Tensor, StringList>) {
      sums.push_back(checksum(bytes_of(tensor.bytes)));
      sums.push_back(checksum(bytes_of(tensor.offsets)));
    } else {
      sums.push_back(checksum(bytes_of(tensor)));
    }
  };
  for_each_array(graph, add);
  Schema::of(graph).for_each_array(add);
  return checksum(bytes_of(sums));
}

std::uint64_t fingerprint(const Matrix& matrix) {
  const std::array<std::uint64_t, 3> sums = {matrix.rows(), matrix.columns(),
                                             checksum(bytes_of(matrix.values()))};
  return checksum(bytes_of(sums));
}

}  // namespace amble
