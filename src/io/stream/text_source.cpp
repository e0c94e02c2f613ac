#include "io/stream/text_source.h"

#include <absl/strings/ascii.h>
#include <fmt/format.h>
#include <unicode/ucnv.h>

#include <algorithm>
#include <array>
#include "base/compose.h"

namespace amble {
namespace {

using namespace std::string_view_literals;

constexpr std::size_t kRawBytes = std::size_t{64} << 10U;

struct ForeignFormat {
  std::size_t offset;
  std::string_view magic;
  std::string_view remedy;
};

constexpr std::array<ForeignFormat, 12> kForeignFormats = {{
    {0, "PK\x03\x04", "a workbook or a zip archive; save the sheet as CSV, or unpack the archive with unzip"},
    {0, "\xD0\xCF\x11\xE0", "a workbook; save the sheet as CSV"},
    {257, "ustar\0"sv, "a tar archive; unpack it with tar -xf and name the file inside"},
    {257, "ustar  \0"sv, "a tar archive; unpack it with tar -xf and name the file inside"},
    {4, "1AY&SY", "compressed with bzip2; unpack it with bunzip2, or pipe it in from bzcat"},
    {0, "\xFD\x37zXZ", "compressed with xz; unpack it with unxz, or pipe it in from xzcat"},
    {0, "7z\xBC\xAF", "a 7-Zip archive; unpack it with 7z x"},
    {0, "PAR1\x15", "Parquet, which needs amble's Python package; use the amble command that it installs"},
    {0, "ARROW1\0"sv, "an Arrow file; load it in Python and pass the table to amble.train"},
    {0, "\x93NUMPY", "a NumPy array; load it in Python and pass the array to amble.train"},
    {0, "MATLAB 5.0 MAT", "a MATLAB file; load it with scipy.io.loadmat and pass the matrix to amble.train"},
    {0, "SQLite format 3", "an SQLite database; export the table with sqlite3 -csv -header"},
}};

void refuse_foreign_format(ByteSource& bytes) {
  const std::string_view start = bytes.peek(512);
  for (const auto& [offset, magic, remedy] : kForeignFormats) {
    if (start.substr(std::min(offset, start.size())).starts_with(magic)) {
      throw InputError(fmt::format("{}: this is {}", bytes.name(), remedy));
    }
  }
}

/// ICU's name for an encoding, where it lacks Python's or means IBM's table by it.
std::string icu_name(const std::string& encoding) {
  constexpr std::array<std::pair<std::string_view, const char*>, 16> kNames = {{
      {" utf8sig utf u8 cp65001 ", "UTF-8"},
      {" u16 ", "UTF-16"},
      {" u32 ", "UTF-32"},
      {" latin 8859 iso8859 ", "ISO-8859-1"},
      {" latin7 l7 ", "ISO-8859-13"},
      {" thai ", "ISO-8859-11"},
      {" cp874 ", "windows-874"},
      {" 932 ", "windows-932"},
      {" 936 ", "GBK"},
      {" cp949 949 uhc ksx1001 euckr ", "windows-949"},
      {" cp950 950 big5tw ", "windows-950"},
      {" hkscs ", "Big5-HKSCS"},
      {" gb180302000 ", "GB18030"},
      {" macgreek ", "x-mac-greek"},
      {" macturkish ", "x-mac-turkish"},
      {" maclatin2 maccenteuro maccentraleurope ", "x-mac-centraleurroman"},
  }};
  std::string plain = absl::AsciiStrToLower(encoding);
  std::erase_if(plain, [](char character) { return !absl::ascii_isalnum(character); });
  for (const auto& [python_names, name] : kNames) {
    if (python_names.find(' ' + plain + ' ') != std::string_view::npos) return name;
  }
  return plain.size() == 4 && plain.starts_with("125") ? "windows-" + plain : encoding;
}

UConverter* open_converter(const std::string& encoding) {
  UErrorCode status = U_ZERO_ERROR;
  UConverter* converter = ucnv_open(icu_name(encoding).c_str(), &status);
  ucnv_setToUCallBack(converter, UCNV_TO_U_CALLBACK_STOP, nullptr, nullptr, nullptr, &status);
  if (U_SUCCESS(status) != 0) return converter;
  throw InputError(compose(
      "the encoding {} is not known; give {} one like utf-8, utf-16le, windows-1252, gbk or shift_jis",
      shown(encoding), mention("encoding")));
}

bool is_all_ascii(std::string_view bytes) {
  std::uint8_t all = 0;
  for (const char byte : bytes) all |= static_cast<std::uint8_t>(byte);
  return all < 0x80;
}

/// Reads the byte order mark, if there is one.
std::string take_encoding(ByteSource& bytes, const std::optional<std::string>& given) {
  refuse_foreign_format(bytes);
  std::string start(bytes.peek(4));
  std::int32_t length = 0;
  UErrorCode status = U_ZERO_ERROR;
  const char* marked =
      ucnv_detectUnicodeSignature(start.data(), static_cast<std::int32_t>(start.size()), &length, &status);
  // The mark of UTF-7 is ordinary text.
  if (marked == nullptr || start[0] == '+') return given.value_or("UTF-8");
  bytes.read(std::span(start).first(length));
  return marked;
}

}  // namespace

InputError error_at(std::string_view name, std::uint64_t line, const Message& problem) {
  return InputError{compose("{}, line {}: {}", name, line, problem)};
}

std::uint64_t count_lines(std::string_view text) {
  // Counting in single bytes lets the compiler use whole vectors.
  constexpr std::size_t kRun = 240;
  std::uint64_t lines = 0;
  for (std::size_t start = 0; start < text.size(); start += kRun) {
    std::uint8_t count = 0;
    for (const char character : text.substr(start, kRun)) count += character == '\n' ? 1 : 0;
    lines += count;
  }
  return lines;
}

TextSource::TextSource(ByteSource bytes, const std::optional<std::string>& encoding)
    : bytes_(std::move(bytes)),
      encoding_(take_encoding(bytes_, encoding)),
      decoder_(open_converter(encoding_), ucnv_close),
      encoder_(open_converter("UTF-8"), ucnv_close),
      raw_(kRawBytes, '\0') {}

bool TextSource::append(std::string& text, std::size_t count) {
  const std::size_t wanted = text.size() + count;
  while (!ended_ && text.size() < wanted) {
    const std::size_t size = bytes_.read(raw_);
    ended_ = size < raw_.size();
    convert(std::string_view(raw_).substr(0, size), text);
  }
  return !ended_;
}

bool TextSource::is_utf8() const {
  return ucnv_getType(decoder_.get()) == UCNV_UTF8;
}

bool TextSource::cut(ByteStretch stretch) {
  if (stretch.begin > 0) {
    ucnv_resetToUnicode(decoder_.get());
    after_return_ = false;
  }
  return bytes_.cut(stretch);
}

bool TextSource::decode(std::string_view raw, std::string& text) {
  UErrorCode ignored = U_ZERO_ERROR;
  if (is_utf8() && is_all_ascii(raw) && ucnv_toUCountPending(decoder_.get(), &ignored) == 0) {
    text.append(raw);
    return true;
  }
  const char* source = raw.data();
  const char* const source_end = source + raw.size();
  std::array<UChar, 1024> pivot{};
  UChar* pivot_source = pivot.data();
  UChar* pivot_target = pivot.data();
  UErrorCode status = U_BUFFER_OVERFLOW_ERROR;
  while (status == U_BUFFER_OVERFLOW_ERROR) {
    const std::size_t size = text.size();
    text.resize(size + raw.size() + 16);
    char* target = &text[size];
    status = U_ZERO_ERROR;
    ucnv_convertEx(encoder_.get(), decoder_.get(), &target, text.data() + text.size(), &source, source_end,
                   pivot.data(), &pivot_source, &pivot_target, pivot.data() + pivot.size(), 0,
                   static_cast<UBool>(ended_), &status);
    text.resize(static_cast<std::size_t>(target - text.data()));
  }
  return U_SUCCESS(status) != 0;
}

void TextSource::convert(std::string_view raw, std::string& text) {
  const std::size_t start = text.size();
  const bool sound = decode(raw, text);
  unify_line_ends(text, start);
  const std::size_t zero = text.find('\0', start);
  line_ += count_lines(std::string_view(text).substr(0, zero).substr(start));
  if (sound && zero == std::string::npos) return;
  verify();
  throw error_at(name(), line_,
                 compose("this is not {} text; save it as UTF-8, or name its encoding with {}, "
                         "such as windows-1252, gbk or utf-16le",
                         printable(encoding_), mention("encoding")));
}

void TextSource::unify_line_ends(std::string& text, std::size_t from) {
  if (!after_return_ && text.find('\r', from) == std::string::npos) return;
  const std::span<char> fresh = std::span(text).subspan(from);
  bool after_return = after_return_;
  std::size_t kept = 0;
  for (const char character : fresh) {
    fresh[kept] = character == '\r' ? '\n' : character;
    kept += after_return && character == '\n' ? 0 : 1;
    after_return = character == '\r';
  }
  after_return_ = after_return;
  text.resize(from + kept);
}

}  // namespace amble
