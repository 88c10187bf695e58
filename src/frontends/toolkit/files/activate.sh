
export HIPIFY_TOOLKIT
export CUDA_PATH="$HIPIFY_TOOLKIT" CUDA_HOME="$HIPIFY_TOOLKIT" CUDA_ROOT="$HIPIFY_TOOLKIT" CUDA_DIR="$HIPIFY_TOOLKIT"
export CUDAPATH="$HIPIFY_TOOLKIT" CUDADIR="$HIPIFY_TOOLKIT" CUDA_INSTALL_PATH="$HIPIFY_TOOLKIT"
export CUDA_TOOLKIT_ROOT_DIR="$HIPIFY_TOOLKIT" CUDNN_PATH="$HIPIFY_TOOLKIT" NCCL_HOME="$HIPIFY_TOOLKIT"
export CUDACXX="$HIPIFY_TOOLKIT/bin/nvcc"

# These would lead a build to NVIDIA's files. They stay unset otherwise, since CMake warns of some.
[ -z "${CUDAToolkit_ROOT-}" ] || export CUDAToolkit_ROOT="$HIPIFY_TOOLKIT"
[ -z "${CUDNN_ROOT-}" ] || export CUDNN_ROOT="$HIPIFY_TOOLKIT"
[ -z "${NCCL_ROOT-}" ] || export NCCL_ROOT="$HIPIFY_TOOLKIT"
[ -z "${NVCC-}" ] || export NVCC="$CUDACXX"

# A compiler that is named by its path goes behind `wrap` too, if it is the one that PATH has under that name.
_hipify_wrapped() {
  if [ -x "$HIPIFY_TOOLKIT/bin/${1##*/}" ] && [ "$1" -ef "$(command -v "${1##*/}")" ]; then
    printf %s "${1##*/}"
  else
    printf %s "$1"
  fi
}
[ -z "${CC-}" ] || CC=$(_hipify_wrapped "$CC")
[ -z "${CXX-}" ] || CXX=$(_hipify_wrapped "$CXX")

# Prints a list with a folder in front.
_hipify_first() {
  case $2: in
    "$1":*) printf %s "$2" ;;
    *) printf %s "$1${2:+:$2}" ;;
  esac
}
PATH=$(_hipify_first "$HIPIFY_TOOLKIT/bin" "${PATH-}")
LD_LIBRARY_PATH=$(_hipify_first "$HIPIFY_TOOLKIT/lib64" "${LD_LIBRARY_PATH-}")
PKG_CONFIG_PATH=$(_hipify_first "$HIPIFY_TOOLKIT/lib64/pkgconfig" "${PKG_CONFIG_PATH-}")
CMAKE_PREFIX_PATH=$(_hipify_first "$HIPIFY_TOOLKIT" "${CMAKE_PREFIX_PATH-}")
COMPILER_PATH=$(_hipify_first "$HIPIFY_TOOLKIT/gcc-stages" "${COMPILER_PATH-}")
export PATH COMPILER_PATH LD_LIBRARY_PATH PKG_CONFIG_PATH CMAKE_PREFIX_PATH
unset -f _hipify_wrapped _hipify_first
hash -r 2>/dev/null || :
