// Multiplies Q4_K, Q5_K and Q6_K weights by tokens' activations. Those are rounded to 8 bits exactly as in ggml's Q8_K, and the sums within
// a block are whole numbers, so a result differs from ggml's only by the order in which floats are added.
//
// All is built on relaxed SIMD's dot product of bytes, which is exact while one side has 7 bits. Its 16-bit sums are added up as long as they
// cannot overflow: 32 weights of 4 bits, or 16 of 5 bits, or 16 of 6 bits once they are centred.
#include "blocks.h"

#define dot_bytes wasm_i16x8_relaxed_dot_i8x16_i7x16

enum {
    TILE_ROWS = 4,   // a tile's sums fill the registers of x86
    TILE_TOKENS = 8,
    PANEL_ROWS = 16, // a panel's weights are unpacked once for all its tokens
    PANEL_TOKENS = 64,
    FEW_TOKENS = 3,  // up to this many are quicker one by one
    JOB_ROWS = 32,
};

// One token's activations for one block.
typedef struct {
    v128_t quants[BLOCK / 16];
    int16_t sums16[BLOCK / 16], sums32[BLOCK / 32];
    float step;
} token_block;

// Those of eight tokens. Each vector has a 32-bit lane for each of four tokens, so no sum ever has to cross lanes.
typedef struct {
    v128_t quants[BLOCK / 4][2];
    v128_t sums[BLOCK / 16][2]; // the first four hold sums32 in pairs; for Q6_K, each holds what centres the sums of 16 weights
    v128_t steps[2];
} tile_block;

// A block of four rows' weights, with a 32-bit lane for each row. Every load from 64-bit memory costs a check of
// its bounds, so it is quicker to load the four together and repeat each in all lanes than to load them apart.
typedef struct {
    v128_t quants[BLOCK / 4];
    v128_t scales[BLOCK / 16]; // each twice
    v128_t mins[BLOCK / 64];   // in pairs
    v128_t steps, min_steps;
} unpacked_rows;

typedef struct {
    const char *weights;
    size_t row_bytes;
    int64_t rows, blocks, tokens;
    float *out; // a row for each token
    void *activations;
} product;

static inline int32_t sum_of_lanes(v128_t v) {
    v = wasm_i32x4_add(v, wasm_i32x4_shuffle(v, v, 2, 3, 0, 1));
    return wasm_i32x4_extract_lane(v, 0) + wasm_i32x4_extract_lane(v, 1);
}

static void quantise(const float *from, token_block *to) {
    v128_t top = wasm_f32x4_const_splat(0);
    for (int i = 0; i < BLOCK; i += 4) top = wasm_f32x4_pmax(top, wasm_f32x4_abs(wasm_v128_load(from + i)));
    top = wasm_f32x4_pmax(top, wasm_i32x4_shuffle(top, top, 2, 3, 0, 1));
    const float largest = wasm_f32x4_extract_lane(wasm_f32x4_pmax(top, wasm_i32x4_shuffle(top, top, 1, 0, 3, 2)), 0);
    const float factor = largest > 0x1p-120f ? 127 / largest : 0;
    to->step = factor ? 1 / factor : 0;
    for (int n = 0; n < BLOCK / 16; n++) {
        v128_t whole[4];
        UNROLL for (int i = 0; i < 4; i++) {
            whole[i] = wasm_i32x4_trunc_sat_f32x4(wasm_f32x4_nearest(wasm_f32x4_mul(wasm_v128_load(from + n * 16 + i * 4), wasm_f32x4_splat(factor))));
        }
        to->quants[n] = wasm_i8x16_narrow_i16x8(wasm_i16x8_narrow_i32x4(whole[0], whole[1]), wasm_i16x8_narrow_i32x4(whole[2], whole[3]));
        to->sums16[n] = sum_of_lanes(wasm_i32x4_add(wasm_i32x4_add(whole[0], whole[1]), wasm_i32x4_add(whole[2], whole[3])));
    }
    for (int n = 0; n < BLOCK / 32; n++) to->sums32[n] = to->sums16[2 * n] + to->sums16[2 * n + 1];
}

// Tokens that the tile lacks count as zeros.
static void quantise_tile(enum ggml_type type, const float *from, int64_t token_floats, int tokens, tile_block *to) {
    if (tokens < TILE_TOKENS) memset(to, 0, sizeof *to);
    for (int t = 0; t < tokens; t++) {
        token_block one;
        quantise(from + t * token_floats, &one);
        for (int i = 0; i < BLOCK / 4; i++) memcpy((char *)to->quants[i] + t * 4, (char *)one.quants + i * 4, 4);
        for (int i = 0; i < BLOCK / 64; i++) memcpy((char *)to->sums[i] + t * 4, one.sums32 + i * 2, 4);
        memcpy((char *)to->steps + t * 4, &one.step, 4);
    }
    if (type != GGML_TYPE_Q6_K) return;
    for (int n = 0; n < BLOCK / 16; n++) {
        for (int v = 0; v < 2; v++) {
            v128_t sum = wasm_i16x8_const_splat(0);
            for (int i = 0; i < 4; i++) sum = wasm_i16x8_sub(sum, dot_bytes(to->quants[n * 4 + i][v], wasm_i8x16_const_splat(32)));
            to->sums[n][v] = sum;
        }
    }
}

