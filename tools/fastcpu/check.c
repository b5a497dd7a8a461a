// Holds our kernels against ggml's reference code, on odd shapes and extreme values. With the argument "speed" it times them instead.
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "ggml-cpu.h"
#include "ggml.h"

static struct ggml_context *ctx;
static struct ggml_threadpool *pool;
static int failures;

static float noise(void) { return 2.0f * rand() / (float)RAND_MAX - 1; }

static struct ggml_tensor *filled(struct ggml_tensor *t, float size) {
    for (int64_t i = 0; i < ggml_nelements(t); i++) ggml_set_f32_1d(t, i, noise() * size);
    return t;
}

// Gives the seconds that the quickest of the runs took.
static double compute(struct ggml_tensor *result, bool reference, int threads, int runs) {
    struct ggml_cgraph *graph = ggml_new_graph_custom(ctx, 16, false);
    ggml_build_forward_expand(graph, result);
    struct ggml_cplan plan = ggml_graph_plan(graph, threads, pool);
    plan.use_ref = reference;
    plan.work_data = malloc(plan.work_size);
    double best = INFINITY;
    while (runs--) {
        memset(result->data, 0xff, ggml_nbytes(result));
        const int64_t start = ggml_time_us();
        ggml_graph_compute(graph, &plan);
        best = fmin(best, (ggml_time_us() - start) / 1e6);
    }
    free(plan.work_data);
    return best;
}

// The tolerance is a share of the largest result.
static void compare(const char *what, struct ggml_tensor *result, float tolerance) {
    const int64_t count = ggml_nelements(result);
    compute(result, true, 1, 1);
    float *want = memcpy(malloc(count * 4), result->data, count * 4), *got = result->data, largest = 0;
    for (int64_t i = 0; i < count; i++) largest = fmaxf(largest, fabsf(want[i]));
    compute(result, false, 3, 1);
    for (int64_t i = 0; i < count; i++) {
        if (fabsf(got[i] - want[i]) <= tolerance * largest) continue;
        printf("%s, %d x %d x %d: result %d is %g, want %g\n", what, (int)result->ne[0], (int)result->ne[1], (int)result->ne[2], (int)i, got[i], want[i]);
        failures++;
        break;
    }
    free(want);
    ggml_reset(ctx);
}

// Any bytes are valid weights, but for the steps. A fill of -1 takes random ones, and any other goes with activations at their limit.
static struct ggml_tensor *product(enum ggml_type type, int width, int rows, int tokens, int fill) {
    struct ggml_tensor *weights = ggml_new_tensor_2d(ctx, type, width, rows);
    const size_t block = ggml_type_size(type);
    for (uint8_t *b = weights->data, *end = b + ggml_nbytes(weights); b < end; b += block) {
        for (size_t i = 0; i < block; i++) b[i] = fill < 0 ? rand() : fill;
        const ggml_fp16_t steps[] = {ggml_fp32_to_fp16(noise() * 1e-3f), ggml_fp32_to_fp16(noise() * 1e-3f)};
        if (type != GGML_TYPE_Q6_K) {
            memcpy(b, steps, 4);
            continue;
        }
        memcpy(b + block - 2, steps, 2);
        if (fill >= 0) memset(b + block - 18, 0x80, 16); // the scales
    }
    struct ggml_tensor *activations = filled(ggml_new_tensor_2d(ctx, GGML_TYPE_F32, width, tokens), 3);
    for (int i = 0; fill >= 0 && i < width * tokens; i++) ggml_set_f32_1d(activations, i, i / width % 2 ? 1 : -1);
    if (width > 256) memset(activations->data, 0, 256 * sizeof(float));
    return ggml_mul_mat(ctx, weights, activations);
}

