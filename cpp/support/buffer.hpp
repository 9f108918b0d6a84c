// Storage that kernels may use. Standard containers are barred there: the linker keeps one copy of
// each inline function, perhaps the AVX-512 one. Members here are always inlined, so have no copy.
#pragma once

#include <cstddef>
#include <cstdint>

#define COLINEA_INLINE [[gnu::always_inline]] inline

namespace colinea {

using std::size_t;

constexpr size_t kCacheLine = 64;

// Returns `bytes` of cache-aligned memory that starts with the first `kept` bytes of `old`.
void* reallocate(void* old, size_t kept, size_t bytes);
void release(void* memory) noexcept;

// A growable array of plain data. New elements are not initialised.
template <class T>
class Buffer {
 public:
  COLINEA_INLINE Buffer() {}
  COLINEA_INLINE explicit Buffer(size_t size) { resize(size); }
  COLINEA_INLINE Buffer(size_t size, const T& value) {
    resize(size);
    for (size_t i = 0; i < size; ++i) data_[i] = value;
  }
  COLINEA_INLINE Buffer(Buffer&& other) noexcept { swap(other); }
  COLINEA_INLINE Buffer& operator=(Buffer&& other) noexcept {
    swap(other);
    return *this;
  }
  COLINEA_INLINE ~Buffer() { release(data_); }

  COLINEA_INLINE size_t size() const { return size_; }
  COLINEA_INLINE T* data() const { return data_; }
  COLINEA_INLINE T* begin() const { return data_; }
  COLINEA_INLINE T* end() const { return data_ + size_; }
  COLINEA_INLINE T& operator[](size_t index) const { return data_[index]; }

  COLINEA_INLINE void resize(size_t size) {
    if (size > capacity_) grow(size);
    size_ = size;
  }
  // Like resize, but does not keep the contents.
  COLINEA_INLINE T* reset(size_t size) {
    size_ = 0;
    resize(size);
    return data_;
  }
  // Makes room for `count` more elements, and returns the end. `set_end` claims those written.
  COLINEA_INLINE T* room_for(size_t count) {
    if (size_ + count > capacity_) grow(2 * size_ + count);
    return end();
  }
  COLINEA_INLINE void set_end(const T* end) { size_ = end - data_; }
  COLINEA_INLINE void push_back(const T& value) {
    *room_for(1) = value;
    ++size_;
  }
  COLINEA_INLINE void append(const Buffer& other) {
    if (other.size_ == 0) return;
    __builtin_memcpy(room_for(other.size_), other.data_, other.size_ * sizeof(T));
    size_ += other.size_;
  }
  // With no spare capacity.
  COLINEA_INLINE Buffer copy() const {
    Buffer result(size_);
    if (size_) __builtin_memcpy(result.data_, data_, size_ * sizeof(T));
    return result;
  }

 private:
  COLINEA_INLINE void grow(size_t capacity) {
    data_ = static_cast<T*>(reallocate(data_, size_ * sizeof(T), capacity * sizeof(T)));
    capacity_ = capacity;
  }
  COLINEA_INLINE void swap(Buffer& other) {
    T* data = data_;
    const size_t size = size_, capacity = capacity_;
    data_ = other.data_, size_ = other.size_, capacity_ = other.capacity_;
    other.data_ = data, other.size_ = size, other.capacity_ = capacity;
  }

  T* data_ = nullptr;
  size_t size_ = 0;
  size_t capacity_ = 0;
};

}  // namespace colinea