// The nth 16-bit lane in all lanes.
SPECIALISED v128_t repeat_lane(v128_t lanes, int n) { return wasm_i8x16_swizzle(lanes, wasm_i16x8_splat(0x0100 + 0x0202 * n)); }

// One row for one token, which is all that writing needs.
SPECIALISED float row_times_token(enum ggml_type type, const char *row, const token_block *token, int64_t blocks) {
    v128_t total = wasm_f32x4_const_splat(0);
    for (const token_block *end = token + blocks; token < end; token++, row += block_bytes(type)) {
        const factors f = factors_of(type, row);
        v128_t sum = wasm_i32x4_const_splat(0), block;
        if (type == GGML_TYPE_Q6_K) {
            UNROLL for (int n = 0; n < BLOCK / 16; n++) {
                sum = wasm_i32x4_add(sum, wasm_i32x4_dot_i16x8(dot_bytes(token->quants[n], quants_of(type, row, n)), repeat_lane(f.scales[n / 8], n % 8)));
            }
            const v128_t centre = wasm_i32x4_add(wasm_i32x4_dot_i16x8(f.scales[0], wasm_v128_load(token->sums16)),
                                                 wasm_i32x4_dot_i16x8(f.scales[1], wasm_v128_load(token->sums16 + 8)));
            block = wasm_f32x4_mul(wasm_f32x4_convert_i32x4(wasm_i32x4_sub(sum, wasm_i32x4_shl(centre, 5))), wasm_f32x4_splat(f.step));
        } else {
            UNROLL for (int n = 0; n < BLOCK / 16; n += 2) {
                const v128_t pairs = wasm_i16x8_add(dot_bytes(token->quants[n], quants_of(type, row, n)), dot_bytes(token->quants[n + 1], quants_of(type, row, n + 1)));
                sum = wasm_i32x4_add(sum, wasm_i32x4_dot_i16x8(pairs, repeat_lane(f.scales[0], n / 2)));
            }
            const v128_t mins = wasm_i32x4_dot_i16x8(f.mins, wasm_v128_load(token->sums32));
            block = wasm_f32x4_sub(wasm_f32x4_mul(wasm_f32x4_convert_i32x4(sum), wasm_f32x4_splat(f.step)),
                                   wasm_f32x4_mul(wasm_f32x4_convert_i32x4(mins), wasm_f32x4_splat(f.min_step)));
        }
        total = wasm_f32x4_add(total, wasm_f32x4_mul(block, wasm_v128_load32_splat(&token->step)));
    }
    total = wasm_f32x4_add(total, wasm_i32x4_shuffle(total, total, 2, 3, 0, 1));
    return wasm_f32x4_extract_lane(total, 0) + wasm_f32x4_extract_lane(total, 1);
}

SPECIALISED void transpose(const v128_t *from, v128_t *to) {
    const v128_t low01 = wasm_i32x4_shuffle(from[0], from[1], 0, 4, 1, 5), high01 = wasm_i32x4_shuffle(from[0], from[1], 2, 6, 3, 7);
    const v128_t low23 = wasm_i32x4_shuffle(from[2], from[3], 0, 4, 1, 5), high23 = wasm_i32x4_shuffle(from[2], from[3], 2, 6, 3, 7);
    to[0] = wasm_i64x2_shuffle(low01, low23, 0, 2);
    to[1] = wasm_i64x2_shuffle(low01, low23, 1, 3);
    to[2] = wasm_i64x2_shuffle(high01, high23, 0, 2);
    to[3] = wasm_i64x2_shuffle(high01, high23, 1, 3);
}

// Half of the 16-bit lanes, each twice.
SPECIALISED v128_t doubled(v128_t v, int half) {
    return half ? wasm_i16x8_shuffle(v, v, 4, 4, 5, 5, 6, 6, 7, 7) : wasm_i16x8_shuffle(v, v, 0, 0, 1, 1, 2, 2, 3, 3);
}

#define EACH_ROW UNROLL for (int r = 0; r < TILE_ROWS; r++)
#define EACH_OF_TILE EACH_ROW UNROLL for (int v = 0; v < 2; v++)

