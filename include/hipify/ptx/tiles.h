// Arrays of the matrix unit's own tiles, which take the place of a kernel's arrays where only `ldmatrix` and `mma` use those.
//
// hipify-rs declares them, and hands each instruction the tiles of its operands. Where an array's type or the GPU
// doesn't suit, the elements are `no_tile`, and the instructions use the kernel's array after all.
#ifndef HIPIFY_PTX_TILES_H
#define HIPIFY_PTX_TILES_H

#include "../matrix/narrow_product.h"
#include "../matrix/nests.h"
#include "matrix.h"
#include "no_tiles.h"

#if defined(__HIP__)
// Tiles are quick only once they are in registers.
#if (HIPIFY_MFMA || HIPIFY_WMMA) && defined(__OPTIMIZE__)
#define HIPIFY_HOLDS_TILES 1
#else
#define HIPIFY_HOLDS_TILES 0
#endif

namespace hipify_ptx {

namespace detail {

template <class Tile> constexpr bool is_held = !is<std::remove_all_extents_t<Tile>, no_tile>;
template <content What> constexpr size_t registers_in = What == content::b || What == content::half_sums ? 2 : 4;

template <content What, class Element, size_t Count> HIPIFY_INTRINSIC auto empty_tile() {
#if HIPIFY_HOLDS_TILES
  if constexpr (What == content::sums && is<Element, float>) return matrix::narrow::sum_tile<float, Count>{};
  else if constexpr (!is<Element, int> && !is<Element, unsigned>) return no_tile{};
  else if constexpr (What == content::a) return matrix::narrow::a_tile{};
  else if constexpr (What == content::b) return matrix::narrow::b_operand{};
  else return matrix::narrow::sum_tile<std::conditional_t<What == content::sums, int, float>, Count>{};
#else
  return no_tile{};
#endif
}

// No tile may lie across two rows. Its registers come from `Group` neighbouring ones.
template <class Array, content What, size_t Group, size_t Count, bool = (std::rank_v<Array> > 1)> struct tiles_like {
  using type = typename tiles_like<std::remove_extent_t<Array>, What, Group, Count>::type[std::extent_v<Array>];
};
template <class Row, content What, size_t Group, size_t Count> struct tiles_like<Row, What, Group, Count, false> {
  using tile = decltype(empty_tile<What, std::remove_const_t<std::remove_extent_t<Row>>, Count>());
  static constexpr size_t length = std::extent_v<Row>;
  using type = std::conditional_t<length % Group == 0, tile, no_tile>[(length + registers_in<What> - 1) / registers_in<What>];
};

// Calls `visit` with each tile and the first of its registers.
template <content What, class Tiles, class Array, class Visit> HIPIFY_INTRINSIC void for_tiles(Tiles& tiles, Array& array, Visit visit) {
#pragma unroll
  for (size_t i = 0; i < std::extent_v<Tiles>; ++i) {
    if constexpr (std::rank_v<Tiles> > 1) for_tiles<What>(tiles[i], array[i], visit);
    else visit(tiles[i], &array[i * registers_in<What>]);
  }
}

#if HIPIFY_HOLDS_TILES
namespace narrow = matrix::narrow;

template <class Layout, class... Words> HIPIFY_INTRINSIC auto tile_of(unsigned lane, Words... registers) {
  return narrow::tile_of<Layout>({reg<uint32_t>(registers).value...}, lane);
}

// Adds a tile to the sums in PTX's registers.
template <class C, class Sum, int Length> HIPIFY_INTRINSIC auto plus_tile(const cell<word<C>> (&c)[Length], matrix::vector<Sum, 4> tile) {
  const auto moved = narrow::by_quads<Sum>(tile);
  Sum sums[4];
#pragma unroll
  for (int i = 0; i < 4; ++i) sums[i] = matrix::plus(moved.at[0][i / 2][i % 2], Sum(sum_at<C>(c, i)), false);
  return packed<C>(sums);
}

// Reads a lane's share of a tile. `Matrices` tells which of the instruction's matrices each block is.
template <class Layout, flags F, int... Matrices> HIPIFY_INTRINSIC auto read_tile(address at, unsigned lane) {
  constexpr unsigned matrices[] = {Matrices...}, count = sizeof...(Matrices);
  constexpr unsigned order = matrices[0] | matrices[1] << 2 | matrices[2 % count] << 4 | matrices[3 % count] << 6, in_order = 0xe4;
  narrow::tile<Layout> tile;
#pragma unroll
  for (int index = 0; index < Layout::runs; ++index) {
    const narrow::run run = Layout::run_at(lane, index);
    const unsigned source = (lane & 32) + 8 * (order >> 2 * run.block & 3) + run.line;
    const bool is_own_row = order == in_order && Layout::blocks[index] == 15;
    const uint32_t row = is_own_row ? own_row<F>(at) : hipify::detail::read_wavefront_lane(own_row<F>(at), source);
    const auto words = load<cells<uint32_t, Layout::length>, in_shared>(row + 4 * run.start);
#pragma unroll
    for (int i = 0; i < Layout::length; ++i) tile.words[index * Layout::length + i] = words.at[i].value;
  }
  return tile;
}

// `transposed` holds PTX's registers where a word's halves lie in two rows, so that lanes must exchange them anyway.
template <flags F, int... Matrices, class Tile>
HIPIFY_INTRINSIC void load_tile(Tile& tile, address at, const regs<uint32_t, count<F>>& transposed, matrix::company other_warp) {
  using Layout = std::conditional_t<is<Tile, narrow::a_tile>, narrow::a_layout, narrow::b_layout>;
  const auto share_of = [&](unsigned lane) __attribute__((always_inline)) {
    if constexpr (F & trans) return tile_of<Layout>(lane, transposed.at[Matrices]...);
    else return read_tile<Layout, F, Matrices...>(at, lane);
  };
  if constexpr (is<Tile, narrow::a_tile>) {
    tile = share_of(hipify::detail::wavefront_lane());
  } else {
    tile = {share_of(hipify::detail::wavefront_lane()), {}, narrow::exchanges_b && other_warp == matrix::company::present};
    if (tile.is_ready) tile.for_unit = share_of(narrow::lane_for_unit());
  }
}
#endif

}  // namespace detail

// An operand that only `ldmatrix` writes and only `mma` reads. Its tiles are all that is ever stored of it.
template <class Array, content What, size_t Group = detail::registers_in<What>> struct __attribute__((unused)) held {
  typename detail::tiles_like<std::remove_reference_t<Array>, What, Group, sizeof(Array) / 4 / detail::registers_in<What>>::type tiles{};
  HIPIFY_INTRINSIC auto& operator[](size_t index) { return tiles[index]; }
};

// An operand A that other code wrote, for a loop in which only `mma` reads it.
template <class Array> struct held_copy : held<Array, content::a> {
  HIPIFY_INTRINSIC explicit held_copy([[maybe_unused]] const Array& array) {
#if HIPIFY_HOLDS_TILES
    if constexpr (detail::is_held<decltype(this->tiles)>)
      detail::for_tiles<content::a>(this->tiles, array, [](auto& tile, const auto* first) {
        tile = detail::tile_of<detail::narrow::a_layout>(hipify::detail::wavefront_lane(), first[0], first[1], first[2], first[3]);
      });
#endif
  }
};

// Sums, for a loop in which only `mma` adds to them. The tiles start at zero, and are added to the array at the end.
template <class Array, content What> struct held_sums : held<Array, What> {
  Array& array;
  HIPIFY_INTRINSIC explicit held_sums(Array& sums) : array(sums) {}
  HIPIFY_INTRINSIC ~held_sums() {
#if HIPIFY_HOLDS_TILES
    using namespace detail;
    if constexpr (is_held<decltype(this->tiles)>)
      for_tiles<What>(this->tiles, array, [](auto tile, auto* first) {
        using C = std::conditional_t<What == content::half_sums, f16, typename decltype(tile)::sum>;
        cell<word<C>> before[registers_in<What>];
#pragma unroll
        for (size_t i = 0; i < registers_in<What>; ++i) before[i] = first[i];
        const auto after = plus_tile<C>(before, tile.sums);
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
HIPIFY_INTRINSIC auto multiply_tiles(Sums&& sums, A&& a, B&& b, const detail::matrix::wavefront_check& check = {}) {
  return given<product_tiles<std::decay_t<Sums>, std::decay_t<A>, std::decay_t<B>>>{{&sums, &a, &b, check.other_warp}};
}

// The tiles of one `ldmatrix`: an A, a B or two of those. `Matrices` lists the matrix of each block of theirs.
template <class Tile, int... Matrices> struct loaded_tiles {
  Tile *first, *second;
  detail::matrix::company other_warp;
};

template <int... Matrices, class Tile>
HIPIFY_INTRINSIC auto load_tiles(Tile& first, Tile& second, const detail::matrix::wavefront_check& check = {}) {
  return given<loaded_tiles<Tile, Matrices...>>{{&first, &second, check.other_warp}};
}
template <int... Matrices, class Tile> HIPIFY_INTRINSIC auto load_tiles(Tile& only, const detail::matrix::wavefront_check& check = {}) {
  return load_tiles<Matrices...>(only, only, check);
}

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
  if constexpr (is_held<Sums> || is_held<TileA> || is_held<TileB>) {
    constexpr format of_a = format_of<A, F>, of_b = format_of<B, F>;
    [[maybe_unused]] const unsigned lane = hipify::detail::wavefront_lane();
    narrow::a_tile left;
    narrow::b_operand right{};
    if constexpr (is_held<TileA>) left = *tiles.a;
    else left = tile_of<narrow::a_layout>(lane, a[0], a[1], a[2], a[3]);
    if constexpr (is_held<TileB>) right = *tiles.b;
    else right.own = tile_of<narrow::b_layout>(lane, b[0], b[1]);
    if constexpr (is_held<Sums>) {
      static_assert(is<typename Sums::sum, matrix::sum_of<of_a>>, "these sums are integers, and their array holds floats");
      auto& sums = tiles.sums->sums;
      if constexpr (Sums::is_added_apart) sums += narrow::add_product<of_a, of_b>(left, right, {}, tiles.other_warp);
      else sums = narrow::add_product<of_a, of_b>(left, right, sums, tiles.other_warp);
      return num::bit_cast<cells<word<C>, NC>>(c);
    } else {
      return plus_tile<C>(c, narrow::add_product<of_a, of_b>(left, right, {}, tiles.other_warp));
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
    regs<uint32_t, count<F>> transposed{};
    if constexpr (F & trans) transposed = ldmatrix<F>(at);
    else hipify_syncwarp();
    if constexpr (is_a) load_tile<F, M0, M1, Rest...>(*tiles.first, at, transposed, tiles.other_warp);
    else load_tile<F, M0, M1>(*tiles.first, at, transposed, tiles.other_warp);
    if constexpr (has_second) load_tile<F, Rest...>(*tiles.second, at, transposed, tiles.other_warp);
    if constexpr (!(F & trans)) hipify_syncwarp();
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
