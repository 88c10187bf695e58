// <cuda/atomic> and <cuda/std/atomic>.
#ifndef HIPIFY_LIBCUDACXX_ATOMIC_H
#define HIPIFY_LIBCUDACXX_ATOMIC_H

#if defined(__cplusplus)
#include "scopes.h"
#include "std.h"

namespace hipify::detail::atomics {

template <class T> struct owned {
  alignas(sizeof(T) < 4 ? 4 : sizeof(T)) mutable T hipify_value;  // at least a word, as in libcu++
  HIPIFY_BOTH_SIDES T* hipify_address() const volatile { return const_cast<T*>(__builtin_addressof(hipify_value)); }
};

template <class T> struct borrowed {
  T* hipify_target;
  HIPIFY_BOTH_SIDES T* hipify_address() const volatile { return const_cast<const borrowed*>(this)->hipify_target; }
};

// A member that combines a value into the object, and its compound assignment.
#define HIPIFY_FETCH(name, symbol, kind, operand)                                                         \
  HIPIFY_BOTH_SIDES T name(difference_type value, order_type order = strongest) const volatile noexcept { \
    return T(number().template update<operation::kind>(operand, order));                                  \
  }                                                                                                       \
  HIPIFY_BOTH_SIDES T operator symbol(difference_type value) const volatile noexcept {                    \
    return T(number_cell::template combined<operation::kind>(                                             \
        number().template update<operation::kind>(operand, strongest), operand));                         \
  }

// What atomic and atomic_ref share. Members are const volatile so that they serve every kind of object.
template <class T, thread_scope Scope, class Storage> class atomic_base : public Storage {
  using order_type = std::memory_order;
  static constexpr order_type strongest = std::memory_order_seq_cst;
  // Pointers are counted as addresses.
  using number_type = std::conditional_t<std::is_pointer_v<T>, uintptr_t, T>;
  using number_cell = cell<number_type, Scope>;

 public:
  using value_type = T;
  using difference_type = std::conditional_t<std::is_pointer_v<T>, ptrdiff_t, T>;
  static constexpr bool is_always_lock_free = true;

  atomic_base() = default;
  constexpr explicit atomic_base(Storage storage) : Storage(storage) {}

  HIPIFY_BOTH_SIDES bool is_lock_free() const volatile noexcept { return true; }
  HIPIFY_BOTH_SIDES operator T() const volatile noexcept { return load(); }
  HIPIFY_BOTH_SIDES T load(order_type order = strongest) const volatile noexcept { return object().load(order); }
  HIPIFY_BOTH_SIDES void store(T value, order_type order = strongest) const volatile noexcept {
    object().store(value, order);
  }
  HIPIFY_BOTH_SIDES T exchange(T value, order_type order = strongest) const volatile noexcept {
    return object().exchange(value, order);
  }

  HIPIFY_BOTH_SIDES bool compare_exchange_strong(T& expected, T value, order_type success, order_type failure) const
      volatile noexcept {
    return object().compare_exchange(expected, value, success, failure);
  }
  HIPIFY_BOTH_SIDES bool compare_exchange_strong(T& expected, T value, order_type order = strongest) const
      volatile noexcept {
    return compare_exchange_strong(expected, value, order, order);
  }
  template <class... Orders>
  HIPIFY_BOTH_SIDES bool compare_exchange_weak(T& expected, T value, Orders... orders) const volatile noexcept {
    return compare_exchange_strong(expected, value, orders...);
  }

  HIPIFY_FETCH(fetch_add, +=, add, scaled(value))
  HIPIFY_FETCH(fetch_sub, -=, add, negated(scaled(value)))
  HIPIFY_FETCH(fetch_and, &=, bit_and, value)
  HIPIFY_FETCH(fetch_or, |=, bit_or, value)
  HIPIFY_FETCH(fetch_xor, ^=, bit_xor, value)
  HIPIFY_BOTH_SIDES T fetch_min(T value, order_type order = strongest) const volatile noexcept {
    return object().template update<operation::min>(value, order);
  }
  HIPIFY_BOTH_SIDES T fetch_max(T value, order_type order = strongest) const volatile noexcept {
    return object().template update<operation::max>(value, order);
  }
  HIPIFY_BOTH_SIDES T operator++() const volatile noexcept { return *this += 1; }
  HIPIFY_BOTH_SIDES T operator--() const volatile noexcept { return *this -= 1; }
  HIPIFY_BOTH_SIDES T operator++(int) const volatile noexcept { return fetch_add(1); }
  HIPIFY_BOTH_SIDES T operator--(int) const volatile noexcept { return fetch_sub(1); }

  // Waiters poll, so they see a change without being told.
  HIPIFY_BOTH_SIDES void wait(T old, order_type order = strongest) const volatile noexcept {
    wait_until<Scope>([&] { return cell<T, Scope>::bits_of(load(order)) != cell<T, Scope>::bits_of(old); });
  }
  HIPIFY_BOTH_SIDES void notify_one() const volatile noexcept {}
  HIPIFY_BOTH_SIDES void notify_all() const volatile noexcept {}

 private:
  HIPIFY_BOTH_SIDES cell<T, Scope> object() const volatile { return {this->hipify_address()}; }
  HIPIFY_BOTH_SIDES number_cell number() const volatile {
    return {reinterpret_cast<number_type*>(this->hipify_address())};
  }

  static constexpr number_type scaled(difference_type value) {
    if constexpr (std::is_pointer_v<T>) return value * sizeof(*T());
    else return value;
  }
  static constexpr number_type negated(number_type value) {
    if constexpr (std::is_integral_v<number_type>) return ::hipify_cuda::neg(value);
    else return -value;
  }
};

#undef HIPIFY_FETCH

}  // namespace hipify::detail::atomics

