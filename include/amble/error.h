#pragma once

#include <memory>
#include <stdexcept>

#include "amble/message.h"

namespace amble {

/// A failure that is not the caller's doing, such as a full disk. Base of all that amble throws.
class Error : public std::runtime_error {
 public:
  explicit Error(const Message& message);
  /// what(), with the options that it names as data.
  const Message& message() const { return *message_; }

 private:
  /// Shared, so that copying the exception cannot throw.
  std::shared_ptr<const Message> message_;
};

/// Bad input or usage. The message names the file and line where there is one, the cause and the remedy.
class InputError : public Error {
 public:
  using Error::Error;
};

/// The caller asked to stop, through Control::cancelled.
class Cancelled : public Error {
 public:
  Cancelled() : Error("interrupted") {}
};

}  // namespace amble
