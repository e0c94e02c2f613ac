#pragma once

#include <span>

#include "amble/split.h"
#include "train/links/link_gradients.h"

namespace amble {

/// How well the tables rank hidden links from both ends, among the nodes that are neither known nor hidden
/// answers: the mean of 1 / sqrt(rank). That heeds the first places as the usual measures do, with less
/// noise.
double rank_quality(std::span<const Link> hidden, const Questions& known, const RivalSampler& sampler,
                    const LinkLayout& layout, const LinkTables& tables, Random random);
/// The most that rank_quality() holds, besides its lists of the hidden links.
std::uint64_t rank_quality_bytes(std::size_t nodes, std::size_t width);

}  // namespace amble
