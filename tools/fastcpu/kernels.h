// What our kernels share.
#pragma once

#include <stdbool.h>
#include <stdint.h>
#include <string.h>
#include <wasm_simd128.h>

#include "ggml-cpu/ggml-cpu-impl.h"

// For functions whose constant arguments choose among variants, so that each variant is compiled by itself.
#define SPECIALISED static inline __attribute__((always_inline))
#define UNROLL _Pragma("clang loop unroll(full)")
#define NO_UNROLL _Pragma("clang loop unroll(disable)")

static inline int64_t least(int64_t a, int64_t b) { return a < b ? a : b; }
static inline int64_t parts(int64_t whole, int64_t part) { return (whole + part - 1) / part; }

// The nth 32-bit lane in all lanes.
SPECIALISED v128_t repeat_word(v128_t v, int n) {
    return n == 0 ? wasm_i32x4_shuffle(v, v, 0, 0, 0, 0) : n == 1 ? wasm_i32x4_shuffle(v, v, 1, 1, 1, 1)
         : n == 2 ? wasm_i32x4_shuffle(v, v, 2, 2, 2, 2) : wasm_i32x4_shuffle(v, v, 3, 3, 3, 3);
}

// Widens finite 16-bit floats, given sign-extended to 32 bits. The factor mends the exponent's bias, also for subnormal numbers.
static inline v128_t widen_halves(v128_t halves) {
    return wasm_f32x4_mul(wasm_v128_and(wasm_i32x4_shl(halves, 13), wasm_u32x4_const_splat(0x8fffe000)), wasm_f32x4_const_splat(0x1p112f));
}

static inline float widen_half(uint16_t half) { return wasm_f32x4_extract_lane(widen_halves(wasm_i32x4_splat((int16_t)half)), 0); }

// Every thread calls this, and then takes the job of its own number and those that next_job gives.
static inline void start_jobs(const struct ggml_compute_params *params) {
    if (params->ith == 0) ggml_threadpool_chunk_set(params->threadpool, params->nth);
    ggml_barrier(params->threadpool);
}

static inline int next_job(const struct ggml_compute_params *params) { return ggml_threadpool_chunk_add(params->threadpool, 1); }