namespace hipify_cuda {

template <class T, thread_scope Scope = thread_scope_system>
struct atomic : ::hipify::detail::atomics::atomic_base<T, Scope, ::hipify::detail::atomics::owned<T>> {
  atomic() = default;
  constexpr atomic(T value) noexcept : atomic::atomic_base({value}) {}
  atomic(const atomic&) = delete;
  atomic& operator=(const atomic&) = delete;
  HIPIFY_BOTH_SIDES T operator=(T value) noexcept { return this->store(value), value; }
  HIPIFY_BOTH_SIDES T operator=(T value) volatile noexcept { return this->store(value), value; }
};

template <class T, thread_scope Scope = thread_scope_system>
struct atomic_ref : ::hipify::detail::atomics::atomic_base<std::remove_cv_t<T>, Scope,
                                                           ::hipify::detail::atomics::borrowed<std::remove_cv_t<T>>> {
  using value_type = std::remove_cv_t<T>;
  static constexpr std::size_t required_alignment = sizeof(T);

  constexpr explicit atomic_ref(T& object) noexcept
      : atomic_ref::atomic_base({const_cast<value_type*>(__builtin_addressof(object))}) {}
  atomic_ref(const atomic_ref&) = default;
  atomic_ref& operator=(const atomic_ref&) = delete;
  HIPIFY_BOTH_SIDES value_type operator=(value_type value) const noexcept { return this->store(value), value; }
};

HIPIFY_BOTH_SIDES inline void atomic_thread_fence(memory_order order, thread_scope scope = thread_scope_system) {
  ::hipify::detail::atomics::fence_before(order, scope);
  if (order != memory_order_seq_cst) ::hipify::detail::atomics::fence_after(order, scope);
}

HIPIFY_BOTH_SIDES inline void atomic_signal_fence(memory_order order) {
  if (order != memory_order_relaxed) __atomic_signal_fence(__ATOMIC_SEQ_CST);
}

}  // namespace hipify_cuda

namespace hipify_cuda::std {

using hipify_cuda::atomic_signal_fence, hipify_cuda::atomic_thread_fence;

template <class T> struct atomic : hipify_cuda::atomic<T> {
  using hipify_cuda::atomic<T>::atomic;
  using hipify_cuda::atomic<T>::operator=;
};

template <class T> struct atomic_ref : hipify_cuda::atomic_ref<T> {
  constexpr explicit atomic_ref(T& object) noexcept : hipify_cuda::atomic_ref<T>(object) {}
  using hipify_cuda::atomic_ref<T>::operator=;
};

using atomic_bool = atomic<bool>;
using atomic_char = atomic<char>;
using atomic_short = atomic<short>;
using atomic_ushort = atomic<unsigned short>;
using atomic_int = atomic<int>;
using atomic_uint = atomic<unsigned>;
using atomic_long = atomic<long>;
using atomic_ulong = atomic<unsigned long>;
using atomic_llong = atomic<long long>;
using atomic_ullong = atomic<unsigned long long>;
using atomic_schar = atomic<signed char>;
using atomic_uchar = atomic<unsigned char>;
using atomic_int8_t = atomic<int8_t>;
using atomic_uint8_t = atomic<uint8_t>;
using atomic_int16_t = atomic<int16_t>;
using atomic_uint16_t = atomic<uint16_t>;
using atomic_int32_t = atomic<int32_t>;
using atomic_uint32_t = atomic<uint32_t>;
using atomic_int64_t = atomic<int64_t>;
using atomic_uint64_t = atomic<uint64_t>;
using atomic_intptr_t = atomic<intptr_t>;
using atomic_uintptr_t = atomic<uintptr_t>;
using atomic_ptrdiff_t = atomic<ptrdiff_t>;
using atomic_size_t = atomic<size_t>;

class atomic_flag {
  hipify_cuda::atomic<unsigned> state;

