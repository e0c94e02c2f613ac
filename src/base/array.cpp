#include "amble/array.h"

#include <sys/mman.h>

#include <cstdint>
#include <cstring>
#include <new>

#include "base/memory.h"
#include "base/pages.h"
#include "base/system.h"

namespace amble {
namespace {

constexpr std::align_val_t kCacheLine{64};
constexpr std::size_t kHugePage = std::size_t{2} << 20U;
constexpr std::size_t kLarge = kHugePage / 2;

std::size_t whole_pages(std::size_t bytes) {
  return (bytes + kHugePage - 1) / kHugePage * kHugePage;
}

}  // namespace

std::uint64_t allocated_size(std::uint64_t bytes) {
  return bytes < kLarge ? bytes : whole_pages(bytes);
}

void* allocate_aligned(std::size_t bytes) {
  if (bytes < kLarge) return std::memset(::operator new(bytes, kCacheLine), 0, bytes);
  // Only aligned pages can be huge, so map one too many and return the ends.
  const std::size_t size = whole_pages(bytes);
  if (size < bytes || size + kHugePage < size) throw std::bad_alloc();
  void* mapped = mmap(nullptr, size + kHugePage, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (mapped == MAP_FAILED) throw std::bad_alloc();
  const auto address = reinterpret_cast<std::uintptr_t>(mapped);
  const std::size_t before = whole_pages(address) - address;
  char* memory = static_cast<char*>(mapped) + before;
  if (before > 0) munmap(mapped, before);
  munmap(memory + size, kHugePage - before);
  system::prefer_huge_pages(memory, size);
  return memory;
}

Matrix grown_in_place(Matrix& matrix, std::size_t rows) {
  // Whole pages only: what lies past the last value need not be zero.
  const std::size_t moved = matrix.size() * sizeof(float) / kHugePage * kHugePage;
  if (moved == 0) return {};
  Matrix grown(rows, matrix.columns());
  if (!system::move_pages(matrix.data(), moved, grown.data())) return {};
  const std::size_t first = moved / sizeof(float);
  std::memcpy(grown.data() + first, matrix.data() + first, (matrix.size() - first) * sizeof(float));
  return grown;
}

void free_aligned(void* memory, std::size_t bytes) noexcept {
  if (bytes < kLarge) {
    ::operator delete(memory, kCacheLine);
  } else {
    munmap(memory, whole_pages(bytes));
  }
}

}  // namespace amble
