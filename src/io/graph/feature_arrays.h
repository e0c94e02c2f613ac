#pragma once

#include <filesystem>

#include "amble/features.h"
#include "io/stream/byte_source.h"

namespace amble {

/// Whether the bytes start as a .npy or a .npz file does.
bool holds_array(ByteSource& source);

/// Reads a .npy file, or a .npz file with one array or one of SciPy's matrices. The ids are those in
/// NAME.ids.txt, if that lies beside `path`.
FeatureMatrix read_feature_array(ByteSource source, const std::filesystem::path& path,
                                 const Control& control);

}  // namespace amble
