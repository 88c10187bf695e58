// Made by `hipify-rs toolkit`, and read before a .cu file that defines no kernel. nvcc gives even such an object a
// code object for each GPU, and clang leaves them out unless the file has something on the device.
static __attribute__((device, used)) char hipify_in_every_code_object;
