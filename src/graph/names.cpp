#include "graph/names.h"

#include <absl/strings/ascii.h>
#include <fmt/format.h>
#include <unicode/bytestream.h>
#include <unicode/normalizer2.h>

#include "amble/error.h"

namespace amble {

std::string composed(std::string_view text) {
  UErrorCode status = U_ZERO_ERROR;
  const icu::Normalizer2* normalizer = icu::Normalizer2::getNFCInstance(status);
  std::string result;
  icu::StringByteSink<std::string> sink(&result);
  if (U_SUCCESS(status) != 0) {
    normalizer->normalizeUTF8(0, {text.data(), static_cast<std::int32_t>(text.size())}, sink, nullptr,
                              status);
  }
  if (U_FAILURE(status) != 0) throw Error(fmt::format("ICU cannot normalise text: {}", u_errorName(status)));
  return result;
}

std::string name_key(std::string_view name) {
  constexpr std::size_t kLongestCode = 2;
  std::string key = composed(name);
  if (key.size() > kLongestCode) absl::AsciiStrToLower(&key);
  return key;
}

}  // namespace amble
