// The names of tiles.h that a host compiler needs too, when it reads a header's device functions.
#ifndef HIPIFY_PTX_NO_TILES_H
#define HIPIFY_PTX_NO_TILES_H

#if defined(__cplusplus)
namespace hipify_ptx {

struct no_tile {};

// What an array holds. `float_bits` are sums of floats in integers, and `half_sums` have two halves in each integer.
enum class content { a, b, sums, float_bits, half_sums };

// A wrapper's last parameter. No argument of the project's own fits it.
template <class Tiles> struct given : Tiles {};

#if !defined(__HIP__)
template <class Array, content What, int Group = 0> struct held {
  template <class... Original> explicit held(const Original&...) {}
  template <class Index> const held& operator[](Index) const { return *this; }
};
template <class Array> using held_copy = held<Array, content::a>;
template <class Array, content What> using held_sums = held<Array, What>;
template <class... Tiles> given<no_tile> multiply_tiles(const Tiles&...) { return {}; }
template <int... Matrices, class... Tiles> given<no_tile> load_tiles(const Tiles&...) { return {}; }

struct no_check {
  template <class T> T operator()(T value) const { return value; }
};
#define HIPIFY_BEGIN_PRODUCTS { ::hipify_ptx::no_check hipify_check;
#define HIPIFY_END_PRODUCTS }
#endif

}  // namespace hipify_ptx
#endif

#endif
