#pragma once

#include <filesystem>
#include <functional>
#include <span>
#include <string>
#include <string_view>

#include "amble/control.h"
#include "amble/error.h"
#include "amble/model.h"
#include "amble/train.h"

// Every file is written whole or not at all, and an existing one survives any failure. A pipe or a device,
// such as /dev/stdout, is written as it comes. These functions may be called from several threads.

namespace amble {

/// A file could not be written to its end, as on a full disk.
class WriteError : public Error {
 public:
  using Error::Error;
};

/// Writes the format that the extension names: .amble, .emb, .bin, .csv, .tsv or .npy, which puts the ids in
/// NAME.ids.txt. Throws InputError where check_save() would, and Error if a value is not finite.
void save(const Model& model, const std::filesystem::path& path, const Control& control = {});

/// For a result that took long to work out: calls `save` with `path`. If that cannot be written, it saves to
/// a new folder in the working folder, or else among the temporary files, and throws a WriteError that says
/// where.
void save_or_rescue(const std::filesystem::path& path,
                    const std::function<void(const std::filesystem::path&)>& save);

/// Reads a model, or vectors in any of the formats of save() from any tool. Keep::kVectorsOnly leaves the
/// Parameters unread, which is several times quicker.
Model load(const std::filesystem::path& path, const Control& control = {}, Keep keep = Keep::kEverything);

/// The content of a .amble file, and back.
std::string to_bytes(const Model& model);
Model from_bytes(std::string_view bytes);

/// Whether the file is a .amble model or a checkpoint, by its name or its first bytes. Never reads a pipe.
bool is_model_file(const std::filesystem::path& path);

/// What a file of this name stores of a model: the argument for train().
Keep kept_by(const std::filesystem::path& path);

/// Throws InputError if `path` cannot be written, or is one of the `inputs` under any name.
void check_output(const std::filesystem::path& path, std::span<const std::filesystem::path> inputs = {});

/// For use before the graph is read: check_output(), and that the extension names a format of save().
void check_save(const std::filesystem::path& path, std::span<const std::filesystem::path> inputs = {});
/// For use before training: throws InputError if the format cannot hold one of the ids.
void check_ids(const std::filesystem::path& path, const StringList& ids);

/// Writes the walks of walk(), one a line, with tabs between the ids. "-" is standard output.
void save_walks(const Graph& graph, const TrainOptions& options, const std::filesystem::path& path,
                const Control& control = {});

/// Writes a report or a table of results. "-" is standard output.
void save_text(std::string_view text, const std::filesystem::path& path);

}  // namespace amble
