#include "io/model/tensor_writer.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <nlohmann/json.hpp>
#include <utility>

#include "base/threads.h"

namespace amble {
namespace {

constexpr std::size_t kAlignment = 64;
constexpr std::size_t kLongestWrite = std::size_t{16} << 20U;

void encode_rows(std::span<const float> values, std::size_t columns, RowCoder coder, std::string& codes) {
  const std::size_t rows = values.size() / columns;
  codes.resize(rows * coder.width);
  parallel_blocks(rows, rows_in_task(columns), [&](std::size_t begin, std::size_t end) {
    coder.encode(values.subspan(begin * columns, (end - begin) * columns), columns,
                 &codes[begin * coder.width]);
  });
}

}  // namespace

ByteSink ByteSink::of(AtomicFile& file, const Control& control) {
  ByteSink sink = {[&](std::string_view bytes) {
    control.throw_if_cancelled();
    file.write(bytes);
  }};
  if (!file.can_rewrite()) return sink;
  sink.write_at = [&](std::uint64_t offset, std::string_view bytes) {
    control.throw_if_cancelled();
    file.rewrite(offset, bytes);
  };
  return sink;
}

ByteSink ByteSink::of(std::string& bytes) {
  return {.write_at = [&bytes](std::uint64_t offset, std::string_view piece) {
    if (offset > bytes.size()) bytes.resize(offset);
    bytes.replace(offset, piece.size(), piece);
  }};
}

TensorWriter::TensorWriter(FileKind kind)
    : metadata_{{"kind", name_of(kind)}, {"format_version", std::to_string(kFormatVersion)}} {}

void TensorWriter::add(std::string name, RowSource matrix) {
  tensors_.push_back(
      {std::move(name), dtype_of<float>(), {matrix.rows, matrix.columns}, {}, std::move(matrix)});
}

void TensorWriter::add(const std::string& name, const StringList& strings) {
  add(name + ".bytes", strings.bytes);
  add(name + ".offsets", strings.offsets);
}

void TensorWriter::add_codes(std::string name, const std::string& matrix, RowCoder coder) {
  RowSource rows = std::ranges::find(tensors_, matrix, &Tensor::name)->matrix;
  tensors_.push_back(
      {std::move(name), dtype_of<char>(), {rows.rows, coder.width}, {}, std::move(rows), matrix, coder});
}

std::uint64_t TensorWriter::Tensor::size() const {
  return bytes.size() + matrix.rows * (coded.empty() ? matrix.columns * sizeof(float) : coder.width);
}

std::string TensorWriter::header_of(const std::vector<Tensor>& tensors) const {
  nlohmann::json json;
  json[kMetadataKey] = metadata_;
  for (const Tensor& tensor : tensors) {
    json[tensor.name] = {{"dtype", tensor.dtype},
                         {"shape", tensor.shape},
                         {"data_offsets", {tensor.offset, tensor.offset + tensor.size()}}};
  }
  std::string header = json.dump();
  while ((sizeof(std::uint64_t) + header.size()) % kAlignment != 0) header += ' ';
  return header;
}

void TensorWriter::stream(std::span<const Tensor* const> group, OnPiece consume) {
  const Tensor& first = *group.front();
  for (std::size_t done = 0; done < first.bytes.size(); done += kLongestWrite)
    consume(0, first.bytes.substr(done, kLongestWrite));
  std::string codes;
  first.matrix.for_each_block([&](std::size_t /*first_row*/, std::span<const float> values) {
    if (find_not_finite(values) < values.size())
      throw Error(fmt::format("'{}' holds a value that is not finite, so nothing was written", first.name));
    for (std::size_t member = 0; member < group.size(); ++member) {
      const bool is_coded = !group[member]->coded.empty();
      if (is_coded) encode_rows(values, first.matrix.columns, group[member]->coder, codes);
      consume(member, is_coded ? codes : bytes_of(values));
    }
  });
}

void TensorWriter::sum_and_write(const std::vector<Tensor>& tensors, std::uint64_t data_start,
                                 std::span<std::uint64_t> checksums, const ByteSink& sink) {
  for (const Tensor& tensor : tensors) {
    if (tensor.name == kChecksumsTensor || !tensor.coded.empty()) continue;
    std::vector<const Tensor*> group = {&tensor};
    for (const Tensor& other : tensors) {
      if (other.coded == tensor.name) group.push_back(&other);
    }
    std::vector<RunningChecksum> sums(group.size(), RunningChecksum(kTensorBlock));
    std::vector<std::uint64_t> written(group.size());
    stream(group, [&](std::size_t member, std::string_view piece) {
      sums[member].add(piece);
      if (sink.write_at) sink.write_at(data_start + group[member]->offset + written[member], piece);
      written[member] += piece.size();
    });
    for (std::size_t member = 0; member < group.size(); ++member)
      std::ranges::copy(std::move(sums[member]).of_blocks(),
                        checksums.data() + group[member]->first_checksum);
  }
}

void TensorWriter::write(const ByteSink& sink) const {
  std::vector<Tensor> tensors = tensors_;
  std::ranges::sort(tensors, {}, &Tensor::name);
  std::size_t count = 1;
  for (Tensor& tensor : tensors)
    tensor.first_checksum = std::exchange(count, count + block_count(tensor.size()));
  std::vector<std::uint64_t> checksums(count);
  tensors.insert(tensors.begin(),
                 {kChecksumsTensor, dtype_of<std::uint64_t>(), {count}, bytes_of(checksums)});
  // safetensors allows no padding between tensors; with the widest elements first, none is needed.
  std::ranges::stable_sort(tensors, std::greater(), [](const Tensor& t) { return element_size(t.dtype); });
  std::uint64_t size = 0;
  for (Tensor& tensor : tensors) tensor.offset = std::exchange(size, size + tensor.size());
  const std::string header = header_of(tensors);
  checksums[0] = checksum(header);
  std::string start = std::string(bytes_of(std::array<std::uint64_t, 1>{header.size()})) + header;

  sum_and_write(tensors, start.size(), checksums, sink);
  if (sink.write_at) return sink.write_at(0, start.append(bytes_of(checksums)));
  sink.write(start);
  for (const Tensor& tensor : tensors)
    stream(std::array{&tensor}, [&](std::size_t /*member*/, std::string_view piece) { sink.write(piece); });
}

}  // namespace amble
