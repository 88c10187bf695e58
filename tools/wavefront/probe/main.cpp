// Runs one block of the kernel 'probe', and prints what it stores.
#include "../launch.h"

extern const Kernel probe asm("kernel.probe");

constexpr int VALUES = 1 << 18, THREADS = 128;
static int out[VALUES];

int main() {
  const struct {
    int* out;
    uint32_t blocks[3];
    uint16_t threads[3];
    char other_hidden_arguments[238];
  } arguments{out, {1, 1, 1}, {THREADS, 1, 1}, {}};
  Launch launch{&probe, &arguments, nullptr, {THREADS, 1, 1}, {THREADS, 1, 1}, false};
  if (!wavefront_run(launch)) return fprintf(stderr, "error: the kernel trapped\n"), 1;

  int used = VALUES;
  while (used && !out[used - 1]) --used;
  for (int i = 0; i < used; ++i) printf("%d%c", out[i], i % 32 == 31 || i == used - 1 ? '\n' : ' ');
}
