#include "io/stream/byte_source.h"

#include <absl/strings/ascii.h>
#include <fcntl.h>
#include <fmt/format.h>
#include <poll.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zstd.h>
#include <zstd_errors.h>

#define ZLIB_CONST
#include <zlib.h>

#include <algorithm>
#include <cerrno>
#include <limits>
#include <system_error>
#include <vector>

#include "amble/error.h"

namespace amble {

/// Bytes with a look-ahead, from whatever produce() reads.
class ByteSource::Stream {
 public:
  Stream() = default;
  Stream(const Stream&) = delete;
  Stream& operator=(const Stream&) = delete;
  virtual ~Stream() = default;

  std::string_view peek(std::size_t count) {
    const std::size_t held = ahead_.size();
    if (held < count) {
      ahead_.resize(count);
      ahead_.resize(held + produce_all(std::span(ahead_).subspan(held)));
    }
    return std::string_view(ahead_).substr(0, count);
  }

  std::size_t read(std::span<char> bytes) {
    const std::size_t held = bytes.empty() ? 0 : ahead_.copy(bytes.data(), bytes.size());
    ahead_.erase(0, held);
    return held + produce_all(bytes.subspan(held));
  }

  virtual bool can_cut() const { return false; }
  virtual bool cut(ByteStretch /*stretch*/) { return false; }

 protected:
  void drop_ahead() { ahead_.clear(); }

 private:
  /// Writes some bytes; none only at the end.
  virtual std::size_t produce(std::span<char> bytes) = 0;

  std::size_t produce_all(std::span<char> bytes) {
    constexpr std::size_t kMostAtOnce = std::size_t{1} << 30U;
    std::size_t done = 0;
    while (done < bytes.size() && !ended_) {
      const std::size_t count = produce(bytes.subspan(done, std::min(bytes.size() - done, kMostAtOnce)));
      ended_ = count == 0;
      done += count;
    }
    return done;
  }

  std::string ahead_;
  bool ended_ = false;
};

namespace {

using Stream = ByteSource::Stream;

constexpr std::size_t kBufferBytes = std::size_t{64} << 10U;

class FileStream : public Stream {
 public:
  FileStream(const std::filesystem::path& path, std::string name, std::function<bool()> cancelled)
      : name_(std::move(name)),
        cancelled_(std::move(cancelled)),
        file_(path == "-" ? fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0)
                          : open(path.c_str(), O_RDONLY | O_CLOEXEC)) {
    if (file_ < 0) fail();
  }
  ~FileStream() override { close(file_); }

  bool can_cut() const override { return S_ISREG(status().st_mode); }

  bool cut(ByteStretch stretch) override {
    end_ = next_line(stretch.end);
    if (stretch.begin > 0) {
      position_ = next_line(stretch.begin);
      drop_ahead();
      if (lseek(file_, static_cast<off_t>(position_), SEEK_SET) < 0) fail();
    }
    return end_ < static_cast<std::uint64_t>(status().st_size);
  }

 private:
  struct stat status() const {
    struct stat found {};
    if (fstat(file_, &found) != 0) fail();
    return found;
  }

  /// Where the first line starts after `byte` and after all that has been read, or else the file's end.
  std::uint64_t next_line(std::uint64_t byte) const {
    std::string text(kBufferBytes, '\0');
    for (byte = std::max(byte, position_);;) {
      const ssize_t count = pread(file_, text.data(), text.size(), static_cast<off_t>(byte));
      if (count < 0) fail();
      const std::size_t end = std::string_view(text).substr(0, count).find('\n');
      if (end != std::string_view::npos) return byte + end + 1;
      if (count == 0) return byte;
      byte += static_cast<std::uint64_t>(count);
    }
  }

  std::size_t produce(std::span<char> bytes) override {
    constexpr int kPatienceMs = 100;
    for (pollfd wanted{file_, POLLIN}; poll(&wanted, 1, kPatienceMs) <= 0;) throw_if_cancelled();
    const ssize_t count =
        ::read(file_, bytes.data(), std::min<std::uint64_t>(bytes.size(), end_ - position_));
    if (count < 0 && errno == EINTR) return produce(bytes);
    if (count < 0) fail();
    position_ += static_cast<std::uint64_t>(count);
    return static_cast<std::size_t>(count);
  }

  void throw_if_cancelled() const {
    if (cancelled_ && cancelled_()) throw Cancelled();
  }

  [[noreturn]] void fail() const {
    const std::string cause = std::generic_category().message(errno);
    throw_if_cancelled();
    throw InputError(fmt::format("{}: cannot read it: {}; check the path", name_, cause));
  }

  std::string name_;
  std::function<bool()> cancelled_;
  int file_;
  std::uint64_t position_ = 0;
  std::uint64_t end_ = std::numeric_limits<std::uint64_t>::max();
};

/// Unpacks any number of frames in a row, and insists that the last one is whole.
class Unpacker : public Stream {
 public:
  Unpacker(std::unique_ptr<Stream> packed, std::string name)
      : packed_(std::move(packed)), name_(std::move(name)) {}

 protected:
  struct Step {
    std::size_t read = 0;
    std::size_t written = 0;
    bool frame_ended = false;
    const char* error = nullptr;
  };

 private:
  virtual Step unpack(std::span<const char> packed, std::span<char> bytes) = 0;

