// attention.cu by hand. The products are transposed, so that the scores come out as the next product's operand.
#include "amd.h"

constexpr int TILES = WAVE / 32;

template <class Op> __device__ __forceinline__ float over_column(float value, Op op) {
  value = op(value, from_other_row(value));
  return WAVE == 64 ? op(value, __shfl_xor(value, 32)) : value;
}

// The weights of 32 keys as an operand. The halves of a gfx11 wavefront hold the even and the odd keys.
__device__ __forceinline__ Operand as_operand(Vector<_Float16, 2 * SUMS> own) {
  Vector<_Float16, 32 / PARTS> all;
#if defined(__GFX11__)
  Vector<int, 8> words = __builtin_bit_cast(Vector<int, 8>, own), both[2];
  const bool odd = threadIdx.x & 16;
#pragma unroll
  for (int i = 0; i < 16; ++i)
    both[i / 8][i % 8] = __builtin_amdgcn_perm(from_other_row(words[i / 2]), words[i / 2], (odd ? 0x01000504 : 0x05040100) + i % 2 * 0x02020202);
  all = __builtin_bit_cast(decltype(all), both);
#else
  all = own;
#endif
  return __builtin_bit_cast(Operand, all);
}

__device__ __forceinline__ void run(const void* in, void* out, int steps) {
  __shared__ __align__(16) _Float16 keys[32][72], values[64][40];
  const int t = threadIdx.x, first_query = blockIdx.x * 64 + t / WAVE * 16 * TILES;
  Operand q[TILES][2];
#pragma unroll
  for (int i = 0; i < 2 * TILES; ++i) q[i / 2][i % 2] = operand_at((const char*)in + (first_query + i / 2 * 16) * 128 + i % 2 * 64, 128);
  const Bytes16* tiles = (const Bytes16*)in + gridDim.x * 512 + t;
  Vector<float, SUMS> sums[TILES][4] = {};
  Vector<float, TILES> largest = -1e30f, total = 0;
  // Keys are stored in the order that leaves each lane the weights that its part of the values needs.
  const auto place_of = [](int key) { return PARTS == 1 ? key : key / SUMS % 2 * 16 + key / (2 * SUMS) * SUMS + key % SUMS; };
#pragma unroll 1
  for (int step = 0; step < steps; ++step, tiles += 512) {
    __syncthreads();
#pragma unroll
    for (int i = 0; i < 2; ++i) {
      *(Bytes16*)&keys[place_of(16 * i + t / 8)][t % 8 * 8] = tiles[128 * i];
      *(Bytes16*)&values[32 * i + t / 4][t % 4 * 8] = tiles[256 + 128 * i];
    }
    __syncthreads();
    Vector<float, SUMS> scores[TILES][2] = {};
#pragma unroll
    for (int i = 0; i < 4; ++i) {
      const Operand k = operand_at(&keys[i / 2 * 16][i % 2 * 32], sizeof keys[0]);
#pragma unroll
      for (int h = 0; h < TILES; ++h) multiply(scores[h][i / 2], k, q[h][i % 2]);
    }
    Operand p[TILES];
#pragma unroll
    for (int h = 0; h < TILES; ++h) {
      float most = largest[h];
#pragma unroll
      for (int i = 0; i < 2 * SUMS; ++i) most = fmaxf(most, scores[h][i / SUMS][i % SUMS]);
      most = over_column(most, [](float a, float b) { return fmaxf(a, b); });
      const float scale = __expf(largest[h] - most);
      largest[h] = most, total[h] *= scale;
#pragma unroll
      for (int n = 0; n < 4; ++n) sums[h][n] *= scale;
      Vector<_Float16, 2 * SUMS> weights;
#pragma unroll
      for (int i = 0; i < 2 * SUMS; ++i) {
        const float weight = __expf(scores[h][i / SUMS][i % SUMS] - most);
        total[h] += weight, weights[i] = weight;
      }
      p[h] = as_operand(weights);
    }
#pragma unroll
    for (int n = 0; n < 4; ++n) {
      const Operand v = operand_at(values[16 * n], sizeof values[0]);
#pragma unroll
      for (int h = 0; h < TILES; ++h) multiply(sums[h][n], v, p[h]);
    }
  }
#pragma unroll
  for (int h = 0; h < TILES; ++h) {
    const float all = over_column(total[h], [](float a, float b) { return a + b; });
#pragma unroll
    for (int i = 0; i < 4 * SUMS; ++i)
      ((float*)out)[(first_query + 16 * h + t % 16) * 64 + i / SUMS * 16 + row_of(i % SUMS)] = sums[h][i / SUMS][i % SUMS] / all;
  }
}

constexpr unsigned RANDOM_BITS = 0x87008700, FIXED_BITS = 0x38003800;
#include "entry.h"
