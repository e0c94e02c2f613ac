#pragma once

#include <fmt/format.h>

#include <type_traits>
#include <utility>

#include "amble/message.h"

namespace amble {
namespace composing {

/// The message so far, and after it the text that fmt has written since.
struct Output {
  Message done;
  fmt::memory_buffer text;

  /// Not inline, since every file that called it would compile all of fmt's formatting.
  void write(fmt::string_view format, fmt::format_args arguments);
  void flush();
};

/// A Message among the arguments, which joins the output whole instead of as text.
struct Insertion {
  const Message* message;
  Output* output;
};

template <class T>
using Argument = std::conditional_t<std::is_same_v<std::remove_cvref_t<T>, Message>, Insertion, T>;

template <class T>
decltype(auto) argument(T&& value, Output& output) {
  if constexpr (std::is_same_v<std::remove_cvref_t<T>, Message>) {
    return Insertion{&value, &output};
  } else {
    return std::forward<T>(value);
  }
}

}  // namespace composing

/// fmt::format() for messages that name options. Arguments that are Messages keep their options as data:
///
///     compose("{} has no weights; leave out {}", path, mention("min_weight"))
///     compose("{}, line {}: {}", path, line, error.message())
template <class... Args>
Message compose(fmt::format_string<composing::Argument<Args>...> format, Args&&... args) {
  composing::Output output;
#if FMT_VERSION < 100000
  const fmt::string_view text = format;
#else
  const fmt::string_view text = format.get();
#endif
  const auto write = [&](auto&&... values) { output.write(text, fmt::make_format_args(values...)); };
  write(composing::argument(args, output)...);
  return std::move(output.done);
}

}  // namespace amble

template <>
struct fmt::formatter<amble::composing::Insertion> {
  static constexpr auto parse(format_parse_context& context) { return context.begin(); }
  static auto format(const amble::composing::Insertion& insertion, format_context& context) {
    insertion.output->flush();
    insertion.output->done += *insertion.message;
    return context.out();
  }
};
