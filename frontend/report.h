#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "amble/control.h"
#include "amble/model.h"
#include "amble/read.h"
#include "record.h"

// A report's facts are gathered here. The Python package lays out the map and makes the page.

namespace amble::frontend {

struct ReportOptions {
  std::optional<std::string> title;
  std::int64_t points = 50'000;
  std::optional<std::int64_t> clusters;
  std::int64_t seed = 1;
};

std::vector<Option> options_of(ReportOptions& options);

/// Making the page, as the Python package provides it.
struct ReportPage {
  /// Throws InputError if `render` would fail for want of a package.
  std::function<void()> check_installed;
  /// The HTML for the result of report_content().
  std::function<std::string(const Model&, const Record& content)> render;
};

/// check_output(), and that the name suits a page.
void check_report_path(const std::filesystem::path& path, std::span<const std::filesystem::path> inputs);

/// Labelled nodes that the model lacks are left out, and the page says so. If it lacks all, that is an
/// InputError.
Record report_content(const Model& model, const std::optional<Labels>& labels, const ReportOptions& options,
                      const Control& control);

}  // namespace amble::frontend
