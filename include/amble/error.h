#pragma once

#include <stdexcept>

namespace amble {

/// A failure that is not the caller's doing, such as a full disk. Base of all that amble throws.
class Error : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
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
