#include "context.h"

#include <fmt/format.h>

#include "flags.h"
#include "interrupts.h"

namespace amble::cli {

Context::Context(const Storage& storage, const std::optional<ReportPage>& report_page, Job* job)
    : storage_(storage), report_page_(report_page), job_(job) {
  control_.on_progress = [this](const Progress& progress) {
    if (!quiet_) display_.update(progress);
  };
  control_.on_note = [this](const Message& text) {
    if (!quiet_) display_.note(with_flags(text));
  };
  control_.cancelled = [job] { return Interrupts::received() != 0 || (job != nullptr && job->is_lost()); };
}

void Context::settle() {
  if (job_ != nullptr && control_.threads == 0) control_.threads = job_->threads();
  if (leads()) return;
  quiet_ = true;
  json_ = false;
}

OptionGroup Context::options() {
  std::vector<Option> options = options_of(control_);
  options.emplace_back(json_, "json", "Print the result as JSON");
  options.emplace_back(quiet_, "quiet", "Print no summary, progress or notes");
  return {"Every command", options};
}

void Context::print(const Record& record, std::string_view text) const {
  save_text(json_ ? to_json(record) : text, "-");
}

void Context::print(const std::vector<Record>& rows) const {
  save_text(json_ ? to_json(rows) : to_table(rows), "-");
}

void Context::wrote(const std::filesystem::path& path, std::string_view what, Record record) const {
  control_.note(fmt::format("Wrote {} to {}", what, path == "-" ? "standard output" : path.string()));
  record.insert(record.begin(), {"output", path.string()});
  if (json_ && path != "-") print(record, {});
}

}  // namespace amble::cli
