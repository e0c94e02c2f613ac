#include "io/model/safetensors.h"

#include <absl/strings/numbers.h>
#include <fcntl.h>
#include <fmt/format.h>
#include <sys/stat.h>

#include <algorithm>
#include <array>
#include <memory>
#include <nlohmann/json.hpp>

#include "amble/array.h"
#include "base/compose.h"
#include "base/memory.h"
#include "base/threads.h"
#include "graph/validation.h"
#include "io/stream/descriptor.h"

namespace amble {
namespace {

constexpr std::size_t kLengthBytes = sizeof(std::uint64_t);
constexpr std::uint64_t kLongestHeader = 100'000'000;  // The limit of safetensors itself.
constexpr std::size_t kAlignment = 64;
constexpr std::size_t kLongestWrite = std::size_t{16} << 20U;
constexpr const char* kMetadataKey = "__metadata__";
/// The header's checksum, then those of the other tensors in the order of their names.
constexpr const char* kChecksums = "checksums";

std::string name_of(FileKind kind) {
  return kind == FileKind::kModel ? "amble model" : "amble checkpoint";
}

/// 0 for a dtype that amble never writes.
std::uint64_t element_size(const std::string& dtype) {
  static const std::map<std::string, std::uint64_t> kSizes = {{"U8", 1},  {"U16", 2}, {"U32", 4},
                                                              {"U64", 8}, {"F32", 4}, {"F64", 8}};
  const auto found = kSizes.find(dtype);
  return found == kSizes.end() ? 0 : found->second;
}

}  // namespace

ByteSink ByteSink::of(AtomicFile& file, const Control& control) {
  ByteSink sink = {[&](std::string_view bytes) {
    control.throw_if_cancelled();
    file.write(bytes);
  }};
  if (file.can_rewrite()) sink.rewrite = std::bind_front(&AtomicFile::rewrite, &file);
  return sink;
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

std::string TensorWriter::header_of(const std::vector<Tensor>& tensors) const {
  nlohmann::json json;
  json[kMetadataKey] = metadata_;
  std::uint64_t offset = 0;
  for (const Tensor& tensor : tensors) {
    json[tensor.name] = {
        {"dtype", tensor.dtype}, {"shape", tensor.shape}, {"data_offsets", {offset, offset + tensor.size()}}};
    offset += tensor.size();
  }
  std::string header = json.dump();
  while ((kLengthBytes + header.size()) % kAlignment != 0) header += ' ';
  return header;
}

std::uint64_t TensorWriter::Tensor::stream_to(absl::FunctionRef<void(std::string_view)> consume) const {
  RunningChecksum sum;
  const auto pass_on = [&](std::string_view piece) {
    sum.add(piece);
    consume(piece);
  };
  for (std::size_t done = 0; done < bytes.size(); done += kLongestWrite)
    pass_on(bytes.substr(done, kLongestWrite));
  matrix.for_each_block([&](std::size_t /*first_row*/, std::span<const float> values) {
    if (find_not_finite(values) < values.size())
      throw Error(fmt::format("'{}' holds a value that is not finite, so nothing was written", name));
    pass_on(bytes_of(values));
  });
  return std::move(sum).finish();
}

void TensorWriter::write(const ByteSink& sink) const {
  std::vector<Tensor> tensors = tensors_;
  std::ranges::sort(tensors, {}, &Tensor::name);
  std::vector<std::uint64_t> checksums(tensors.size() + 1);
  std::map<std::string, std::uint64_t*> checksum_of;
  for (std::size_t index = 0; index < tensors.size(); ++index) {
    checksum_of[tensors[index].name] = &checksums[index + 1];
    if (!sink.rewrite) checksums[index + 1] = tensors[index].stream_to([](std::string_view /*bytes*/) {});
  }
  tensors.push_back({kChecksums, dtype_of<std::uint64_t>(), {checksums.size()}, bytes_of(checksums)});
  // safetensors allows no padding between tensors; with the widest elements first, none is needed.
  std::ranges::stable_sort(tensors, std::greater(), [](const Tensor& t) { return element_size(t.dtype); });
  const std::string header = header_of(tensors);
  checksums[0] = checksum(header);

  sink.write(bytes_of(std::array<std::uint64_t, 1>{header.size()}));
  sink.write(header);
  std::uint64_t written = kLengthBytes + header.size();
  std::uint64_t checksums_at = 0;
  for (const Tensor& tensor : tensors) {
    const std::uint64_t sum = tensor.stream_to(sink.write);
    if (tensor.name == kChecksums) {
      checksums_at = written;
    } else {
      *checksum_of[tensor.name] = sum;
    }
    written += tensor.size();
  }
  if (sink.rewrite) sink.rewrite(checksums_at, bytes_of(checksums));
}

RandomAccess RandomAccess::of_file(const std::filesystem::path& path) {
  const auto unreadable = [name = path.string()](std::string_view reason) {
    return InputError(fmt::format("{}: cannot be read: {}", name, reason));
  };
  const auto file = std::make_shared<Descriptor>(open(path.c_str(), O_RDONLY | O_CLOEXEC));
  struct stat status {};
  if (!file->is_open() || fstat(file->get(), &status) != 0) throw unreadable(system_reason());
  const auto read = [=](std::uint64_t offset, std::span<char> into) {
    while (!into.empty()) {
      const ssize_t count = pread(file->get(), into.data(), into.size(), static_cast<off_t>(offset));
      if (count < 0 && errno == EINTR) continue;
      if (count <= 0) throw unreadable(count == 0 ? "it shrank while it was read" : system_reason());
      into = into.subspan(static_cast<std::size_t>(count));
      offset += static_cast<std::uint64_t>(count);
    }
  };
  return {path.string(), static_cast<std::uint64_t>(status.st_size), read};
}

RandomAccess RandomAccess::of_memory(std::string name, std::string_view bytes) {
  return {std::move(name), bytes.size(), [bytes](std::uint64_t offset, std::span<char> into) {
            std::ranges::copy(bytes.substr(offset, into.size()), into.begin());
          }};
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
  const Entry& stored = entry(kChecksums, dtype_of<std::uint64_t>(), 1);
  if (stored.shape[0] != entries_.size()) throw damaged("it has not one checksum for each tensor");
  std::vector<std::uint64_t> checksums(entries_.size());
  source_.read(data_start_ + stored.begin, writable_bytes_of(checksums));
  entries_.erase(kChecksums);
  auto next = checksums.begin();
  if (*next != checksum(header) && checksums_ == Checksums::kVerify) {
    throw damaged("its header does not match its checksum");
  }
  for (auto& named : entries_) named.second.checksum = *++next;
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

void TensorReader::fill(const std::string& name, const Entry& entry, std::span<char> into) const {
  // Several huge pages a task, so that no two threads wait for the same one to be cleared.
  parallel_blocks(into.size(), 8 * kChecksumBlock, [&](std::size_t begin, std::size_t end) {
    source_.read(data_start_ + entry.begin + begin, into.subspan(begin, end - begin));
  });
  verify(name, entry, checksum(bytes_of(into)));
}

void TensorReader::verify(const std::string& name, const Entry& entry, std::uint64_t found) const {
  if (checksums_ == Checksums::kVerify && found != entry.checksum)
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
    source_.read(data_start_ + found.begin + begin * columns * sizeof(float), writable_bytes_of(block));
    sum.add(bytes_of(block));
    require_finite(name, block);
    return std::span<const float>(block);
  };
  RowSource{columns == 0 ? 0 : found.shape[0], columns, read_rows}.for_each_block(consume);
  verify(name, found, std::move(sum).finish());
}

void TensorReader::read(const std::string& name, StringList& strings) const {
  read(name + ".bytes", strings.bytes);
  read(name + ".offsets", strings.offsets);
  if (!are_offsets(strings.offsets, strings.bytes.size())) {
    throw damaged(fmt::format("the offsets of '{}' are out of order or out of range", name));
  }
}

}  // namespace amble
