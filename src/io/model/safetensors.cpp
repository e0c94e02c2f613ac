#include "io/model/safetensors.h"

#include <absl/strings/numbers.h>
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <nlohmann/json.hpp>

#include "amble/array.h"
#include "base/compose.h"
#include "base/memory.h"
#include "base/row_source.h"
#include "base/threads.h"
#include "graph/validation.h"

namespace amble {
namespace {

constexpr std::size_t kLengthBytes = sizeof(std::uint64_t);
constexpr std::uint64_t kLongestHeader = 100'000'000;  // The limit of safetensors itself.
/// So many bytes are still in the cache when they are checked.
constexpr std::size_t kLongestRead = 64 * kTensorBlock;

}  // namespace

std::string name_of(FileKind kind) {
  return kind == FileKind::kModel ? "amble model" : "amble checkpoint";
}

std::uint64_t element_size(const std::string& dtype) {
  static const std::map<std::string, std::uint64_t> kSizes = {{"U8", 1},  {"U16", 2}, {"U32", 4},
                                                              {"U64", 8}, {"F32", 4}, {"F64", 8}};
  const auto found = kSizes.find(dtype);
  return found == kSizes.end() ? 0 : found->second;
}

bool starts_like_safetensors(std::string_view start) {
  // The upper half of the header's length, and the header's first character.
  return start.size() > kLengthBytes && start.substr(4, 5) == std::string_view("\0\0\0\0{", 5);
}

TensorReader::TensorReader(RandomAccess source, FileKind kind, Checksums checksums)
    : source_(std::move(source)), checksums_(checksums) {
  const std::string header = read_header();
  data_start_ = kLengthBytes + header.size();
  try {
    parse_header(header, kind);
  } catch (const nlohmann::json::exception&) {
    throw damaged("its header cannot be parsed");
  }
  check_layout();
  read_checksums(header);
}

InputError TensorReader::damaged(std::string_view cause) const {
  if (source_.has_changed()) return changed_while_open(name());
  return InputError{fmt::format("{}: the file is damaged: {}. Copy it again from its source, or train again.",
                                name(), cause)};
}

std::string TensorReader::read_header() const {
  std::string start(kLengthBytes + 1, '\0');
  if (source_.size < start.size()) throw damaged(fmt::format("it is cut short, at {} bytes", source_.size));
  source_.read(0, start);
  if (!starts_like_safetensors(start)) {
    throw InputError(fmt::format("{}: this is not a file that amble wrote, or its start is damaged", name()));
  }
  std::uint64_t length = 0;
  source_.read(0, writable_bytes_of(std::span(&length, 1)));
  if (length > kLongestHeader) throw damaged("its header is too long");
  if (length > source_.size - kLengthBytes) throw damaged("it is cut short, within its header");
  std::string header(length, '\0');
  source_.read(kLengthBytes, header);
  return header;
}

void TensorReader::parse_header(const std::string& header, FileKind kind) {
  const auto json = nlohmann::json::parse(header);
  if (json.contains(kMetadataKey)) json.at(kMetadataKey).get_to(metadata_);
  check_kind_and_version(kind);
  const auto whole_numbers = [&](const nlohmann::json& list) {
    if (!std::all_of(list.begin(), list.end(), [](const auto& item) { return item.is_number_unsigned(); })) {
      throw damaged("its header has a length that is not a whole number");
    }
    return list.get<Shape>();
  };
  for (const auto& [tensor, fields] : json.get_ref<const nlohmann::json::object_t&>()) {
    if (tensor == kMetadataKey) continue;
    const Shape range = whole_numbers(fields.at("data_offsets"));
    if (range.size() != 2 || range[0] > range[1]) throw damaged("its header misplaces a tensor");
    entries_[tensor] = {fields.at("dtype").get<std::string>(), whole_numbers(fields.at("shape")), range[0],
                        range[1]};
  }
}

void TensorReader::check_kind_and_version(FileKind kind) {
  const std::string found = metadata_.contains("kind") ? get("kind") : "";
  if (found != name_of(kind)) {
    Message cause = "this is a safetensors file, but not one that amble wrote";
    if (found == name_of(FileKind::kCheckpoint)) {
      cause = compose("this is a checkpoint, not a model. Finish its run with {} and {} to get one.",
                      mention("checkpoint"), mention("resume", true));
    } else if (found == name_of(FileKind::kModel)) {
      cause =
          "this is a model, not a checkpoint. To start from its vectors, give it as " + mention("init") + ".";
    }
    throw InputError(compose("{}: {}", name(), cause));
  }
  if (!absl::SimpleAtoi(get("format_version"), &version_) || version_ < 1) {
    throw damaged("its format version is not a number");
  }
  if (version_ > kFormatVersion) {
    throw InputError(fmt::format(
        "{}: the file has format version {}, and this amble reads versions up to {}. Install a newer amble.",
        name(), version_, kFormatVersion));
  }
}

void TensorReader::check_layout() const {
  std::vector<std::pair<std::uint64_t, std::uint64_t>> ranges;
  for (const auto& [tensor, entry] : entries_) {
    std::uint64_t bytes = element_size(entry.dtype);
    bool valid = bytes != 0;
    for (const std::uint64_t extent : entry.shape) valid &= !__builtin_mul_overflow(bytes, extent, &bytes);
    if (!valid || bytes != entry.end - entry.begin) throw damaged("a tensor's shape does not fit its bytes");
    ranges.emplace_back(entry.begin, entry.end);
  }
  std::ranges::sort(ranges);
  std::uint64_t covered = 0;
  for (const auto& [begin, end] : ranges) {
    if (begin != covered) throw damaged("its tensors overlap or leave a gap");
    covered = end;
  }
  const std::uint64_t present = source_.size - data_start_;
  if (covered > present) throw damaged(fmt::format("it is cut short, by {} bytes", covered - present));
  if (covered < present) throw damaged(fmt::format("{} bytes follow its last tensor", present - covered));
}

void TensorReader::read_checksums(const std::string& header) {
  const Entry stored = entry(kChecksumsTensor, dtype_of<std::uint64_t>(), 1);
  entries_.erase(kChecksumsTensor);
  std::size_t count = 1;
  for (auto& [tensor, entry] : entries_) {
    entry.first_checksum = count;
    count += version_ == 1 ? 1 : block_count(entry.end - entry.begin);
  }
  if (stored.shape[0] != count) throw damaged("it has too many checksums or too few");
  expected_.resize(count);
  source_.read(data_start_ + stored.begin, writable_bytes_of(expected_));
  if (expected_[0] != checksum(header) && checksums_ == Checksums::kVerify) {
    throw damaged("its header does not match its checksum");
  }
}

const std::string& TensorReader::get(const std::string& key) const {
  const auto found = metadata_.find(key);
  if (found == metadata_.end()) throw damaged(fmt::format("its header has no '{}'", key));
  return found->second;
}

std::vector<std::string> TensorReader::names_under(std::string_view prefix) const {
  std::vector<std::string> names;
  for (const auto& named : entries_) {
    if (named.first.starts_with(prefix)) names.push_back(named.first.substr(prefix.size()));
  }
  return names;
}

const TensorReader::Entry& TensorReader::entry(const std::string& name, const std::string& dtype,
                                               std::size_t rank) const {
  const auto found = entries_.find(name);
  if (found == entries_.end() || found->second.dtype != dtype || found->second.shape.size() != rank) {
    throw damaged(fmt::format("it has no tensor '{}' of type {} and rank {}", name, dtype, rank));
  }
  return found->second;
}

// `offset` is the start of a block, and `into` ends with one.
void TensorReader::read_blocks(const std::string& name, const Entry& entry, std::uint64_t offset,
                               std::span<char> into) const {
  source_.read(data_start_ + entry.begin + offset, into);
  for (std::size_t done = 0; done < into.size() && version_ > 1; done += kTensorBlock) {
    verify(name, entry.first_checksum + (offset + done) / kTensorBlock,
           block_checksum(bytes_of(into).substr(done, kTensorBlock)));
  }
}

void TensorReader::read_part(const std::string& name, const Entry& entry, std::uint64_t offset,
                             std::span<char> into) const {
  while (!into.empty()) {
    const std::size_t skipped = offset % kTensorBlock;
    std::size_t count = std::min(into.size(), kLongestRead) / kTensorBlock * kTensorBlock;
    if (skipped == 0 && count > 0) {
      read_blocks(name, entry, offset, into.first(count));
    } else {
      std::array<char, kTensorBlock> block;
      const std::size_t size =
          std::min<std::uint64_t>(block.size(), entry.end - entry.begin - offset + skipped);
      read_blocks(name, entry, offset - skipped, std::span(block).first(size));
      count = std::min(into.size(), size - skipped);
      std::copy_n(block.data() + skipped, count, into.data());
    }
    offset += count;
    into = into.subspan(count);
  }
}

void TensorReader::fill(const std::string& name, const Entry& entry, std::span<char> into) const {
  // Several huge pages a task, so that no two threads wait for the same one to be cleared.
  parallel_blocks(into.size(), 8 * kChecksumBlock, [&](std::size_t begin, std::size_t end) {
    read_part(name, entry, begin, into.subspan(begin, end - begin));
  });
  if (version_ == 1) verify(name, entry.first_checksum, checksum(bytes_of(into)));
}

void TensorReader::verify_under(const std::string& prefix) const {
  for (const std::string& rest : names_under(prefix)) {
    const std::string name = prefix + rest;
    const Entry& found = entries_.at(name);
    parallel_blocks(found.end - found.begin, 8 * kLongestRead, [&](std::size_t begin, std::size_t end) {
      std::vector<char> piece(std::min(kLongestRead, end - begin));
      for (std::size_t at = begin; at < end; at += piece.size())
        read_blocks(name, found, at, std::span(piece).first(std::min(piece.size(), end - at)));
    });
  }
}

void TensorReader::verify(const std::string& name, std::size_t place, std::uint64_t found) const {
  if (checksums_ == Checksums::kVerify && found != expected_[place])
    throw damaged(fmt::format("'{}' does not match its checksum", name));
}

void TensorReader::require_finite(const std::string& name, std::span<const float> values) const {
  if (find_not_finite(values) < values.size())
    throw damaged(fmt::format("'{}' holds a value that is not finite", name));
}

void TensorReader::read(const std::string& name, Matrix& matrix) const {
  const Entry& found = entry(name, dtype_of<float>(), 2);
  require_memory(found.end - found.begin, fmt::format("{}: the table '{}'", source_.name, name));
  matrix = Matrix(found.shape[0], found.shape[1]);
  fill(name, found, writable_bytes_of(matrix.values()));
  require_finite(name, matrix.values());
}

void TensorReader::scan(const std::string& name,
                        absl::FunctionRef<void(std::size_t, std::span<const float>)> consume) const {
  const Entry& found = entry(name, dtype_of<float>(), 2);
  const std::size_t columns = found.shape[1];
  RunningChecksum sum;
  Array<float> block;
  const auto read_rows = [&](std::size_t begin, std::size_t end) {
    block.resize((end - begin) * columns);
    read_part(name, found, begin * columns * sizeof(float), writable_bytes_of(block));
    if (version_ == 1) sum.add(bytes_of(block));
    require_finite(name, block);
    return std::span<const float>(block);
  };
  RowSource{columns == 0 ? 0 : found.shape[0], columns, read_rows}.for_each_block(consume);
  if (version_ == 1) verify(name, found.first_checksum, std::move(sum).finish());
}

void TensorReader::read(const std::string& name, StringList& strings) const {
  read(name + ".bytes", strings.bytes);
  read(name + ".offsets", strings.offsets);
  if (!are_offsets(strings.offsets, strings.bytes.size())) {
    throw damaged(fmt::format("the offsets of '{}' are out of order or out of range", name));
  }
}

}  // namespace amble