SPECIALISED void unpack(enum ggml_type type, const char *const *blocks, unpacked_rows *to) {
    v128_t by_row[TILE_ROWS];
    UNROLL for (int n = 0; n < BLOCK / 16; n++) {
        EACH_ROW by_row[r] = quants_of(type, blocks[r], n);
        transpose(by_row, to->quants + n * 4);
    }
    factors f[TILE_ROWS];
    EACH_ROW f[r] = factors_of(type, blocks[r]);
    UNROLL for (int n = 0; n < (type == GGML_TYPE_Q4_K ? 2 : 4); n++) {
        // Q5_K is summed 16 weights at a time, so each of its scales serves two runs.
        EACH_ROW by_row[r] = doubled(type == GGML_TYPE_Q5_K ? doubled(f[r].scales[0], n / 2) : f[r].scales[n / 2], n % 2);
        transpose(by_row, to->scales + n * 4);
    }
    EACH_ROW by_row[r] = f[r].mins;
    transpose(by_row, to->mins);
    to->steps = wasm_f32x4_make(f[0].step, f[1].step, f[2].step, f[3].step);
    to->min_steps = wasm_f32x4_make(f[0].min_step, f[1].min_step, f[2].min_step, f[3].min_step);
}

// Adds one block's share to the totals of four rows and eight tokens.
SPECIALISED void multiply_tile(enum ggml_type type, const unpacked_rows *rows, const tile_block *tokens, v128_t (*totals)[2]) {
    const int run = type == GGML_TYPE_Q4_K ? 8 : 4; // vectors of quants that share a scale
    const v128_t *weights = rows->quants, *activations = *tokens->quants;
    v128_t sums[TILE_ROWS][2] = {0};
    NO_UNROLL for (int64_t n = 0; n < BLOCK / 4 / run; n++) {
        v128_t pairs[TILE_ROWS][2];
        // In Q6_K these wrap around on the way, and end within 16 bits.
        EACH_OF_TILE pairs[r][v] = type == GGML_TYPE_Q6_K ? tokens->sums[n][v] : wasm_i16x8_const_splat(0);
        // Unrolled, the compiler would regroup these sums until they no longer fit the registers.
        NO_UNROLL for (int left = run; left > 0; left--, weights++, activations += 2) {
            EACH_OF_TILE pairs[r][v] = wasm_i16x8_add(pairs[r][v], dot_bytes(activations[v], repeat_word(*weights, r)));
        }
        EACH_OF_TILE sums[r][v] = wasm_i32x4_add(sums[r][v], wasm_i32x4_dot_i16x8(pairs[r][v], repeat_word(rows->scales[n], r)));
    }
    EACH_OF_TILE {
        v128_t block = wasm_f32x4_mul(wasm_f32x4_convert_i32x4(sums[r][v]), repeat_word(rows->steps, r));
        if (type != GGML_TYPE_Q6_K) {
            v128_t mins = wasm_i32x4_const_splat(0);
            UNROLL for (int n = 0; n < BLOCK / 64; n++) mins = wasm_i32x4_add(mins, wasm_i32x4_dot_i16x8(tokens->sums[n][v], repeat_word(rows->mins[n], r)));
            block = wasm_f32x4_sub(block, wasm_f32x4_mul(wasm_f32x4_convert_i32x4(mins), repeat_word(rows->min_steps, r)));
        }
        totals[r][v] = wasm_f32x4_add(totals[r][v], wasm_f32x4_mul(block, tokens->steps[v]));
    }
}

SPECIALISED void multiply_panel(enum ggml_type type, const product *p, int64_t first_row, int64_t first_token) {
    const int rows = least(PANEL_ROWS, p->rows - first_row), tokens = least(PANEL_TOKENS, p->tokens - first_token);
    const int64_t tiles = parts(tokens, TILE_TOKENS), all_tiles = parts(p->tokens, TILE_TOKENS);
    unpacked_rows weights[PANEL_ROWS / TILE_ROWS];
    v128_t totals[PANEL_TOKENS / TILE_TOKENS][PANEL_ROWS][2] = {0};
    for (int64_t b = 0; b < p->blocks; b++) {
        NO_UNROLL for (int first = 0; first < PANEL_ROWS; first += TILE_ROWS) {
            const char *blocks[TILE_ROWS]; // Past the last row, that one is repeated and its results are dropped.
            EACH_ROW blocks[r] = p->weights + (first_row + least(first + r, rows - 1)) * p->row_bytes + b * block_bytes(type);
            unpack(type, blocks, weights + first / TILE_ROWS);
        }
        const tile_block *activations = (const tile_block *)p->activations + b * all_tiles + first_token / TILE_TOKENS;
        for (int64_t t = 0; t < tiles; t++) {
            NO_UNROLL for (int r = 0; r < PANEL_ROWS; r += TILE_ROWS) multiply_tile(type, weights + r / TILE_ROWS, activations + t, totals[t] + r);
        }
    }
    for (int t = 0; t < tokens; t++) {
        for (int r = 0; r < rows; r++) memcpy(p->out + (first_token + t) * p->rows + first_row + r, (char *)totals[t / TILE_TOKENS][r] + t % TILE_TOKENS * 4, 4);
    }
}

