#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

#include "amble/control.h"
#include "amble/string_list.h"
#include "io/stream/byte_source.h"

// An array in NAME.npy has the ids of its rows in NAME.ids.txt.

namespace amble {

std::filesystem::path ids_beside(std::filesystem::path npy);

/// Two short hashes of the ids that an array was written with. Together they tell another run's list, which
/// has the same ids in another order, from one in which the user has renamed nodes.
///
/// Readers of .npy refuse unknown keys, and some refuse comments or trailing bytes. So the stamp is part of
/// the blanks that pad the header: a tab, then a tab for each 1 and a space for each 0. np.save leaves none.
struct IdsStamp {
  std::uint64_t in_order = 0;
  std::uint64_t in_any_order = 0;

  static IdsStamp of(const StringList& ids);
  static std::optional<IdsStamp> in_header(std::string_view header);
  /// To follow the header's dictionary.
  std::string to_padding() const;
};

/// What an array's ids must fit.
struct ListedArray {
  std::string name;
  std::uint64_t rows = 0;
  /// Set in a file that amble wrote.
  std::optional<IdsStamp> stamp;
};

/// Both throw InputError: if the ids are missing, and if they do not fit.
ByteSource open_ids(const ListedArray& array, const std::filesystem::path& path);
StringList read_ids(ByteSource source, const ListedArray& array, const Control& control);

}  // namespace amble
