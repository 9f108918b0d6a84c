#include "support/buffer.hpp"

#include <cstdlib>
#include <cstring>
#include <new>

#if defined(__linux__)
#include <sys/mman.h>
#endif

#if defined(__SANITIZE_ADDRESS__)
#include <sanitizer/asan_interface.h>
#endif

namespace colinea {
namespace {

// Faulting in a large block 4 kB at a time takes as long as the DP that fills it.
void prefer_huge_pages([[maybe_unused]] unsigned char* block, [[maybe_unused]] size_t bytes) {
#if defined(__linux__)
  constexpr size_t kHugePage = size_t{1} << 21;
  const size_t skipped = -reinterpret_cast<uintptr_t>(block) % kHugePage;
  if (bytes >= skipped + kHugePage) {
    madvise(block + skipped, (bytes - skipped) / kHugePage * kHugePage, MADV_HUGEPAGE);
  }
#endif
}

}  // namespace

// Aligned by hand, since aligned_alloc fragments glibc's heap and is several times slower than
// malloc. The byte before the block holds its distance from what malloc returned.
void* reallocate(void* old, size_t kept, size_t bytes) {
  auto* raw = static_cast<unsigned char*>(std::malloc(bytes + kCacheLine));
  if (!raw) throw std::bad_alloc();
  const size_t distance = kCacheLine - reinterpret_cast<uintptr_t>(raw) % kCacheLine;
  unsigned char* block = raw + distance;
  block[-1] = static_cast<unsigned char>(distance);
#if defined(__SANITIZE_ADDRESS__)
  ASAN_POISON_MEMORY_REGION(block + bytes, kCacheLine - distance);
#endif
  prefer_huge_pages(block, bytes);
  if (kept) std::memcpy(block, old, kept);
  release(old);
  return block;
}

void release(void* memory) noexcept {
  auto* block = static_cast<unsigned char*>(memory);
  if (block) std::free(block - block[-1]);
}

}  // namespace colinea
