// Attention over a cache of 16-bit floats. ggml widens those one at a time in wasm, which in a long conversation costs more than the weights do.
//
// A job is a few queries that share a head of the cache. Each query has a lane of its own throughout, so both
// products and the running softmax work down the lanes, and each key and value is widened once for all of them.
#include <math.h>

#include "kernels.h"

enum {
    QUERIES = 32, // in a job, at most
    VECTORS = QUERIES / 4,
    KEYS = 32,    // taken at a time
    WIDEST_HEAD = 256,
    HIDDEN = 0xfc00, // minus infinity, in the mask
};

typedef v128_t lanes[VECTORS];

typedef struct {
    const struct ggml_tensor *q, *k, *v, *mask, *cells; // cells, if any, gives the cache's row for each column of the mask
    struct ggml_tensor *out;
    float scale;
} attention;

// e to the x for x <= 0, to about one part in ten million. What would be lost in any sum is zero, since subnormal numbers are slow.
static inline v128_t exp_of(v128_t x) {
    const v128_t rounder = wasm_f32x4_const_splat(0x1.8p23f);
    const v128_t shifted = wasm_f32x4_add(wasm_f32x4_mul(x, wasm_f32x4_const_splat(1.44269504f)), rounder);
    const v128_t power = wasm_f32x4_sub(shifted, rounder);
    v128_t rest = wasm_f32x4_relaxed_madd(power, wasm_f32x4_const_splat(-0.693359375f), x); // ln 2, in two parts
    rest = wasm_f32x4_relaxed_madd(power, wasm_f32x4_const_splat(2.12194440e-4f), rest);
    static const float taylor[] = {1.0f / 120, 1.0f / 24, 1.0f / 6, 1.0f / 2, 1, 1};
    v128_t series = wasm_f32x4_const_splat(1.0f / 720);
    UNROLL for (int i = 0; i < 6; i++) series = wasm_f32x4_relaxed_madd(series, rest, wasm_f32x4_splat(taylor[i]));
    return wasm_v128_andnot(wasm_i32x4_add(series, wasm_i32x4_shl(shifted, 23)), wasm_f32x4_lt(x, wasm_f32x4_const_splat(-50)));
}

#define EACH_OF_PATCH UNROLL for (int i = 0; i < 4; i++) UNROLL for (int v = 0; v < wide; v++)

// Adds numbers[i * across + n * along] * in[n] to out[i], for all n, in a patch of four rows of `wide` vectors that starts at vector `first`.
SPECIALISED void multiply_patch(int wide, lanes *out, const float *numbers, int across, int along, const lanes *in, int64_t count, int64_t first) {
    v128_t sums[4][2];
    EACH_OF_PATCH sums[i][v] = out[i][first + v];
    const v128_t *from = *in + first;
    NO_UNROLL for (int left = count; left > 0; left--, numbers += along, from += VECTORS) {
        EACH_OF_PATCH {
            const v128_t number = across == 1 ? repeat_word(wasm_v128_load(numbers), i) : wasm_v128_load32_splat(numbers + i * across);
            sums[i][v] = wasm_f32x4_relaxed_madd(number, from[v], sums[i][v]);
        }
    }
    EACH_OF_PATCH out[i][first + v] = sums[i][v];
}

SPECIALISED void multiply(lanes *out, int64_t outs, const float *numbers, int across, int along, const lanes *in, int64_t count, int64_t vectors) {
    for (int64_t v = 0; v < vectors; v += 2) {
        for (int64_t i = 0; i < outs; i += 4) {
            if (v + 1 < vectors) multiply_patch(2, out + i, numbers + i * across, across, along, in, count, v);
            else multiply_patch(1, out + i, numbers + i * across, across, along, in, count, v);
        }
    }
}

// Its rows are padded, or they would all fall into the same few sets of the processor's cache.
enum { WIDENED_ROW = WIDEST_HEAD + 16 };

