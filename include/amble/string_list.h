#pragma once

#include <cstdint>
#include <string_view>

#include "amble/array.h"

namespace amble {

/// Many UTF-8 strings in one block: string i is bytes[offsets[i], offsets[i + 1]).
struct StringList {
  Array<char> bytes;
  Array<std::uint64_t> offsets = {0};

  std::size_t size() const { return offsets.size() - 1; }
  bool empty() const { return size() == 0; }
  std::string_view operator[](std::size_t index) const {
    return {bytes.data() + offsets[index], offsets[index + 1] - offsets[index]};
  }
  void push_back(std::string_view text) {
    bytes.insert(bytes.end(), text.begin(), text.end());
    offsets.push_back(bytes.size());
  }
  bool operator==(const StringList&) const = default;
};

}  // namespace amble