// The tokens are the last of the keys, and see only earlier ones. With `scattered`, a list of cells picks the keys, with gaps, and the mask has biases.
static struct ggml_tensor *attention(int key_width, int value_width, int heads, int sharing, int keys, int tokens, bool scattered) {
    struct ggml_tensor *q = ggml_permute(ctx, filled(ggml_new_tensor_3d(ctx, GGML_TYPE_F32, key_width, heads * sharing, tokens), 4), 0, 2, 1, 3);
    struct ggml_tensor *k = ggml_permute(ctx, filled(ggml_new_tensor_3d(ctx, GGML_TYPE_F16, key_width, heads, keys), 2), 0, 2, 1, 3);
    struct ggml_tensor *v = ggml_permute(ctx, filled(ggml_new_tensor_3d(ctx, GGML_TYPE_F16, value_width, heads, keys), 2), 0, 2, 1, 3);
    struct ggml_tensor *mask = ggml_new_tensor_2d(ctx, GGML_TYPE_F16, keys, tokens);
    for (int i = 0; i < keys * tokens; i++) {
        const bool hidden = i % keys > keys - tokens + i / keys || (scattered && (i / keys == 1 || i % keys % 50 == 7));
        ggml_set_f32_1d(mask, i, hidden ? -INFINITY : scattered ? noise() : 0);
    }
    const float scale = 1 / sqrtf(key_width);
    if (!scattered) return ggml_flash_attn_ext(ctx, q, k, v, mask, scale, 0, 0);
    struct ggml_tensor *cells = ggml_new_tensor_1d(ctx, GGML_TYPE_I32, keys);
    for (int i = 0; i < keys; i++) ggml_set_i32_1d(cells, i, i % 50 == 7 ? -1 : rand() % keys);
    return ggml_flash_attn_ext_rows(ctx, q, k, v, mask, cells, scale, 0, 0);
}

static void time_it(const char *what, int tokens, struct ggml_tensor *result, double multiply_adds) {
    compute(result, false, 1, 3); // lets the engine optimise
    printf("%s, %2d tokens: %5.1f billion multiply-adds a second\n", what, tokens, multiply_adds / compute(result, false, 1, 12) / 1e9);
    ggml_reset(ctx);
}

int main(int count, char **arguments) {
    const enum ggml_type types[] = {GGML_TYPE_Q4_K, GGML_TYPE_Q5_K, GGML_TYPE_Q6_K};
    const int batches[] = {1, 2, 3, 4, 8, 13, 64, 75};
    ctx = ggml_init((struct ggml_init_params){.mem_size = 64 << 20});
    struct ggml_threadpool_params threads = ggml_threadpool_params_default(3);
    pool = ggml_threadpool_new(&threads);
    if (count > 1 && !strcmp(arguments[1], "speed")) {
        for (int tokens = 1; tokens <= 64; tokens *= 64) {
            for (int t = 0; t < 3; t++) time_it(ggml_type_name(types[t]), tokens, product(types[t], 2048, 2048, tokens, -1), 2048.0 * 2048 * tokens);
            time_it("attention", tokens, attention(64, 64, 8, 1, 1024, tokens, false), 2.0 * 64 * 8 * 1024 * tokens);
        }
        exit(0);
    }
    for (int b = 0; b < 8; b++) {
        for (int t = 0; t < 3; t++) {
            const char *name = ggml_type_name(types[t]);
            compare(name, product(types[t], 768, 1 + rand() % 150, batches[b], -1), 1e-5f);
            compare(name, product(types[t], 256, 16, batches[b], 0x00), 1e-5f);
            compare(name, product(types[t], 256, 16, batches[b], 0xff), 1e-5f);
        }
        // The reference rounds the queries to 16 bits, and we do not.
        compare("attention", attention(64, 64, 3, 1, 256, batches[b], false), 3e-3f);
        compare("attention", attention(256, 256, 1, 8, 101, batches[b], false), 3e-3f);
        compare("scattered attention", attention(96, 40, 2, 3, 130, batches[b], true), 3e-3f);
    }
    puts(failures ? "The kernels are wrong." : "The kernels agree with ggml's reference.");
    exit(failures > 0);
}
