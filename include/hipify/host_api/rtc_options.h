// Gives hipRTC the options of NVRTC in clang's words. It compiles for the current device.
#ifndef HIPIFY_HOST_API_RTC_OPTIONS_H
#define HIPIFY_HOST_API_RTC_OPTIONS_H

#include "common.h"

#include <hip/hiprtc.h>
#include <stdlib.h>

// Writes an option's counterpart into `room`, which holds 32 bytes more than the option. Gives null if it needs none.
static inline const char* hipify_rtc_option(const char* option, char* room) {
  // A name that ends in '=' has a value, which follows the counterpart. Those without one only tune NVIDIA's code.
  static const char* const known[][2] = {
      {"gpu-architecture=", NULL}, {"arch=", NULL}, {"maxrregcount=", NULL}, {"use_fast_math", NULL}, {"ftz=", NULL},
      {"prec-div=", NULL}, {"prec-sqrt=", NULL}, {"extra-device-vectorization", NULL}, {"restrict", NULL}, {"dopt=", NULL},
      {"generate-line-info", NULL}, {"lineinfo", NULL}, {"device-debug", NULL}, {"G", NULL}, {"ptxas-options=", NULL},
      {"diag-suppress=", NULL}, {"device-int128", NULL}, {"fmad=true", NULL}, {"fmad=false", "-ffp-contract=off"},
      {"include-path=", "-I"}, {"define-macro=", "-D"}, {"undefine-macro=", "-U"}, {"pre-include=", "-include"},
      {"disable-warnings", "-w"}, {"relocatable-device-code=true", "-fgpu-rdc"}, {"rdc=true", "-fgpu-rdc"},
      {"device-c", "-fgpu-rdc"}, {"dc", "-fgpu-rdc"}};
  const char* const name = option + strspn(option, "-");
  for (size_t i = 0; name != option && i < sizeof known / sizeof *known; ++i) {
    const size_t length = strlen(known[i][0]);
    if (strncmp(name, known[i][0], length) || (name[length] && known[i][0][length - 1] != '=')) continue;
    if (!strncmp(name + length, "gfx", 3)) break;
    return known[i][1] ? strcat(strcpy(room, known[i][1]), name + length) : NULL;
  }
  return option;
}

static inline hiprtcResult hipify_rtc_compile(hiprtcProgram program, int count, const char* const* options) {
  if (count < 0 || (count && !options)) return HIPRTC_ERROR_INVALID_INPUT;
  size_t bytes = 2 * sizeof *options;
  for (int i = 0; i < count; ++i) bytes += sizeof *options + strlen(options[i]) + 32;
  const char** const given = (const char**)malloc(bytes);
  if (!given) return HIPRTC_ERROR_OUT_OF_MEMORY;
  char* room = (char*)(given + count + 2);
  int kept = 0;
  for (int i = 0; i < count; room += strlen(options[i++]) + 32) {
    if ((given[kept] = hipify_rtc_option(options[i], room))) ++kept;
  }
  // NVRTC has both of these by itself.
  given[kept++] = "-I.", given[kept++] = "-DNULL=__null";
  const hiprtcResult result = hiprtcCompileProgram(program, kept, given);
  free(given);
  return result;
}
#define hiprtcCompileProgram hipify_rtc_compile

#endif