static void widen_rows(const struct ggml_tensor *cache, const char *head, const int32_t *rows, float (*to)[WIDENED_ROW]) {
    const int64_t width = cache->ne[0];
    for (int n = 0; n < KEYS; n++) {
        const uint16_t *from = (const uint16_t *)(head + (rows[n] < 0 ? 0 : rows[n]) * cache->nb[1]);
        for (int64_t i = 0; i < width; i += 8) {
            wasm_v128_store(to[n] + i, widen_halves(wasm_i32x4_load16x4(from + i)));
            wasm_v128_store(to[n] + i + 4, widen_halves(wasm_i32x4_load16x4(from + i + 4)));
        }
    }
}

// Starts the scores off with the mask, and says whether any query sees any of the keys.
static bool start_scores(lanes *scores, const uint16_t *const *masks, int queries, int64_t first, const int32_t *rows) {
    bool whole = true, seen = false;
    for (int n = 0; n < KEYS; n++) whole &= rows[n] >= 0;
    memset(scores, 0, KEYS * sizeof(lanes));
    for (int q = 0; q < queries; q++) {
        const uint16_t *mask = masks[q] + first;
        if (whole) {
            v128_t any = wasm_v128_load(mask);
            for (int n = 8; n < KEYS; n += 8) any = wasm_v128_or(any, wasm_v128_load(mask + n));
            if (!wasm_v128_any_true(any)) {
                seen = true;
                continue;
            }
        }
        for (int n = 0; n < KEYS; n++) {
            const bool hidden = rows[n] < 0 || mask[n] == HIDDEN;
            const float score = hidden ? -INFINITY : widen_half(mask[n]);
            memcpy((char *)scores[n] + q * 4, &score, 4);
            seen |= !hidden;
        }
    }
    return seen;
}

// Turns scores into weights. What has been summed so far shrinks when a higher score turns up.
static void soften(lanes *scores, lanes highest, lanes weight, lanes *sums, int64_t width, int vectors) {
    for (int v = 0; v < vectors; v++) {
        v128_t top = highest[v];
        for (int n = 0; n < KEYS; n++) top = wasm_f32x4_pmax(top, scores[n][v]);
        if (wasm_v128_any_true(wasm_f32x4_gt(top, highest[v]))) {
            const v128_t shrink = exp_of(wasm_f32x4_sub(highest[v], top));
            for (int64_t i = 0; i < width; i++) sums[i][v] = wasm_f32x4_mul(sums[i][v], shrink);
            weight[v] = wasm_f32x4_mul(weight[v], shrink);
            highest[v] = top;
        }
        for (int n = 0; n < KEYS; n++) {
            scores[n][v] = exp_of(wasm_f32x4_sub(scores[n][v], top));
            weight[v] = wasm_f32x4_add(weight[v], scores[n][v]);
        }
    }
}

