#include "io/stream/npy_ids.h"

#include <absl/strings/str_split.h>
#include <fmt/format.h>

#include <bitset>

#include "amble/error.h"
#include "io/stream/bytes.h"
#include "io/stream/text_source.h"

namespace amble {
namespace {

/// Two hashes of this length fit behind the longest dictionary in a header of NumPy's usual 128 bytes.
constexpr std::size_t kBits = 22;
using Hash = std::bitset<kBits>;

StringList read_lines(ByteSource bytes) {
  TextSource source{std::move(bytes)};
  std::string text;
  while (source.append(text, text.size() + 1)) {
  }
  StringList lines;
  for (const auto line : absl::StrSplit(text, '\n', absl::SkipEmpty()))
    lines.push_back({line.data(), line.size()});
  return lines;
}

InputError missing_ids(const ListedArray& array, const std::string& ids_name) {
  const std::string& name = array.name;
  if (array.stamp) {
    return InputError{
        fmt::format("{}: its ids are missing. amble writes them to {}: copy that file too or, if the run was "
                    "killed as it "
                    "wrote the two, run it again.",
                    name, ids_name)};
  }
  return InputError{
      fmt::format("{}: its ids are missing. List them in {}, one a line; if they are row numbers, `seq 0 {}` "
                  "prints them.",
                  name, ids_name, static_cast<std::int64_t>(array.rows) - 1)};
}

void check_stamp(const IdsStamp& written, const StringList& ids, const std::string& name,
                 const std::string& ids_name, const Control& control) {
  const IdsStamp found = IdsStamp::of(ids);
  if (found.in_any_order != written.in_any_order) {
    control.note(
        fmt::format("{}: these are not the ids that {} was written with. They are taken as new names "
                    "for its rows, in the same order.",
                    ids_name, name));
  } else if (found.in_order != written.in_order) {
    throw InputError(
        fmt::format("{}: was written with these ids in another order, so {} is from another run or has been "
                    "sorted. Write "
                    "both again or, if the order is right, save the array again with np.save.",
                    name, ids_name));
  }
}

}  // namespace

std::filesystem::path ids_beside(std::filesystem::path npy) {
  return npy.replace_extension(".ids.txt");
}

ByteSource open_ids(const ListedArray& array, const std::filesystem::path& path) {
  if (std::error_code ignored; !std::filesystem::exists(path, ignored)) throw missing_ids(array, path);
  return ByteSource(path);
}

StringList read_ids(ByteSource source, const ListedArray& array, const Control& control) {
  const std::string ids_name = source.name();
  StringList ids = read_lines(std::move(source));
  if (ids.size() != array.rows) {
    throw InputError(fmt::format("{}: has {} rows, but {} lists {} ids. It needs one a line, and no header.",
                                 array.name, array.rows, ids_name, ids.size()));
  }
  if (array.stamp) check_stamp(*array.stamp, ids, array.name, ids_name, control);
  return ids;
}

IdsStamp IdsStamp::of(const StringList& ids) {
  std::uint64_t chain = 0;
  std::uint64_t sum = 0;
  for (std::size_t node = 0; node < ids.size(); ++node) {
    chain = keyed_hash(ids[node], chain);
    sum += keyed_hash(ids[node], 0);
  }
  return {Hash(chain).to_ullong(), Hash(sum).to_ullong()};
}

std::optional<IdsStamp> IdsStamp::in_header(std::string_view header) {
  const std::size_t start = header.find("}\t");
  if (start == std::string_view::npos) return std::nullopt;
  const std::string_view bits = header.substr(start + 2);
  if (bits.size() < 2 * kBits || bits.find_first_not_of(" \t") < 2 * kBits) return std::nullopt;
  return IdsStamp{Hash(bits.data(), kBits, ' ', '\t').to_ullong(),
                  Hash(bits.data() + kBits, kBits, ' ', '\t').to_ullong()};
}

std::string IdsStamp::to_padding() const {
  return '\t' + Hash(in_order).to_string(' ', '\t') + Hash(in_any_order).to_string(' ', '\t');
}

}  // namespace amble
