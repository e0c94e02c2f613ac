#include "context.h"

#include <fmt/format.h>

#include <algorithm>

#include "flags.h"
#include "interrupts.h"

namespace amble::cli {
namespace {

bool writes_to_standard_output(const Usage& usage) {
  const auto is_stream = [](const Option& option) {
    if (option.name() != "output") return false;
    const std::string path = to_text(option.get());
    return path.empty() || path == "-" || path == "/dev/stdout";
  };
  return std::ranges::any_of(usage.required, is_stream) ||
         std::ranges::any_of(usage.groups, [&](const OptionGroup& group) {
           return std::ranges::any_of(group.options, is_stream);
         });
}

}  // namespace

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

void Context::settle(const Usage& usage) {
  if (job_ != nullptr) control_.threads = job_->settle_threads(control_.threads);
  if (!leads()) {
    quiet_ = true;
    json_ = false;
  }
  if (!quiet_) display_.start(writes_to_standard_output(usage));
}

OptionGroup Context::options() {
  std::vector<Option> options = options_of(control_);
  options.emplace_back(json_, "json", "Print the result as JSON");
  options.emplace_back(quiet_, "quiet", "Print no summary, progress or notes");
  return {"Every command", options};
}

void Context::print(const Record& record, std::string_view text) const {
  display_.stop();
  save_text(json_ ? to_json(record) : text, "-");
}

void Context::print(const std::vector<Record>& rows) const {
  display_.stop();
  save_text(json_ ? to_json(rows) : to_table(rows), "-");
}

void Context::wrote(const std::filesystem::path& path, std::string_view what, Record record) const {
  control_.note(fmt::format("Wrote {} to {}", what, path == "-" ? "standard output" : path.string()));
  record.insert(record.begin(), {"output", path.string()});
  if (json_ && path != "-") print(record, {});
}

}  // namespace amble::cli
