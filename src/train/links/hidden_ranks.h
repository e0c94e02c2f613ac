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

}  // namespace amble
