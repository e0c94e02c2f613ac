#include "io/model/tensor_file.h"

namespace amble {

void save_state(const std::filesystem::path& path, const TableSources& tables, const NamedArrays& arrays,
                const Metadata& metadata) {
  TensorWriter writer(FileKind::kCheckpoint);
  const StringList strings = flattened(metadata);
  writer.add(kMetadataTensor, strings);
  add_parameters(writer, tables, arrays);
  AtomicFile file(path);
  writer.write(ByteSink::of(file, {}));
  file.commit();
}

TensorReader open_state(const std::filesystem::path& path) {
  return {RandomAccess::of_file(path), FileKind::kCheckpoint};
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

}  // namespace amble
