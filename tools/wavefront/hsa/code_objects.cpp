// Code objects. The machine code gives the symbols; what runs is the bitcode that bin/amdclang++ left beside it.
#include <dlfcn.h>
#include <elf.h>
#include <spawn.h>
#include <sys/mman.h>
#include <sys/wait.h>

#include <filesystem>
#include <map>
#include <mutex>
#include <span>

#include "model.h"

namespace {

struct Executable;

struct Symbol {
  alignas(64) char descriptor[64];  // First, since its address is the kernel's handle.
  Executable* home;
  std::string name;
  size_t size;
  bool is_kernel;
};

std::string path_of(int file) { return "/proc/" + std::to_string(getpid()) + "/fd/" + std::to_string(file); }

// Each load has a library of its own, so each GPU has its own variables.
void* compile_for_host(const std::string& image) {
  Dl_info self;
  dladdr(reinterpret_cast<void*>(&compile_for_host), &self);
  const int input = memfd_create("code object", MFD_CLOEXEC), output = memfd_create("kernels", MFD_CLOEXEC);
  const std::string program = std::filesystem::canonical(self.dli_fname).parent_path() / "../bin/load-code-object";
  const std::string gpu = arch(), from = path_of(input), to = path_of(output);
  const char* command[] = {program.c_str(), gpu.c_str(), from.c_str(), to.c_str(), nullptr};
  pid_t child;
  int status = 1;
  if (write(input, image.data(), image.size()) == ssize_t(image.size()) &&
      !posix_spawn(&child, command[0], nullptr, nullptr, const_cast<char**>(command), environ))
    while (waitpid(child, &status, 0) < 0 && errno == EINTR) continue;
  close(input);
  if (status) not_modelled("something in this code object's bitcode");
  // The file stays open, since the loader knows a library by its path.
  void* library = dlopen(to.c_str(), RTLD_LAZY | RTLD_LOCAL);
  if (!library) not_modelled(dlerror());
  return library;
}

struct Executable {
  std::string image;
  bool has_bitcode = false;
  std::map<std::string, Symbol> symbols;
  std::once_flag compiled;
  void* library;

  void* find(const std::string& name) {
    if (!has_bitcode) not_modelled("machine code without its bitcode, for ", name.c_str());
    std::call_once(compiled, [&] { library = compile_for_host(image); });
    void* found = dlsym(library, name.c_str());
    if (!found) not_modelled("the symbol ", name.c_str());
    return found;
  }

  void read_symbols() {
    const char* file = image.data();
    const auto& header = *reinterpret_cast<const Elf64_Ehdr*>(file);
    const std::span sections(reinterpret_cast<const Elf64_Shdr*>(file + header.e_shoff), header.e_shnum);
    for (const Elf64_Shdr& section : sections) {
      has_bitcode |= !strcmp(file + sections[header.e_shstrndx].sh_offset + section.sh_name, ".llvmbc");
      if (section.sh_type != SHT_DYNSYM) continue;
      for (const Elf64_Sym& entry : std::span(reinterpret_cast<const Elf64_Sym*>(file + section.sh_offset), section.sh_size / sizeof(Elf64_Sym))) {
        const std::string name = file + sections[section.sh_link].sh_offset + entry.st_name;
        const bool is_kernel = name.ends_with(".kd");
        Symbol& symbol = symbols[name] = {{}, this, name.substr(0, name.size() - 3 * is_kernel), entry.st_size, is_kernel};
        if (!is_kernel) continue;
        const Elf64_Shdr& home = sections[entry.st_shndx];
        memcpy(symbol.descriptor, file + home.sh_offset + entry.st_value - home.sh_addr, sizeof symbol.descriptor);
      }
    }
  }
};

Executable& executable_of(hsa_executable_t handle) { return *reinterpret_cast<Executable*>(handle.handle); }

}  // namespace

bool dispatch(const hsa_kernel_dispatch_packet_t& packet, bool cooperative) {
  const Symbol& symbol = *reinterpret_cast<Symbol*>(packet.kernel_object);
  if (run_runtime_kernel(symbol.name, packet.kernarg_address)) return true;
  Launch launch{static_cast<Kernel*>(symbol.home->find("kernel." + symbol.name)),
                packet.kernarg_address,
                &packet,
                {packet.grid_size_x, packet.grid_size_y, packet.grid_size_z},
                {packet.workgroup_size_x, packet.workgroup_size_y, packet.workgroup_size_z},
                cooperative};
  return reinterpret_cast<decltype(&wavefront_run)>(symbol.home->find("wavefront_run"))(launch);
}

hsa_status_t hsa_code_object_reader_create_from_memory(const void* bytes, size_t size, hsa_code_object_reader_t* reader) {
  return put(reader, new std::string(static_cast<const char*>(bytes), size));
}

hsa_status_t hsa_code_object_reader_destroy(hsa_code_object_reader_t reader) {
  return delete reinterpret_cast<std::string*>(reader.handle), OK;
}

hsa_status_t hsa_executable_create_alt(hsa_profile_t, hsa_default_float_rounding_mode_t, const char*, hsa_executable_t* made) {
  return put(made, new Executable);
}

hsa_status_t hsa_executable_load_agent_code_object(hsa_executable_t handle, hsa_agent_t, hsa_code_object_reader_t reader,
                                                   const char*, hsa_loaded_code_object_t*) {
  Executable& executable = executable_of(handle);
  executable.image = *reinterpret_cast<std::string*>(reader.handle);
  if (!executable.image.starts_with(ELFMAG)) return HSA_STATUS_ERROR_INVALID_CODE_OBJECT;
  return executable.read_symbols(), OK;
}

hsa_status_t hsa_executable_get_symbol_by_name(hsa_executable_t handle, const char* name, const hsa_agent_t*,
                                               hsa_executable_symbol_t* symbol) {
  auto& symbols = executable_of(handle).symbols;
  return symbols.contains(name) ? put(symbol, &symbols[name]) : HSA_STATUS_ERROR_INVALID_SYMBOL_NAME;
}

hsa_status_t hsa_executable_symbol_get_info(hsa_executable_symbol_t handle, hsa_executable_symbol_info_t what, void* value) {
  const Symbol& symbol = *reinterpret_cast<Symbol*>(handle.handle);
  switch (what) {
    case HSA_EXECUTABLE_SYMBOL_INFO_TYPE: return put(value, symbol.is_kernel ? HSA_SYMBOL_KIND_KERNEL : HSA_SYMBOL_KIND_VARIABLE);
    case HSA_EXECUTABLE_SYMBOL_INFO_KERNEL_OBJECT: return put(value, &symbol);
    case HSA_EXECUTABLE_SYMBOL_INFO_VARIABLE_SIZE: return put(value, uint32_t(symbol.size));
    case HSA_EXECUTABLE_SYMBOL_INFO_VARIABLE_ADDRESS: return put(value, symbol.home->find("device." + symbol.name));
    default: return put(value, false);
  }
}
