// Arrays of the matrix unit's own tiles, which take the place of a kernel's arrays where only `ldmatrix` and `mma` use those.
//
// hipify-rs declares them, and hands each instruction the tiles of its operands. Where an array's type or the GPU
// doesn't suit, the elements are `no_tile`, and the instructions use the kernel's array after all.
#ifndef HIPIFY_PTX_TILES_H
#define HIPIFY_PTX_TILES_H

#include "../matrix/narrow_product.h"
#include "../matrix/nests.h"
#include "matrix.h"

#if defined(__HIP__)
// Tiles are quick only once they are in registers.
#if (HIPIFY_MFMA || HIPIFY_WMMA) && defined(__OPTIMIZE__)
#define HIPIFY_HOLDS_TILES 1
#else
#define HIPIFY_HOLDS_TILES 0
#endif

namespace hipify_ptx {

struct no_tile {};

// What an array holds. `float_bits` are sums of floats in integers, and `half_sums` have two halves in each integer.
enum class holds { a, b, sums, float_bits, half_sums };

namespace detail {

template <class Tile> constexpr bool is_held = !is<std::remove_all_extents_t<Tile>, no_tile>;
template <holds What> constexpr size_t registers_in = What == holds::b || What == holds::half_sums ? 2 : 4;

template <holds What, class Element> HIPIFY_INTRINSIC auto empty_tile() {
#if HIPIFY_HOLDS_TILES
  if constexpr (What == holds::sums && is<Element, float>) return matrix::narrow::sum_tile<float>{};
  else if constexpr (!is<Element, int> && !is<Element, unsigned>) return no_tile{};
  else if constexpr (What == holds::a) return matrix::narrow::a_tile{};
  else if constexpr (What == holds::b) return matrix::narrow::b_tile{};
  else return matrix::narrow::sum_tile<std::conditional_t<What == holds::sums, int, float>>{};
#else
  return no_tile{};
#endif
}

// No tile may lie across two rows. Its registers come from `Group` neighbouring ones.
template <class Array, holds What, size_t Group, bool = (std::rank_v<Array> > 1)> struct tiles_like {
  using type = typename tiles_like<std::remove_extent_t<Array>, What, Group>::type[std::extent_v<Array>];
};
template <class Row, holds What, size_t Group> struct tiles_like<Row, What, Group, false> {
  using tile = decltype(empty_tile<What, std::remove_const_t<std::remove_extent_t<Row>>>());
  static constexpr size_t length = std::extent_v<Row>;
  using type = std::conditional_t<length % Group == 0, tile, no_tile>[(length + registers_in<What> - 1) / registers_in<What>];
};

// Calls `visit` with each tile and the first of its registers.
template <holds What, class Tiles, class Array, class Visit> HIPIFY_INTRINSIC void for_tiles(Tiles& tiles, Array& array, Visit visit) {
#pragma unroll
  for (size_t i = 0; i < std::extent_v<Tiles>; ++i) {
    if constexpr (std::rank_v<Tiles> > 1) for_tiles<What>(tiles[i], array[i], visit);
    else visit(tiles[i], &array[i * registers_in<What>]);
  }
}

#if HIPIFY_HOLDS_TILES
template <class Tile, class Word, int Blocks> HIPIFY_INTRINSIC Tile tile_of(const Word (&registers)[Blocks]) {
  unsigned words[Blocks];
#pragma unroll
  for (int i = 0; i < Blocks; ++i) words[i] = reg<uint32_t>(registers[i]).value;
  return matrix::narrow::tile_of<typename Tile::layout>(words);
}

// Adds a tile to the sums in PTX's registers.
template <class C, class Sum, int Length>
HIPIFY_INTRINSIC auto plus_tile(const cell<word<C>> (&c)[Length], matrix::narrow::sum_tile<Sum> tile) {
  const auto moved = matrix::narrow::by_quads(tile);
  Sum sums[4];
#pragma unroll
  for (int i = 0; i < 4; ++i) sums[i] = matrix::plus(moved.at[0][i / 2][i % 2], Sum(sum_at<C>(c, i)), false);
  return packed<C>(sums);
}

// Reads a tile as `ldmatrix` would read its blocks. `Matrices` tells which of the instruction's matrices each block is.
template <flags F, int... Matrices, class Tile> HIPIFY_INTRINSIC void load_tile(Tile& tile, address at) {
  using Layout = typename Tile::layout;
  constexpr unsigned matrices[] = {Matrices...}, count = sizeof...(Matrices);
  constexpr unsigned order = matrices[0] | matrices[1] << 2 | matrices[2 % count] << 4 | matrices[3 % count] << 6, in_order = 0xe4;
#pragma unroll
  for (int index = 0; index < Layout::runs; ++index) {
    const auto own = Layout::run_at(index);
    const bool is_own_row = order == in_order && Layout::blocks[index] == 15;
    const uint32_t row = is_own_row ? own_row<F>(at) : from_lane(own_row<F>(at), 8 * (order >> 2 * own.block & 3) + own.line);
    const auto words = load<cells<uint32_t, Layout::length>, in_shared>(row + 4 * own.start);
#pragma unroll
    for (int i = 0; i < Layout::length; ++i) tile.words[index * Layout::length + i] = words.at[i].value;
  }
}
#endif

}  // namespace detail

// An operand that only `ldmatrix` writes and only `mma` reads. Its tiles are all that is ever stored of it.
template <class Array, holds What, size_t Group = detail::registers_in<What>> struct __attribute__((unused)) held {
  typename detail::tiles_like<Array, What, Group>::type tiles{};
  HIPIFY_INTRINSIC auto& operator[](size_t index) { return tiles[index]; }
};

// An operand A that other code wrote, for a loop in which only `mma` reads it.
template <class Array> struct held_copy : held<Array, holds::a> {
  HIPIFY_INTRINSIC explicit held_copy([[maybe_unused]] const Array& array) {
#if HIPIFY_HOLDS_TILES
    if constexpr (detail::is_held<decltype(this->tiles)>)
      detail::for_tiles<holds::a>(this->tiles, array, [](auto& tile, const auto* first) {
        const unsigned words[] = {unsigned(first[0]), unsigned(first[1]), unsigned(first[2]), unsigned(first[3])};
        tile = detail::tile_of<detail::matrix::narrow::a_tile>(words);
      });
#endif
  }
};

// Sums, for a loop in which only `mma` adds to them. The tiles start at zero, and are added to the array at the end.
template <class Array, holds What> struct held_sums : held<Array, What> {
  Array& array;
  HIPIFY_INTRINSIC explicit held_sums(Array& sums) : array(sums) {}
  HIPIFY_INTRINSIC ~held_sums() {
#if HIPIFY_HOLDS_TILES
    using namespace detail;
    if constexpr (is_held<decltype(this->tiles)>)
      for_tiles<What>(this->tiles, array, [](auto tile, auto* first) {
        using C = std::conditional_t<What == holds::half_sums, f16, std::decay_t<decltype(tile.sums.x + 0)>>;
        cell<word<C>> before[registers_in<What>];
#pragma unroll
        for (size_t i = 0; i < registers_in<What>; ++i) before[i] = first[i];
        const auto after = plus_tile<C>(before, tile);
#pragma unroll
        for (size_t i = 0; i < registers_in<What>; ++i) first[i] = after.at[i];
      });
#endif
  }
};

// The tiles of one `mma`.
template <class Sums, class A, class B> struct product_tiles {
  Sums* sums;
  A* a;
  B* b;
  detail::matrix::company other_warp;
};

template <class Sums, class A, class B>
HIPIFY_INTRINSIC auto multiply_tiles(Sums&& sums, A&& a, B&& b, detail::matrix::wavefront_check check = {}) {
  return product_tiles<std::decay_t<Sums>, std::decay_t<A>, std::decay_t<B>>{&sums, &a, &b, check.other_warp};
}

// The tiles of one `ldmatrix`: an A, a B or two of those. `Matrices` lists the matrix of each block of theirs.
template <class Tile, int... Matrices> struct loaded_tiles {
  Tile *first, *second;
};

template <int... Matrices, class Tile> HIPIFY_INTRINSIC loaded_tiles<Tile, Matrices...> load_tiles(Tile& first, Tile& second) {
  return {&first, &second};
}
template <int... Matrices, class Tile> HIPIFY_INTRINSIC auto load_tiles(Tile& only) { return load_tiles<Matrices...>(only, only); }

template <class D, class A, class B, class C, flags F = 0, int NC>
HIPIFY_INTRINSIC auto mma(const reg<uint32_t> (&a)[4], const reg<uint32_t> (&b)[2], const reg<detail::word<C>> (&c)[NC], no_tile) {
  return mma<D, A, B, C, F>(a, b, c);
}

// Where the sums are held, this gives the registers back as they were.
template <class D, class A, class B, class C, flags F = 0, int NC, class Sums, class TileA, class TileB>
HIPIFY_INTRINSIC auto mma(const reg<uint32_t> (&a)[4], const reg<uint32_t> (&b)[2], const reg<detail::word<C>> (&c)[NC],
                          [[maybe_unused]] product_tiles<Sums, TileA, TileB> tiles) {
#if HIPIFY_HOLDS_TILES
  using namespace detail;
  namespace narrow = matrix::narrow;
  if constexpr (is_held<Sums> || is_held<TileA> || is_held<TileB>) {
    constexpr format of_a = format_of<A, F>, of_b = format_of<B, F>;
    narrow::a_tile left;
    narrow::b_tile right;
    if constexpr (is_held<TileA>) left = *tiles.a;
    else left = tile_of<narrow::a_tile>(a);
    if constexpr (is_held<TileB>) right = *tiles.b;
    else right = tile_of<narrow::b_tile>(b);
    if constexpr (is_held<Sums>) {
      static_assert(is<Sums, narrow::sum_tile<matrix::sum_of<of_a>>>, "these sums are integers, and their array holds floats");
      tiles.sums->sums = narrow::add_product<of_a, of_b>(left, right, tiles.sums->sums, tiles.other_warp);
      return num::bit_cast<cells<word<C>, NC>>(c);
    } else {
      const narrow::sum_tile<matrix::sum_of<of_a>> product{narrow::add_product<of_a, of_b>(left, right, {}, tiles.other_warp)};
      return plus_tile<C>(c, product);
    }
  } else
#endif
    return mma<D, A, B, C, F>(a, b, c);
}

template <flags F = 0> HIPIFY_INTRINSIC auto ldmatrix(address at, no_tile) { return ldmatrix<F>(at); }

// Where the operand is held, its registers get zeros.
template <flags F = 0, class Tile, int M0, int M1, int... Rest>
HIPIFY_INTRINSIC auto ldmatrix(address at, [[maybe_unused]] loaded_tiles<Tile, M0, M1, Rest...> tiles) {
#if HIPIFY_HOLDS_TILES
  using namespace detail;
  if constexpr (is_held<Tile>) {
    constexpr bool is_a = is<Tile, matrix::narrow::a_tile>, has_second = !is_a && sizeof...(Rest) > 0;
    if constexpr (F & trans) {
      // A word's halves lie in two rows, so the lanes must exchange them anyway.
      const auto loaded = ldmatrix<F>(at);
      if constexpr (is_a) *tiles.first = tile_of<Tile, reg<uint32_t>>({loaded.at[M0], loaded.at[M1], loaded.at[Rest]...});
      else *tiles.first = tile_of<Tile, reg<uint32_t>>({loaded.at[M0], loaded.at[M1]});
      if constexpr (has_second) *tiles.second = tile_of<Tile, reg<uint32_t>>({loaded.at[Rest]...});
    } else {
      hipify_syncwarp();
      if constexpr (is_a) load_tile<F, M0, M1, Rest...>(*tiles.first, at);
      else load_tile<F, M0, M1>(*tiles.first, at);
      if constexpr (has_second) load_tile<F, Rest...>(*tiles.second, at);
      hipify_syncwarp();
    }
    return regs<uint32_t, count<F>>{};
  } else
#endif
    return ldmatrix<F>(at);
}

}  // namespace hipify_ptx

// What a macro's instruction is given, unless the block around the macro's use declares this name.
constexpr hipify_ptx::no_tile hipify_tiles{};
#endif

#endif