 public:
  atomic_flag() = default;
  constexpr atomic_flag(bool set) noexcept : state(set) {}
  HIPIFY_BOTH_SIDES bool test(memory_order order = memory_order_seq_cst) const volatile noexcept {
    return state.load(order);
  }
  HIPIFY_BOTH_SIDES bool test_and_set(memory_order order = memory_order_seq_cst) volatile noexcept {
    return state.exchange(1, order);
  }
  HIPIFY_BOTH_SIDES void clear(memory_order order = memory_order_seq_cst) volatile noexcept { state.store(0, order); }
  HIPIFY_BOTH_SIDES void wait(bool old, memory_order order = memory_order_seq_cst) const volatile noexcept {
    state.wait(old, order);
  }
  HIPIFY_BOTH_SIDES void notify_one() volatile noexcept { state.notify_one(); }
  HIPIFY_BOTH_SIDES void notify_all() volatile noexcept { state.notify_all(); }
};

// The C-style functions, each with its equivalent that takes memory orders.
#define HIPIFY_FREE_FUNCTION(name, member)                                                          \
  template <class Atomic, class... Args>                                                            \
  HIPIFY_BOTH_SIDES auto name(Atomic* object, Args... args) noexcept -> decltype(object->member(args...)) { \
    return object->member(args...);                                                                 \
  }
#define HIPIFY_FREE_FUNCTIONS(prefix, member) \
  HIPIFY_FREE_FUNCTION(prefix##member, member) HIPIFY_FREE_FUNCTION(prefix##member##_explicit, member)
HIPIFY_FREE_FUNCTIONS(atomic_, load)
HIPIFY_FREE_FUNCTIONS(atomic_, store)
HIPIFY_FREE_FUNCTIONS(atomic_, exchange)
HIPIFY_FREE_FUNCTIONS(atomic_, fetch_add)
HIPIFY_FREE_FUNCTIONS(atomic_, fetch_sub)
HIPIFY_FREE_FUNCTIONS(atomic_, fetch_and)
HIPIFY_FREE_FUNCTIONS(atomic_, fetch_or)
HIPIFY_FREE_FUNCTIONS(atomic_, fetch_xor)
HIPIFY_FREE_FUNCTIONS(atomic_, wait)
HIPIFY_FREE_FUNCTIONS(atomic_flag_, test)
HIPIFY_FREE_FUNCTIONS(atomic_flag_, test_and_set)
HIPIFY_FREE_FUNCTIONS(atomic_flag_, clear)
HIPIFY_FREE_FUNCTION(atomic_init, store)
HIPIFY_FREE_FUNCTION(atomic_is_lock_free, is_lock_free)
HIPIFY_FREE_FUNCTION(atomic_notify_one, notify_one)
HIPIFY_FREE_FUNCTION(atomic_notify_all, notify_all)
#undef HIPIFY_FREE_FUNCTIONS
#undef HIPIFY_FREE_FUNCTION

#define HIPIFY_FREE_COMPARE_EXCHANGE(name)                                                                        \
  template <class T, thread_scope Scope, class... Orders>                                                         \
  HIPIFY_BOTH_SIDES bool name(volatile hipify_cuda::atomic<T, Scope>* object, T* expected, type_identity_t<T> value, \
                              Orders... orders) noexcept {                                                        \
    return object->compare_exchange_strong(*expected, value, orders...);                                          \
  }
HIPIFY_FREE_COMPARE_EXCHANGE(atomic_compare_exchange_strong)
HIPIFY_FREE_COMPARE_EXCHANGE(atomic_compare_exchange_strong_explicit)
HIPIFY_FREE_COMPARE_EXCHANGE(atomic_compare_exchange_weak)
HIPIFY_FREE_COMPARE_EXCHANGE(atomic_compare_exchange_weak_explicit)
#undef HIPIFY_FREE_COMPARE_EXCHANGE

}  // namespace hipify_cuda::std

#endif
#endif