  std::size_t produce(std::span<char> bytes) override {
    while (error_ == nullptr) {
      if (unread_.empty()) unread_ = std::span(buffer_).first(packed_->read(buffer_));
      const bool drained = unread_.empty();
      if (drained && between_frames_) return 0;
      const Step step = unpack(unread_, bytes);
      unread_ = unread_.subspan(step.read);
      between_frames_ = step.frame_ended;
      error_ = step.error;
      if (step.written > 0 && error_ == nullptr) return step.written;
      if (drained && !between_frames_ && error_ == nullptr) error_ = "it is cut short";
    }
    throw InputError(
        fmt::format("{}: the compressed file is damaged ({}); fetch or make it again", name_, error_));
  }

  std::unique_ptr<Stream> packed_;
  std::string name_;
  std::vector<char> buffer_ = std::vector<char>(kBufferBytes);
  std::span<const char> unread_;
  bool between_frames_ = false;
  const char* error_ = nullptr;
};

class GzipStream : public Unpacker {
 public:
  GzipStream(std::unique_ptr<Stream> packed, std::string name)
      : Unpacker(std::move(packed), std::move(name)) {
    constexpr int kGzipOnly = 16;
    if (inflateInit2(&state_, MAX_WBITS + kGzipOnly) != Z_OK) throw std::bad_alloc();
  }
  ~GzipStream() override { inflateEnd(&state_); }

 private:
  Step unpack(std::span<const char> packed, std::span<char> bytes) override {
    // Tapes and some archivers fill a block with zeros after the last member.
    if (between_members_ && !packed.empty() && packed.front() == 0) {
      const auto rest = std::ranges::find_if(packed, [](char byte) { return byte != 0; });
      return {.read = static_cast<std::size_t>(rest - packed.begin()), .frame_ended = true};
    }
    state_.next_in = reinterpret_cast<const Bytef*>(packed.data());
    state_.avail_in = static_cast<uInt>(packed.size());
    state_.next_out = reinterpret_cast<Bytef*>(bytes.data());
    state_.avail_out = static_cast<uInt>(bytes.size());
    const int status = inflate(&state_, Z_NO_FLUSH);
    Step step{packed.size() - state_.avail_in, bytes.size() - state_.avail_out, status == Z_STREAM_END};
    between_members_ = step.frame_ended;
    if (step.frame_ended) {
      inflateReset(&state_);
    } else if (status != Z_OK && status != Z_BUF_ERROR) {
      step.error = state_.msg != nullptr ? state_.msg : zError(status);
    }
    return step;
  }

  z_stream state_{};
  bool between_members_ = false;
};

class ZstdStream : public Unpacker {
 public:
  ZstdStream(std::unique_ptr<Stream> packed, std::string name)
      : Unpacker(std::move(packed), std::move(name)) {
    if (!state_) throw std::bad_alloc();
    // By default the window of "zstd --long" is refused.
    ZSTD_DCtx_setParameter(state_.get(), ZSTD_d_windowLogMax,
                           ZSTD_dParam_getBounds(ZSTD_d_windowLogMax).upperBound);
  }

 private:
  Step unpack(std::span<const char> packed, std::span<char> bytes) override {
    ZSTD_inBuffer in{packed.data(), packed.size(), 0};
    ZSTD_outBuffer out{bytes.data(), bytes.size(), 0};
    const std::size_t status = ZSTD_decompressStream(state_.get(), &out, &in);
    if (ZSTD_getErrorCode(status) == ZSTD_error_memory_allocation) throw std::bad_alloc();
    return {in.pos, out.pos, status == 0, ZSTD_isError(status) != 0 ? ZSTD_getErrorName(status) : nullptr};
  }

  std::unique_ptr<ZSTD_DCtx, decltype(&ZSTD_freeDCtx)> state_{ZSTD_createDCtx(), ZSTD_freeDCtx};
};

}  // namespace

ByteSource::ByteSource(const std::filesystem::path& path, std::function<bool()> cancelled)
    : name_(path == "-" ? "standard input" : path.string()),
      stream_(std::make_unique<FileStream>(path, name_, std::move(cancelled))) {
  const std::string_view magic = peek(4);
  const bool gzip = magic.starts_with("\x1f\x8b");
  // A zstd stream may start with any of 16 kinds of skippable frame.
  const bool skippable = magic.size() == 4 && magic.ends_with("\x2a\x4d\x18") && (magic[0] & 0xF0) == 0x50;
  compressed_ = gzip || magic == "\x28\xb5\x2f\xfd" || skippable;
  if (gzip) {
    stream_ = std::make_unique<GzipStream>(std::move(stream_), name_);
  } else if (compressed_) {
    stream_ = std::make_unique<ZstdStream>(std::move(stream_), name_);
  }
}

ByteSource::ByteSource(ByteSource&& other) noexcept = default;
ByteSource::~ByteSource() = default;

std::string_view ByteSource::peek(std::size_t count) {
  return stream_->peek(count);
}

std::size_t ByteSource::read(std::span<char> bytes) {
  return stream_->read(bytes);
}

bool ByteSource::can_cut() const {
  return stream_->can_cut();
}

bool ByteSource::cut(ByteStretch stretch) {
  return stream_->cut(stretch);
}

void ByteSource::verify() {
  // Far enough for most files, and yet an error in a huge one is reported within a second or so.
  constexpr int kMaxBuffers = 4096;
  if (!compressed_) return;
  std::vector<char> buffer(kBufferBytes);
  for (int count = 0; count < kMaxBuffers && read(buffer) > 0; ++count) continue;
}

std::string content_extension(const std::filesystem::path& path) {
  std::string extension = absl::AsciiStrToLower(path.extension().string());
  if (extension != ".gz" && extension != ".zst" && extension != ".zstd") return extension;
  return absl::AsciiStrToLower(path.stem().extension().string());
}

}  // namespace amble
