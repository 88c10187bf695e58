// The entry point of every kernel here. A file defines `run`, for blocks of 128 threads and `steps` rounds of its hot
// loop, and includes this last. With CHECK, one block runs on made-up input in the wavefront model.
#ifndef CHECK
extern "C" __global__ void __launch_bounds__(128) kernel(const void* __restrict__ in, void* __restrict__ out, int steps) {
  run(in, out, steps);
}
#else
__device__ __attribute__((aligned(32))) unsigned input[1 << 15];

extern "C" __global__ void probe(int* out) {
  for (unsigned i = threadIdx.x; i < 1 << 15; i += 128) {
    const unsigned x = (i + 0x9e3779b9u) * 0x85ebca6bu, y = (x ^ x >> 15) * 0xc2b2ae35u;
    input[i] = ((y ^ y >> 13) & RANDOM_BITS) | FIXED_BITS;
  }
  __syncthreads();
  run(input, out, 3);
}
#endif
