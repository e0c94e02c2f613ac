#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "amble/control.h"
#include "amble/read.h"
#include "job.h"
#include "printing.h"
#include "progress_display.h"
#include "report.h"
#include "storage.h"
#include "usage.h"

namespace amble::cli {

/// What every command runs in: its threads, its files, and where results and progress go.
class Context {
 public:
  Context(const Storage& storage, const std::optional<ReportPage>& report_page, Job* job);

  /// --threads, --json and --quiet.
  OptionGroup options();

  /// Once the options are set: gives a rank its share of the cores, and silences all but rank 0.
  /// Then it starts showing progress.
  void settle(const Usage& usage);

  const Control& control() const { return control_; }
  const Storage& storage() const { return storage_; }
  /// Empty in the stand-alone command.
  const std::optional<ReportPage>& report_page() const { return report_page_; }
  bool json() const { return json_; }
  /// Null if this process is alone.
  Job* job() const { return job_; }
  /// Whether this is the process that prints and writes.
  bool leads() const { return job_ == nullptr || job_->rank() == 0; }

  /// To standard output: as `text` says it, or with --json as an object.
  void print(const Record& record, std::string_view text) const;
  void print(const Record& record) const { print(record, to_lines(record)); }
  /// To standard output: as a table, or with --json as an array of objects.
  void print(const std::vector<Record>& rows) const;
  /// For a command whose result is a file: a note on standard error, and with --json the record.
  void wrote(const std::filesystem::path& path, std::string_view what, Record record) const;

 private:
  const Storage& storage_;
  const std::optional<ReportPage>& report_page_;
  Job* job_;
  bool json_ = false;
  bool quiet_ = false;
  mutable ProgressDisplay display_;
  Control control_;
};

}  // namespace amble::cli
