// word2vec's binary format: a line with the counts, then for each vector its id, a space and its floats. Some
// tools end each vector with a line feed, and some do not.

#include <fmt/format.h>

#include <algorithm>

#include "amble/error.h"
#include "io/model/vector_readers.h"
#include "io/stream/bytes.h"

namespace amble {

Model read_binary_vectors(ByteSource source, const Control& control, const VectorConsumer& consume) {
  constexpr std::size_t kReadBytes = std::size_t{256} << 10U;
  const std::string& name = source.name();
  const std::string_view start = source.peek(kLongestCounts);
  std::string buffer(start.substr(0, start.find('\n') + 1));
  const std::optional<Counts> counts = Counts::parse(start.substr(0, buffer.size() - 1));
  if (!counts)
    throw InputError(fmt::format("{}: word2vec's binary format starts with a line of two counts", name));
  check_dimensions(counts->dimensions, name);
  source.read(buffer);
  buffer.clear();

  VectorList vectors(name, counts->dimensions, consume);
  std::vector<float> vector(counts->dimensions);
  const std::span<char> vector_bytes = writable_bytes_of(vector);
  for (bool more = true; more;) {
    control.throw_if_cancelled();
    // Doubling keeps the search for the end of an endless id linear.
    const std::size_t kept = buffer.size();
    buffer.resize(kept + std::max(kept, kReadBytes));
    const std::size_t count = source.read(std::span(buffer).subspan(kept));
    more = kept + count == buffer.size();
    std::string_view rest(buffer.data(), kept + count);
    for (;;) {
      rest.remove_prefix(std::min(rest.find_first_not_of('\n'), rest.size()));
      const std::size_t space = rest.find(' ');
      if (space == std::string_view::npos || rest.size() - space <= vector_bytes.size()) break;
      if (rest.substr(0, space).find('\n') != std::string_view::npos) {
        throw InputError(
            fmt::format("{}: vector {} is longer than the first line promises. The file is damaged, or that "
                        "id holds a blank.",
                        name, vectors.size()));
      }
      rest.copy(vector_bytes.data(), vector_bytes.size(), space + 1);
      vectors.add(rest.substr(0, space), vector);
      rest.remove_prefix(space + 1 + vector_bytes.size());
    }
    buffer = std::string(rest);
  }
  // Unlike in text, a wrong count may be the only sign that the bytes were misread.
  if (!buffer.empty() || vectors.size() != counts->vectors) {
    throw InputError(
        fmt::format("{}: its first line promises {} vectors, but {} follow{}. The file is cut short or "
                    "damaged, or an id holds "
                    "a blank.",
                    name, counts->vectors, vectors.size(), buffer.empty() ? "" : ", and part of another"));
  }
  return std::move(vectors).to_model();
}

}  // namespace amble
