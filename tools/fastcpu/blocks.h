// Reads a block of 256 weights in Q4_K, Q5_K or Q6_K. A weight is step * scale * quant - min_step * min, and in Q6_K step * scale * (quant - 32).
#pragma once

#include "kernels.h"

#define GGML_COMMON_DECL_C
#include "ggml-common.h"

#define BLOCK QK_K

typedef struct {
    v128_t scales[2]; // 16 bits each: one for every 32 weights, in the first vector, or in Q6_K one for every 16, in both
    v128_t mins;      // 16 bits each, one for every 32 weights
    float step, min_step;
} factors;

SPECIALISED size_t block_bytes(enum ggml_type type) {
    return type == GGML_TYPE_Q4_K ? sizeof(block_q4_K) : type == GGML_TYPE_Q5_K ? sizeof(block_q5_K) : sizeof(block_q6_K);
}

// Moves bits to the right, or left, within each byte, and keeps those of the mask. A shift of 16-bit lanes is the one that processors have.
SPECIALISED v128_t bits(const uint8_t *from, int right, uint8_t mask) {
    const v128_t all = wasm_v128_load(from);
    return wasm_v128_and(right >= 0 ? wasm_u16x8_shr(all, right) : wasm_i16x8_shl(all, -right), wasm_u8x16_splat(mask));
}

// The quants of weights 16 * n to 16 * n + 15, one to a byte.
SPECIALISED v128_t quants_of(enum ggml_type type, const void *block, int n) {
    if (type == GGML_TYPE_Q6_K) {
        const block_q6_K *b = block;
        const int half = n / 8, quarter = n % 8 / 2;
        return wasm_v128_or(bits(b->ql + half * 64 + n % 4 * 16, quarter / 2 * 4, 0x0f), bits(b->qh + half * 32 + n % 2 * 16, quarter * 2 - 4, 0x30));
    }
    const int at = n / 4 * 32 + n % 2 * 16, shift = n / 2 % 2 * 4;
    if (type == GGML_TYPE_Q4_K) return bits(((const block_q4_K *)block)->qs + at, shift, 0x0f);
    const block_q5_K *b = block;
    return wasm_v128_or(bits(b->qs + at, shift, 0x0f), bits(b->qh + n % 2 * 16, n / 2 - 4, 0x10));
}

SPECIALISED factors factors_of(enum ggml_type type, const void *block) {
    if (type == GGML_TYPE_Q6_K) {
        const block_q6_K *b = block;
        return (factors){.scales = {wasm_i16x8_load8x8(b->scales), wasm_i16x8_load8x8(b->scales + 8)}, .step = widen_half(b->d)};
    }
    // Both other types start with the two steps and twelve bytes: four scales and four mins of six bits, whose spare
    // bits are the top of four more each, and the low nibbles of those.
    const v128_t head = wasm_v128_load(block);
    const v128_t first = wasm_v128_and(head, wasm_u8x16_const_splat(0x3f));
    const v128_t tops = wasm_v128_and(wasm_u16x8_shr(head, 2), wasm_u8x16_const_splat(0x30));
    const v128_t nibbles = wasm_v128_and(wasm_i32x4_shuffle(head, wasm_u16x8_shr(head, 4), 3, 3, 7, 7), wasm_u8x16_const_splat(0x0f));
    const v128_t all = wasm_i32x4_shuffle(first, wasm_v128_or(tops, nibbles), 1, 5, 2, 6);
    const v128_t steps = widen_halves(wasm_i32x4_extend_low_i16x8(head));
    return (factors){
        .scales = {wasm_u16x8_extend_low_u8x16(all)},
        .mins = wasm_u16x8_extend_high_u8x16(all),
        .step = wasm_f32x4_extract_lane(steps, 0),
        .min_step = wasm_f32x4_extract_lane(steps, 1),
    };
}
