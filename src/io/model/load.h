#pragma once

#include <filesystem>
#include <functional>
#include <span>
#include <string_view>

#include "amble/control.h"

namespace amble {

/// Whether it is a regular file that starts as a model or a checkpoint does.
bool is_tensor_file(const std::filesystem::path& path);

/// Takes a file's vectors one by one, on the calling thread. They are finite and equally long.
using VectorConsumer = std::function<void(std::string_view id, std::span<const float> vector)>;

/// Reads what load() does, with the same checks except for repeated ids; some come after the last vector. It
/// holds only a few vectors at a time, except of a .npy file in Fortran order and of a model that is packed
/// or piped. Uses the threads of the caller's with_threads().
void for_each_vector(const std::filesystem::path& path, const Control& control,
                     const VectorConsumer& consume);

}  // namespace amble