// The queries of a cache's head are numbered by token, and within a token by their own head.
__attribute__((noinline)) static void attend(const attention *a, int64_t sequence, int64_t head, int64_t first, int queries) {
    const struct ggml_tensor *q = a->q, *k = a->k, *v = a->v, *mask = a->mask;
    const int64_t sharing = q->ne[2] / k->ne[2], key_width = k->ne[0], value_width = v->ne[0];
    const int vectors = parts(queries, 4);
    lanes asked[WIDEST_HEAD], sums[WIDEST_HEAD], scores[KEYS], highest, weight = {0};
    const uint16_t *masks[QUERIES];
    float *outs[QUERIES];
    memset(asked, 0, key_width * sizeof(lanes));
    memset(sums, 0, value_width * sizeof(lanes));
    for (int i = 0; i < VECTORS; i++) highest[i] = wasm_f32x4_const_splat(-1e30f);
    for (int n = 0; n < queries; n++) {
        const int64_t token = (first + n) / sharing, own = head * sharing + (first + n) % sharing;
        const float *query = (const float *)((char *)q->data + token * q->nb[1] + own * q->nb[2] + sequence * q->nb[3]);
        for (int64_t i = 0; i < key_width; i++) memcpy((char *)asked[i] + n * 4, &(float){query[i] * a->scale}, 4);
        masks[n] = (const uint16_t *)((char *)mask->data + token * mask->nb[1] + own % mask->ne[2] * mask->nb[2] + sequence % mask->ne[3] * mask->nb[3]);
        outs[n] = (float *)((char *)a->out->data + own * a->out->nb[1] + token * a->out->nb[2] + sequence * a->out->nb[3]);
    }

    const char *keys = (char *)k->data + head * k->nb[2] + sequence / (q->ne[3] / k->ne[3]) * k->nb[3];
    const char *values = (char *)v->data + head * v->nb[2] + sequence / (q->ne[3] / v->ne[3]) * v->nb[3];
    const int32_t *cells = a->cells ? (const int32_t *)((char *)a->cells->data + sequence * a->cells->nb[1]) : NULL;
    const int64_t columns = cells ? a->cells->ne[0] : k->ne[1];
    for (int64_t column = 0; column < columns; column += KEYS) {
        int32_t rows[KEYS];
        float widened[KEYS][WIDENED_ROW];
        for (int n = 0; n < KEYS; n++) rows[n] = column + n >= columns ? -1 : cells ? cells[column + n] : column + n;
        if (!start_scores(scores, masks, queries, column, rows)) continue;
        widen_rows(k, keys, rows, widened);
        multiply(scores, KEYS, *widened, WIDENED_ROW, 1, asked, key_width, vectors);
        soften(scores, highest, weight, sums, value_width, vectors);
        widen_rows(v, values, rows, widened);
        multiply(sums, value_width, *widened, 1, WIDENED_ROW, scores, KEYS, vectors);
    }

    for (int n = 0; n < queries; n++) {
        const float total = ((__f32x4)weight[n / 4])[n % 4], share = total == 0 ? 0 : 1 / total;
        for (int64_t i = 0; i < value_width; i++) outs[n][i] = ((__f32x4)sums[i][n / 4])[n % 4] * share;
    }
}

static bool fits(const struct ggml_tensor *cache) { return cache->type == GGML_TYPE_F16 && cache->ne[0] % 8 == 0 && cache->ne[0] <= WIDEST_HEAD; }

void __real_ggml_compute_forward_flash_attn_ext(const struct ggml_compute_params *params, struct ggml_tensor *dst);

void __wrap_ggml_compute_forward_flash_attn_ext(const struct ggml_compute_params *params, struct ggml_tensor *dst) {
    const attention a = {
        .q = dst->src[0], .k = dst->src[1], .v = dst->src[2], .mask = dst->src[3], .cells = dst->src[5], .out = dst, .scale = ggml_get_op_params_f32(dst, 0),
    };
    const bool has_alibi = ggml_get_op_params_f32(dst, 1) != 0, has_cap = ggml_get_op_params_f32(dst, 2) != 0, has_sinks = dst->src[4];
    if (params->use_ref || has_alibi || has_cap || has_sinks || !a.mask || a.q->type != GGML_TYPE_F32 || !fits(a.k) || !fits(a.v) || a.k->ne[2] != a.v->ne[2]) {
        __real_ggml_compute_forward_flash_attn_ext(params, dst);
        return;
    }
    const int64_t heads = a.k->ne[2], sequences = a.q->ne[3], queries = a.q->ne[1] * a.q->ne[2] / heads;
    int64_t size = QUERIES;
    while (size > 4 && sequences * heads * parts(queries, size) < params->nth) size /= 2;
    const int64_t per_head = parts(queries, size);
    start_jobs(params);
    for (int64_t job = params->ith; job < sequences * heads * per_head; job = next_job(params)) {
        const int64_t first = job % per_head * size;
        attend(&a, job / per_head / heads, job / per_head % heads, first, least(size, queries - first));
    }
}
