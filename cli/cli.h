#pragma once

#include <optional>
#include <span>
#include <string>

#include "job.h"
#include "report.h"
#include "storage.h"

namespace amble::cli {

/// The whole `amble` command, given the words after the program's name. Returns the exit status. It handles
/// SIGINT and SIGTERM while it runs, and so is for one thread at a time. Without a `job`, it refuses to be
/// one of several ranks.
int run(std::span<const std::string> words, const frontend::Storage& storage = frontend::Storage(),
        const std::optional<frontend::ReportPage>& report_page = {}, Job* job = nullptr);

}  // namespace amble::cli
