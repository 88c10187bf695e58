// What translated PTX is written in: types, modifiers, registers and the operands of a statement.
//
// An instruction is a function. Its template arguments are PTX's types, then its modifiers.
#ifndef HIPIFY_PTX_REGISTERS_H
#define HIPIFY_PTX_REGISTERS_H

#include "../device/common.h"

// The constraint of an empty asm statement, which only hides a value from the optimiser.
#if defined(__HIP_DEVICE_COMPILE__)
#define HIPIFY_PTX_CONSTRAINT(access, on_host) access "v"
#else
#define HIPIFY_PTX_CONSTRAINT(access, on_host) access on_host
#endif

#if defined(__HIP__)
namespace hipify_ptx {

// The types that C++ lacks. Each is held as its bits.
template <class Bits, int ExponentBits, int FractionBits> struct narrow_float {
  using bits = Bits;
  static constexpr int exponent_bits = ExponentBits, fraction_bits = FractionBits;
};
template <class Bits, class Element> struct two {
  using bits = Bits;
  using element = Element;
};
template <int Width, bool Signed> struct narrow_integer {
  using bits = uint32_t;
  static constexpr int width = Width;
  static constexpr bool is_signed = Signed;
};
using f16 = narrow_float<uint16_t, 5, 10>;
using bf16 = narrow_float<uint16_t, 8, 7>;
using tf32 = narrow_float<uint32_t, 8, 10>;
using e4m3 = narrow_float<uint8_t, 4, 3>;
using e5m2 = narrow_float<uint8_t, 5, 2>;
using f16x2 = two<uint32_t, f16>;
using bf16x2 = two<uint32_t, bf16>;
using e4m3x2 = two<uint16_t, e4m3>;
using e5m2x2 = two<uint16_t, e5m2>;
using u16x2 = two<uint32_t, uint16_t>;
using s16x2 = two<uint32_t, int16_t>;
using b1 = narrow_integer<1, false>;
using u2 = narrow_integer<2, false>;
using s2 = narrow_integer<2, true>;
using u4 = narrow_integer<4, false>;
using s4 = narrow_integer<4, true>;
using b128 = __uint128_t;

// The modifiers that change a result. Rounding to nearest, `.wrap`, `.relaxed` atomics and `.gpu` are the defaults.
using flags = unsigned long long;
constexpr flags rz = 1 << 0, rm = 1 << 1, rp = 1 << 2, rna = 1 << 3;
constexpr flags rni = 1 << 4, rzi = rni | rz, rmi = rni | rm, rpi = rni | rp;
constexpr flags ftz = 1 << 5, sat = 1 << 6, satfinite = 1 << 7, relu = 1 << 8, keep_nan = 1 << 9, xorsign = 1 << 10;
constexpr flags clamp = 1 << 11, shiftamt = 1 << 12, trans = 1 << 13;
constexpr flags v2 = 1 << 14, v4 = 1 << 15, v8 = 1 << 16, x2 = v2, x4 = v4;
// A comparison is the set of outcomes for which it holds.
constexpr flags lt = 1 << 17, eq = 1 << 18, gt = 1 << 19, unordered = 1 << 20;
constexpr flags le = lt | eq, ge = gt | eq, ne = lt | gt, ordered = le | gt;
constexpr flags equ = eq | unordered, neu = ne | unordered, ltu = lt | unordered, leu = le | unordered,
                gtu = gt | unordered, geu = ge | unordered;
// A second operation, on the result and the last operand.
constexpr flags then_and = 1 << 21, then_or = 1 << 22, then_xor = 1 << 23;
constexpr flags then_add = 1 << 24, then_min = 1 << 25, then_max = 1 << 26;
constexpr flags plus_one = 1 << 27, shr7 = 1 << 28, shr15 = 1 << 29;
constexpr flags in_global = 1ull << 30, in_shared = 1ull << 31, in_local = 1ull << 32;
constexpr flags uncached = 1ull << 33, cg = 1ull << 34, cs = 1ull << 35;
constexpr flags relaxed = 1ull << 36, acquire = 1ull << 37, release = 1ull << 38, acq_rel = acquire | release;
constexpr flags sc = 1ull << 39, cta = 1ull << 40, sys = 1ull << 41;

namespace detail {

namespace num = hipify::detail::num;

template <class A, class B> constexpr bool is = std::is_same<A, B>::value;
template <class T> constexpr bool is_signed = T(-1) < T(0);
template <class T> constexpr unsigned width = 8 * sizeof(T);
template <class T> constexpr T lowest = is_signed<T> ? T(T(1) << (width<T> - 1)) : T(0);
template <class T> constexpr T highest = T(~lowest<T>);
template <flags F> constexpr int count = F & v8 ? 8 : F & v4 ? 4 : F & v2 ? 2 : 1;

template <class T, bool = __is_class(T)> struct storage_of { using type = T; };
template <class T> struct storage_of<T, true> { using type = typename T::bits; };
template <class T> using storage = typename storage_of<T>::type;

template <class T> struct element_of { using type = T; };
template <class Bits, class Element> struct element_of<two<Bits, Element>> { using type = Element; };
template <class T> using element = typename element_of<T>::type;
template <class T> constexpr bool is_pair = !is<T, element<T>>;

template <class T> using if_scalar = num::If<!__is_class(T) && !__is_array(T)>;

// A register has bits, not a type. Integers change width as in C++; floats and pointers pass as their bits.
template <class To, class From> HIPIFY_INTRINSIC To as(From from) {
  constexpr bool from_real = __is_floating_point(From), to_real = __is_floating_point(To);
  if constexpr (is<To, From> || (from_real && to_real)) return To(from);
  else if constexpr (from_real) return as<To>(num::bits(from));
  else if constexpr (to_real) return num::bit_cast<To>(as<num::Word<To>>(from));
  else if constexpr (__is_pointer(From) || is<From, decltype(nullptr)>) return as<To>(uint64_t(from));
  else if constexpr (__is_pointer(To)) return To(uintptr_t(from));
  else return To(from);
}

template <class Bits> struct __attribute__((unused)) cell {
  // clang passes a structure of one bool through memory, which the optimiser then can't remove.
  typename std::conditional<is<Bits, bool>, uint8_t, Bits>::type value;
  cell() = default;
  template <class T, if_scalar<T> = 0> HIPIFY_INTRINSIC cell(T from) : value(as<Bits>(from)) {}
  template <class Other> HIPIFY_INTRINSIC cell(const cell<Other>& from) : value(as<Bits>(from.value)) {}
  template <class T, if_scalar<T> = 0> HIPIFY_INTRINSIC operator T() const { return as<T>(value); }
};

// An output operand. Its variable is written when the statement ends, if an instruction gave it a value.
template <class Variable> struct output : cell<typename std::remove_cv<Variable>::type> {
  using Cell = cell<typename std::remove_cv<Variable>::type>;
  HIPIFY_INTRINSIC output(Variable& target, Cell initial) : Cell(initial), variable(target) {}
  HIPIFY_INTRINSIC output(output&& other) : Cell(other), variable(other.variable) {}
  HIPIFY_INTRINSIC void operator=(const output& result) { *this = static_cast<const Cell&>(result); }
  template <class T> HIPIFY_INTRINSIC void operator=(const T& result) {
    this->value = Cell(result).value;
    written = true;
  }
  HIPIFY_INTRINSIC ~output() {
    if (written) variable = this->value;
  }
  Variable& variable;
  bool written = false;
};

template <class Bits, int Length> struct cells {
  cell<Bits> at[Length];
};

template <class... Targets> struct targets {
  template <class Cell> HIPIFY_INTRINSIC void write(const Cell*) {}
};
template <class First, class... Rest> struct targets<First, Rest...> {
  HIPIFY_INTRINSIC targets(First& head, Rest&... tail) : first(head), rest{tail...} {}
  template <class Cell> HIPIFY_INTRINSIC void write(const Cell* from) { first = *from, rest.write(from + 1); }
  template <class Bits> HIPIFY_INTRINSIC void operator=(const cells<Bits, 1 + sizeof...(Rest)>& from) {
    write(from.at);
  }
  First& first;
  targets<Rest...> rest;
};

// A vector of one is a plain register.
template <class Bits, int Length> HIPIFY_INTRINSIC auto result(const cells<Bits, Length>& values) {
  if constexpr (Length == 1) return values.at[0];
  else return values;
}

// Applies an operation to the operands, or to their low and their high halves.
template <class T, class Operation, class... Bits> HIPIFY_INTRINSIC storage<T> each(Operation operation, Bits... x) {
  if constexpr (is_pair<T>) {
    using Half = storage<element<T>>;
    using Unsigned = num::Word<Half>;
    return storage<T>(storage<T>(Unsigned(operation(Half(x >> width<Half>)...))) << width<Half> |
                      Unsigned(operation(Half(x)...)));
  } else {
    return storage<T>(operation(x...));
  }
}

template <class T> HIPIFY_INTRINSIC T clamped(T x, T low, T high) { return x < low ? low : x > high ? high : x; }

template <flags F, class T> HIPIFY_INTRINSIC bool holds(T a, T b) {
  return (F & lt && a < b) || (F & eq && a == b) || (F & gt && a > b) || (F & unordered && (a != a || b != b));
}

}  // namespace detail

template <class T> using reg = detail::cell<detail::storage<T>>;
template <class T, int Length> using regs = detail::cells<detail::storage<T>, Length>;

// The operands of a statement, as the constraints "r", "=r" and "+r" bind them.
template <class T> HIPIFY_INTRINSIC detail::cell<T> in(T value) { return value; }
template <class T> HIPIFY_INTRINSIC detail::output<T> out(T& variable) { return {variable, 0}; }
template <class T> HIPIFY_INTRINSIC detail::output<T> inout(T& variable) { return {variable, variable}; }

// The destination `{a, b}` or `a|b`, and the `_` that stands for a part that isn't wanted.
template <class... T> HIPIFY_INTRINSIC detail::targets<typename std::remove_reference<T>::type...> tie(T&&... parts) {
  return {parts...};
}
HIPIFY_INTRINSIC reg<uint64_t> sink() { return 0; }

// `[base + bytes]`. The two stay apart until the base is a pointer, so that the optimiser can follow it.
struct address {
  template <class T>
  HIPIFY_INTRINSIC address(const T& start, int64_t distance = 0) : base(reg<uint64_t>(start).value), bytes(distance) {}
  uint64_t base;
  int64_t bytes;
};
HIPIFY_INTRINSIC address offset(address at, reg<int64_t> bytes) { return {at.base, at.bytes + bytes.value}; }

// The value `register + constant`.
HIPIFY_INTRINSIC reg<uint64_t> plus(reg<uint64_t> a, reg<int64_t> b) { return a.value + b.value; }

#define HIPIFY_PTX_COORDINATES(name, variable)                   \
  HIPIFY_INTRINSIC uint32_t name##_x() { return variable.x; } \
  HIPIFY_INTRINSIC uint32_t name##_y() { return variable.y; } \
  HIPIFY_INTRINSIC uint32_t name##_z() { return variable.z; }
HIPIFY_PTX_COORDINATES(tid, threadIdx)
HIPIFY_PTX_COORDINATES(ntid, blockDim)
HIPIFY_PTX_COORDINATES(ctaid, blockIdx)
HIPIFY_PTX_COORDINATES(nctaid, gridDim)
#undef HIPIFY_PTX_COORDINATES

template <class T> HIPIFY_INTRINSIC reg<T> mov(reg<T> a) { return a; }

template <class T, int Length> HIPIFY_INTRINSIC reg<T> pack(const reg<uint64_t> (&parts)[Length]) {
  T whole = 0;
  for (int i = 0; i < Length; ++i)
    whole |= T(detail::num::Word<char[sizeof(T) / Length]>(parts[i].value)) << i * 8 * sizeof(T) / Length;
  return whole;
}

template <class T, int Length> HIPIFY_INTRINSIC auto unpack(reg<T> whole) {
  regs<detail::num::Word<char[sizeof(T) / Length]>, Length> parts;
  for (int i = 0; i < Length; ++i) parts.at[i] = whole.value >> i * 8 * sizeof(T) / Length;
  return parts;
}
template <class T> HIPIFY_INTRINSIC auto unpack2(reg<T> whole) { return unpack<T, 2>(whole); }
template <class T> HIPIFY_INTRINSIC auto unpack4(reg<T> whole) { return unpack<T, 4>(whole); }

// Picks among the texts that a macro gives an asm statement. Spaces don't count.
__host__ __device__ constexpr bool same(const char* a, const char* b) {
  for (;; ++a, ++b) {
    while (*a == ' ') ++a;
    while (*b == ' ') ++b;
    if (!*a || *a != *b) return *a == *b;
  }
}

// An instruction that only advises NVIDIA's caches or schedulers, or waits for what is already done here.
template <class... Operands> HIPIFY_INTRINSIC reg<uint64_t> no_effect(Operands&&...) { return 0; }

// Stands for PTX that has no translation. As with nvcc, only code that ends up in a kernel is an error.
__device__ void no_translation() __attribute__((__error__("hipify-rs could not translate this PTX; see its warning")));
template <class... Operands> HIPIFY_INTRINSIC void untranslated(const char*, Operands&&...) { no_translation(); }

}  // namespace hipify_ptx
#endif

#endif
