// The processors and the memory that are nearest to a device. AMD SMI names its NUMA node, and Linux knows the rest.
#ifndef HIPIFY_NVML_AFFINITY_H
#define HIPIFY_NVML_AFFINITY_H

#include <stdio.h>

#include "session.h"

typedef unsigned int hipify_nvmlAffinityScope_t;
#define HIPIFY_NVML_AFFINITY_SCOPE_NODE 0
#define HIPIFY_NVML_AFFINITY_SCOPE_SOCKET 1

// The most processors that Linux can be built for.
#define HIPIFY_NVML_SET_BITS 8192u
#define HIPIFY_NVML_WORD_BITS (8 * sizeof(unsigned long))

typedef struct {
  unsigned long words[HIPIFY_NVML_SET_BITS / HIPIFY_NVML_WORD_BITS];
} hipify_nvml_set;

// <sched.h> declares this only for a file that asks for GNU's extensions before its first include.
extern int hipify_nvml_bind_thread(int thread, size_t bytes, const hipify_nvml_set* set) __asm__("sched_setaffinity");

static inline void hipify_nvml_add(hipify_nvml_set* set, unsigned member) {
  set->words[member / HIPIFY_NVML_WORD_BITS] |= 1ul << member % HIPIFY_NVML_WORD_BITS;
}

static inline int hipify_nvml_holds(const hipify_nvml_set* set, unsigned member) {
  return set->words[member / HIPIFY_NVML_WORD_BITS] >> member % HIPIFY_NVML_WORD_BITS & 1;
}

// Adds a list such as "0-15,32-47" from a file, whose name has `number` in it unless that is negative.
// Returns whether the list has a member.
static inline int hipify_nvml_add_list(hipify_nvml_set* set, const char* start, int number, const char* end) {
  char path[128];
  unsigned first, last;
  int has_member = 0;
  if (number < 0) snprintf(path, sizeof path, "/sys/devices/system/%s%s", start, end);
  if (number >= 0) snprintf(path, sizeof path, "/sys/devices/system/%s%d%s", start, number, end);
  FILE* file = fopen(path, "re");
  if (!file) return 0;
  for (int read; (read = fscanf(file, "%u-%u", &first, &last)) > 0; fgetc(file)) {
    if (read == 1) last = first;
    for (; first <= last && first < HIPIFY_NVML_SET_BITS; ++first) hipify_nvml_add(set, first);
    has_member = 1;
  }
  fclose(file);
  return has_member;
}

// The node is negative for a device that belongs to none. That one is near every processor.
static inline hipify_nvmlReturn_t hipify_nvml_near_processors(hipify_nvmlDevice_t device,
                                                              hipify_nvmlAffinityScope_t scope, int32_t* node,
                                                              hipify_nvml_set* set) {
  if (scope > HIPIFY_NVML_AFFINITY_SCOPE_SOCKET) return HIPIFY_NVML_ERROR_INVALID_ARGUMENT;
  HIPIFY_SMI_TRY(amdsmi_get_gpu_topo_numa_affinity(device->processor, node));
  memset(set, 0, sizeof *set);
  if (*node < 0 || !hipify_nvml_add_list(set, "node/node", *node, "/cpulist"))
    return hipify_nvml_add_list(set, "cpu", -1, "/online") ? HIPIFY_NVML_SUCCESS : HIPIFY_NVML_ERROR_NOT_SUPPORTED;
  for (unsigned cpu = 0; scope == HIPIFY_NVML_AFFINITY_SCOPE_SOCKET && cpu < HIPIFY_NVML_SET_BITS; ++cpu) {
    if (hipify_nvml_holds(set, cpu)) hipify_nvml_add_list(set, "cpu/cpu", (int)cpu, "/topology/core_siblings_list");
  }
  return HIPIFY_NVML_SUCCESS;
}

static inline hipify_nvmlReturn_t hipify_nvml_copy_set(const hipify_nvml_set* set, unsigned size,
                                                       unsigned long* words) {
  for (unsigned word = 0; word < size; ++word)
    words[word] = word < HIPIFY_NVML_SET_BITS / HIPIFY_NVML_WORD_BITS ? set->words[word] : 0;
  return size ? HIPIFY_NVML_SUCCESS : HIPIFY_NVML_ERROR_INVALID_ARGUMENT;
}