SPECIALISED void multiply_rows(enum ggml_type type, const product *p, int64_t first, int64_t end) {
    if (p->tokens > FEW_TOKENS) {
        for (int64_t t = 0; t < p->tokens; t += PANEL_TOKENS) {
            for (int64_t r = first; r < end; r += PANEL_ROWS) multiply_panel(type, p, r, t);
        }
        return;
    }
    for (int64_t r = first; r < end; r++) {
        for (int64_t t = 0; t < p->tokens; t++) {
            p->out[t * p->rows + r] = row_times_token(type, p->weights + r * p->row_bytes, (const token_block *)p->activations + t * p->blocks, p->blocks);
        }
    }
}

// A browser optimises a function between its calls, so each job is a call.
__attribute__((noinline)) static void run_job(enum ggml_type type, const product *p, int64_t first, int64_t end) {
    if (type == GGML_TYPE_Q4_K) multiply_rows(GGML_TYPE_Q4_K, p, first, end);
    else if (type == GGML_TYPE_Q5_K) multiply_rows(GGML_TYPE_Q5_K, p, first, end);
    else multiply_rows(GGML_TYPE_Q6_K, p, first, end);
}

static bool is_covered(const struct ggml_tensor *dst) {
    const struct ggml_tensor *weights = dst->src[0], *tokens = dst->src[1];
    const bool known_type = weights->type == GGML_TYPE_Q4_K || weights->type == GGML_TYPE_Q5_K || weights->type == GGML_TYPE_Q6_K;
    return dst->op == GGML_OP_MUL_MAT && known_type && ggml_is_matrix(weights) && ggml_is_contiguous(weights) &&
           tokens->type == GGML_TYPE_F32 && ggml_is_contiguous(tokens) && dst->type == GGML_TYPE_F32 && ggml_is_contiguous(dst);
}

size_t __real_ggml_tiled_wdata_size(int threads, struct ggml_tensor *dst);
bool __real_ggml_compute_forward_mul_mat_tiled(const struct ggml_compute_params *params, struct ggml_tensor *dst);

size_t __wrap_ggml_tiled_wdata_size(int threads, struct ggml_tensor *dst) {
    if (!is_covered(dst)) return __real_ggml_tiled_wdata_size(threads, dst);
    _Static_assert(FEW_TOKENS * sizeof(token_block) <= sizeof(tile_block), "a tile's room must do for a few tokens");
    return sizeof(v128_t) + parts(ggml_nrows(dst), TILE_TOKENS) * (dst->src[0]->ne[0] / BLOCK) * sizeof(tile_block);
}

bool __wrap_ggml_compute_forward_mul_mat_tiled(const struct ggml_compute_params *params, struct ggml_tensor *dst) {
    if (params->use_ref || !is_covered(dst)) return __real_ggml_compute_forward_mul_mat_tiled(params, dst);
    const struct ggml_tensor *weights = dst->src[0];
    const int64_t width = weights->ne[0];
    const product p = {
        .weights = weights->data, .row_bytes = weights->nb[1], .rows = weights->ne[1], .blocks = width / BLOCK, .tokens = ggml_nrows(dst),
        .out = dst->data, .activations = __builtin_align_up(params->wdata, sizeof(v128_t)),
    };
    const float *floats = dst->src[1]->data;
    if (p.tokens > FEW_TOKENS) {
        const int64_t tiles = parts(p.tokens, TILE_TOKENS);
        for (int64_t i = params->ith; i < p.blocks * tiles; i += params->nth) {
            const int64_t first = i % tiles * TILE_TOKENS;
            quantise_tile(weights->type, floats + first * width + i / tiles * BLOCK, width, least(TILE_TOKENS, p.tokens - first), (tile_block *)p.activations + i);
        }
    } else {
        for (int64_t i = params->ith; i < p.blocks * p.tokens; i += params->nth) quantise(floats + i * BLOCK, (token_block *)p.activations + i);
    }
    start_jobs(params);
    for (int64_t job = params->ith; job * JOB_ROWS < p.rows; job = next_job(params)) {
        run_job(weights->type, &p, job * JOB_ROWS, least(p.rows, (job + 1) * JOB_ROWS));
    }
    return true;
}
