#include "base/compose.h"

namespace amble::composing {

void Output::write(fmt::string_view format, fmt::format_args arguments) {
  fmt::vformat_to(fmt::appender(text), format, arguments);
  flush();
}

void Output::flush() {
  done += std::string_view(text.data(), text.size());
  text.clear();
}

}  // namespace amble::composing