static inline hipify_nvmlReturn_t hipify_nvmlDeviceGetNumaNodeId(hipify_nvmlDevice_t device, unsigned* id) {
  int32_t node;
  HIPIFY_NVML_TRY(hipify_nvml_check(device, id));
  HIPIFY_SMI_TRY(amdsmi_get_gpu_topo_numa_affinity(device->processor, &node));
  if (node < 0) return HIPIFY_NVML_ERROR_NOT_SUPPORTED;
  *id = (unsigned)node;
  return HIPIFY_NVML_SUCCESS;
}

static inline hipify_nvmlReturn_t hipify_nvmlDeviceGetCpuAffinityWithinScope(hipify_nvmlDevice_t device, unsigned size,
                                                                             unsigned long* words,
                                                                             hipify_nvmlAffinityScope_t scope) {
  hipify_nvml_set processors;
  int32_t node;
  HIPIFY_NVML_TRY(hipify_nvml_check(device, words));
  HIPIFY_NVML_TRY(hipify_nvml_near_processors(device, scope, &node, &processors));
  return hipify_nvml_copy_set(&processors, size, words);
}

static inline hipify_nvmlReturn_t hipify_nvmlDeviceGetCpuAffinity(hipify_nvmlDevice_t device, unsigned size,
                                                                  unsigned long* words) {
  return hipify_nvmlDeviceGetCpuAffinityWithinScope(device, size, words, HIPIFY_NVML_AFFINITY_SCOPE_NODE);
}

// The device's own node, and each node that has one of the processors near it.
static inline hipify_nvmlReturn_t hipify_nvmlDeviceGetMemoryAffinity(hipify_nvmlDevice_t device, unsigned size,
                                                                     unsigned long* words,
                                                                     hipify_nvmlAffinityScope_t scope) {
  hipify_nvml_set processors, online = {{0}}, nodes = {{0}};
  int32_t own;
  HIPIFY_NVML_TRY(hipify_nvml_check(device, words));
  HIPIFY_NVML_TRY(hipify_nvml_near_processors(device, scope, &own, &processors));
  // A kernel without NUMA lists no node, and has only the first.
  if (!hipify_nvml_add_list(&online, "node", -1, "/online")) hipify_nvml_add(&nodes, 0);
  for (unsigned node = 0; node < HIPIFY_NVML_SET_BITS; ++node) {
    if (!hipify_nvml_holds(&online, node)) continue;
    hipify_nvml_set theirs = {{0}};
    int is_near = (int32_t)node == own;
    hipify_nvml_add_list(&theirs, "node/node", (int)node, "/cpulist");
    for (unsigned word = 0; word < HIPIFY_NVML_SET_BITS / HIPIFY_NVML_WORD_BITS; ++word)
      is_near |= (theirs.words[word] & processors.words[word]) != 0;
    if (is_near) hipify_nvml_add(&nodes, node);
  }
  return hipify_nvml_copy_set(&nodes, size, words);
}

static inline hipify_nvmlReturn_t hipify_nvml_bind(const hipify_nvml_set* processors) {
  return hipify_nvml_bind_thread(0, sizeof *processors, processors) ? HIPIFY_NVML_ERROR_UNKNOWN : HIPIFY_NVML_SUCCESS;
}

static inline hipify_nvmlReturn_t hipify_nvmlDeviceSetCpuAffinity(hipify_nvmlDevice_t device) {
  hipify_nvml_set processors;
  int32_t node;
  HIPIFY_NVML_TRY(hipify_nvml_check(device, device));
  HIPIFY_NVML_TRY(hipify_nvml_near_processors(device, HIPIFY_NVML_AFFINITY_SCOPE_NODE, &node, &processors));
  return hipify_nvml_bind(&processors);
}

static inline hipify_nvmlReturn_t hipify_nvmlDeviceClearCpuAffinity(hipify_nvmlDevice_t device) {
  hipify_nvml_set all;
  HIPIFY_NVML_TRY(hipify_nvml_check(device, device));
  memset(&all, 0xFF, sizeof all);
  return hipify_nvml_bind(&all);
}

#endif
