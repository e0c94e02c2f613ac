#include "amble/control.h"

#include "amble/error.h"

namespace amble {

void Control::note(const Message& text) const {
  if (on_note) on_note(text);
}

void Control::throw_if_cancelled() const {
  if (cancelled && cancelled()) throw Cancelled();
}

std::vector<Option> options_of(Control& control) {
  return {
      {control.threads, "threads", "Threads to use; 0 means every core that the process may use", {0, 4096}}};
}

}  // namespace amble
