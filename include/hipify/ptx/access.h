// PTX's address spaces, loads, stores, copies and fences.
#ifndef HIPIFY_PTX_ACCESS_H
#define HIPIFY_PTX_ACCESS_H

#include "../device/address.h"
#include "../held_copies.h"
#include "registers.h"

#if defined(__HIP__)
namespace hipify_ptx {

namespace detail {

// A shared address is an offset into the block's shared memory. So is the low half of a generic pointer to it.
template <class T, flags F> HIPIFY_INTRINSIC T* pointer(address at) {
  void* base = F & in_shared   ? hipify_cvta_shared_to_generic(at.base)
               : F & in_local  ? hipify_cvta_local_to_generic(at.base)
               : F & in_global ? hipify_cvta_global_to_generic(at.base)
                               : (void*)at.base;
  return (T*)((char*)base + at.bytes);
}

template <flags F>
constexpr int order = F & sc                     ? __ATOMIC_SEQ_CST
                      : (F & acq_rel) == acq_rel ? __ATOMIC_ACQ_REL
                      : F & acquire              ? __ATOMIC_ACQUIRE
                      : F & release              ? __ATOMIC_RELEASE
                                                 : __ATOMIC_RELAXED;
template <flags F>
constexpr int scope = F & sys ? __HIP_MEMORY_SCOPE_SYSTEM : F & cta ? __HIP_MEMORY_SCOPE_WORKGROUP : __HIP_MEMORY_SCOPE_AGENT;

// `.cg` skips the first cache, so code uses it to see what other blocks store.
constexpr flags coherent = relaxed | acq_rel | cg;

template <int Bytes, bool = (Bytes > 8)> struct block_of { using type = num::Word<char[Bytes]>; };
template <int Bytes> struct block_of<Bytes, true> { typedef uint32_t type __attribute__((ext_vector_type(Bytes / 4))); };

// What one machine instruction moves of a value: all of it, or at most 8 bytes where the access is atomic.
template <class Value, flags F>
using piece = typename block_of<F & coherent && (sizeof(Value) > 8) ? 8 : sizeof(Value)>::type;

template <class Value, flags F> HIPIFY_INTRINSIC Value load(address at) {
  typedef piece<Value, F> __attribute__((may_alias)) Piece;
  Piece* from = pointer<Piece, F>(at);
  Piece pieces[sizeof(Value) / sizeof(Piece)];
  for (Piece& to : pieces) {
    if constexpr (F & coherent) to = __hip_atomic_load(from++, order<F>, scope<F>);
    else if constexpr (F & uncached) to = *static_cast<volatile Piece*>(from);
    else if constexpr (F & cs) to = __builtin_nontemporal_load(from);
    else to = *from;
  }
  return num::bit_cast<Value>(pieces);
}

template <flags F, class Value> HIPIFY_INTRINSIC void store(address at, const Value& value) {
  typedef piece<Value, F> __attribute__((may_alias)) Piece;
  Piece* to = pointer<Piece, F>(at);
  Piece pieces[sizeof(Value) / sizeof(Piece)];
  __builtin_memcpy(pieces, &value, sizeof value);
  for (const Piece& from : pieces) {
    if constexpr (F & coherent) __hip_atomic_store(to++, from, order<F>, scope<F>);
    else if constexpr (F & uncached) *static_cast<volatile Piece*>(to) = from;
    else if constexpr (F & cs) __builtin_nontemporal_store(from, to);
    else *to = from;
  }
}

// A copy that may not read its source reads zeros instead. A branch would make each load wait for the one before.
template <int Bytes> HIPIFY_INTRINSIC void copy_to_shared(address to, address from, uint32_t readable) {
  using Block = typename block_of<Bytes>::type;
  alignas(16) static constexpr uint32_t zeros[4] = {};
  hipify::detail::start_copy([&](hipify::detail::copy_target put) __attribute__((always_inline)) {
    const Block data = load<Block, in_global>(readable >= Bytes ? pointer<uint32_t, in_global>(from) : zeros);
    const bool is_partial = readable - 1 < Bytes - 1;
    if (__builtin_constant_p(is_partial) && !is_partial) return put(pointer<char, in_shared>(to), data);
    store<in_shared>(to, data);
    if (is_partial)
      for (uint32_t i = 0; i < readable; ++i) store<in_shared>(offset(to, i), load<uint8_t, in_global>(offset(from, i)));
  });
}

}  // namespace detail

template <class T, flags F = 0> HIPIFY_INTRINSIC auto ld(address at) {
  return detail::result(detail::load<regs<T, detail::count<F>>, F>(at));
}
template <class T, flags F = 0> HIPIFY_INTRINSIC void st(address at, reg<T> value) { detail::store<F>(at, value); }
template <class T, flags F = 0, int Length> HIPIFY_INTRINSIC void st(address at, const reg<T> (&values)[Length]) {
  detail::store<F>(at, values);
}

template <flags F = 0> HIPIFY_INTRINSIC reg<uint64_t> cvta(reg<uint64_t> at) { return detail::pointer<char, F>(at); }
template <flags F = 0> HIPIFY_INTRINSIC reg<uint64_t> cvta_to(reg<const void*> generic) {
  return F & in_shared  ? hipify_cvta_generic_to_shared(generic.value)
         : F & in_local ? hipify_cvta_generic_to_local(generic.value)
                        : size_t(generic.value);
}
template <flags F> HIPIFY_INTRINSIC reg<bool> isspacep(reg<const void*> at) {
  return F & in_shared ? hipify_isShared(at.value) : F & in_local ? hipify_isLocal(at.value) : hipify_isGlobal(at.value);
}

// Copies at once, unless the caller holds the data until its wait. What isn't read is filled with zeros.
// `limit` is the number of bytes to read, or a predicate that says to read none.
template <class Limit = uint32_t> HIPIFY_INTRINSIC void cp_async(address to, address from, reg<uint32_t> size, const Limit& limit = 16) {
  uint32_t readable = reg<uint32_t>(limit).value;
  if (detail::is<Limit, reg<bool>> || detail::is<Limit, bool>) readable = readable ? 0 : 16;
  if (size.value == 4) detail::copy_to_shared<4>(to, from, readable);
  else if (size.value == 8) detail::copy_to_shared<8>(to, from, readable);
  else detail::copy_to_shared<16>(to, from, readable);
}
HIPIFY_INTRINSIC void cp_async_commit_group() { hipify::detail::note_commit(); }
HIPIFY_INTRINSIC void cp_async_wait_group(reg<int32_t> pending) { hipify::detail::note_wait(pending.value); }
HIPIFY_INTRINSIC void cp_async_wait_all() { hipify::detail::note_wait(-1); }

// The builtin takes no order that depends on a template's argument.
#define HIPIFY_PTX_FENCE(order)                                    \
  (F & sys   ? __builtin_amdgcn_fence(order, "")                   \
   : F & cta ? __builtin_amdgcn_fence(order, "workgroup")          \
             : __builtin_amdgcn_fence(order, "agent"))
template <flags F = 0> HIPIFY_INTRINSIC void fence() {
  if (F & sc) HIPIFY_PTX_FENCE(__ATOMIC_SEQ_CST);
  else if ((F & acq_rel) == acquire) HIPIFY_PTX_FENCE(__ATOMIC_ACQUIRE);
  else if ((F & acq_rel) == release) HIPIFY_PTX_FENCE(__ATOMIC_RELEASE);
  else HIPIFY_PTX_FENCE(__ATOMIC_ACQ_REL);
}
#undef HIPIFY_PTX_FENCE
template <flags F = 0> HIPIFY_INTRINSIC void membar() { fence<F | sc>(); }

}  // namespace hipify_ptx
#endif

#endif
