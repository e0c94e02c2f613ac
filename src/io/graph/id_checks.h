#pragma once

#include <span>
#include <string>

#include "graph/draft.h"
#include "io/graph/layout.h"

// Ids are kept as typed. These checks find those that an export has spoilt, once all are read. They throw
// InputError, without a place.

namespace amble {

/// Refuses "5.0" beside "5", unless other ids are decimal numbers too.
void refuse_float_ids(const IdIndex& ids);

/// Refuses a word for a missing value, such as NULL, that is unlike the other ids, and reports one that is
/// kept. The nodes before `first` are known to be real. `sides` are the prefixes of the ids, if any.
void refuse_missing_ids(Draft& draft, NodeIndex first, std::span<const std::string> sides);

/// For a node table none of whose ids is linked: refuses it if another column holds the linked ids, which
/// are those from `first_linked` on.
void refuse_other_id_column(const Layout& nodes, const IdIndex& ids, NodeIndex first_linked);

}  // namespace amble
