# wllama's own build, without WebGPU and with our kernels linked in. See ./build.
cmake_minimum_required(VERSION 3.20)
project(fastcpu C CXX)

set(GGML_CPU_REPACK OFF CACHE BOOL "") # It has only scalar code for wasm, and would take the weights from our kernels.
set(GGML_OPENMP OFF CACHE BOOL "")
set(GGML_CCACHE OFF CACHE BOOL "")
set(LLAMA_BUILD_HTML OFF CACHE BOOL "")
set(LLAMA_ALL_WARNINGS OFF CACHE BOOL "")
add_subdirectory(${WLLAMA_SOURCE} wllama)

add_library(kernels OBJECT matmul.c attention.c)
target_include_directories(kernels SYSTEM PRIVATE ${WLLAMA_SOURCE}/llama.cpp/ggml/include ${WLLAMA_SOURCE}/llama.cpp/ggml/src)
# Strength reduction hides the offsets that a wasm load could take for nothing.
target_compile_options(kernels PRIVATE -O3 "SHELL:-mllvm -disable-lsr" -Wall -msimd128 -mrelaxed-simd -pthread -sMEMORY64=1)

# The linker sends ggml's calls of these functions to ours, which hand back whatever they do not cover.
set(hooks -Wl,--wrap,ggml_compute_forward_mul_mat_tiled -Wl,--wrap,ggml_tiled_wdata_size -Wl,--wrap,ggml_compute_forward_flash_attn_ext)
target_link_libraries(wllama PRIVATE kernels)
target_sources(wllama PRIVATE absent.cpp ${WLLAMA_SOURCE}/llama.cpp/tools/server/server-slot-sched.cpp)

# Only the speed of ggml and of sampling counts. The rest is compiled in a fraction of the time, with less optimisation and shared headers.
foreach(target ggml ggml-base ggml-cpu llama mtmd wllama)
    get_target_property(options ${target} COMPILE_OPTIONS)
    list(REMOVE_ITEM options -gsource-map)
    set_target_properties(${target} PROPERTIES COMPILE_OPTIONS "${options}")
endforeach()
foreach(target llama mtmd wllama)
    target_compile_options(${target} PRIVATE -O1)
    target_precompile_headers(${target} PRIVATE <algorithm> <functional> <map> <memory> <set> <sstream> <string> <unordered_map> <vector>)
endforeach()
set(llama_source ${WLLAMA_SOURCE}/llama.cpp/src)
set_source_files_properties(${llama_source}/llama-grammar.cpp ${llama_source}/llama-sampler.cpp ${llama_source}/llama-vocab.cpp ${llama_source}/llama-kv-cache.cpp
    TARGET_DIRECTORY llama PROPERTIES COMPILE_OPTIONS -O3)
get_target_property(options wllama LINK_OPTIONS)
list(REMOVE_ITEM options -gsource-map --emit-symbol-map)
set_target_properties(wllama PROPERTIES LINK_OPTIONS "${options};${hooks};-O1")

add_executable(check check.c)
target_compile_options(check PRIVATE -O2 -Wall -pthread -sMEMORY64=1)
target_link_libraries(check PRIVATE kernels ggml)
target_link_options(check PRIVATE ${hooks} -O1 -pthread -sMEMORY64=1 -fwasm-exceptions -sINITIAL_MEMORY=256MB -sSTACK_SIZE=5MB -sPTHREAD_POOL_SIZE=2 -sEXIT_RUNTIME -sALLOW_MEMORY_GROWTH)
