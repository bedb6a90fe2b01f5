/* The value net, and Adam for it. companion/coach/net.py runs the same net with numpy.
 *
 * inputs -> WIDE rectified units -> NARROW leaky units -> points.
 * The last two layers exist once for each twelfth of the game, as the sum of a shared part and a part of their own. */
#pragma once
#include <math.h>
#ifdef __AVX2__
#include <immintrin.h>
#endif
#include "features.h"

#define WIDE 768
#define NARROW 32
#define LEAK 0.125f       /* with plain rectifiers, two thirds of the narrow units die */
#define HEAD_RATE 0.15f
#define BATCH 1024
#define BLOCK 96          /* columns handled at once, so that a batch's gradients stay in the cache */
#define ONE 2048.0f       /* the first layer runs in 16-bit fixed point: sums can then be updated without drift */
#define POINTS_A_UNIT 100.0f
#define ALIGNED __attribute__((aligned(64)))

/* The processor's own vectors, in bytes. gcc makes very slow code of wider ones. */
#ifdef __AVX2__
#define VECTOR 32
#else
#define VECTOR 16
#endif
typedef float Floats __attribute__((vector_size(VECTOR)));
typedef int16_t Fixed __attribute__((vector_size(VECTOR)));
#define LANES (NARROW * 4 / VECTOR) /* vectors in the narrow layer */
#define ROW (WIDE * 2 / VECTOR)     /* and in the wide one */
#define STRIP 12                    /* of them, as many as stay in registers */

typedef struct {
    float second[WIDE][NARROW], bias[NARROW], third[NARROW];
} ALIGNED Head;
#define HEAD_SIZE (int)(sizeof(Head) / sizeof(float))

typedef struct {
    float first[INPUTS][WIDE];
    Head head[HEADS + 1]; /* the last is the shared part */
} ALIGNED Weights;

typedef struct {
    Features features;
    float target;
    int head;
} Sample;

typedef struct {
    int count;
    uint16_t unit[WIDE];
    float level[WIDE] ALIGNED, narrow[NARROW] ALIGNED;
} Activity;

static struct { Weights weights, mean, square; } learner;
static Fixed first[INPUTS][ROW];
static Head heads[HEADS];

static inline void fix_row(int input, int from, int to) {
    int16_t *row = (int16_t *)first[input];
    for (int i = from; i < to; i++) row[i] = (int)rintf(learner.weights.first[input][i] * ONE);
}

static void merge_heads(void) {
    const float *shared = (float *)&learner.weights.head[HEADS];
    for (int h = 0; h < HEADS; h++)
        for (int i = 0; i < HEAD_SIZE; i++) ((float *)&heads[h])[i] = ((float *)&learner.weights.head[h])[i] + shared[i];
}

/* Return a comparison's outcome with bit 2 n for number n. */
static inline uint32_t bits_of(Fixed holds) {
#ifdef __AVX2__
    return _mm256_movemask_epi8((__m256i)holds) & 0x55555555;
#else
    uint32_t bits = 0;
    for (int i = 0; i < VECTOR / 2; i++) bits |= (uint32_t)(holds[i] & 1) << 2 * i;
    return bits;
#endif
}

/* Move `sums` from the features `from` to the features `to`. */
static inline void shift_sums(Fixed *sums, const Features *from, const Features *to) {
    const Fixed *on[SLOTS + 1], *off[SLOTS + 1];
    int count = 0;
    for (int start = 0; start < SLOTS; start += VECTOR / 2) {
        Fixed before, now;
        memcpy(&before, from->slot + start, VECTOR), memcpy(&now, to->slot + start, VECTOR);
        for (uint32_t changed = bits_of(before != now); changed; changed &= changed - 1) {
            int slot = start + __builtin_ctz(changed) / 2;
            on[count] = first[to->slot[slot]], off[count++] = first[from->slot[slot]];
        }
    }
    for (int at = 0; at < ROW; at += STRIP) {
        Fixed s[STRIP];
        for (int i = 0; i < STRIP; i++) s[i] = sums[at + i];
        for (int n = 0; n < count; n++)
            for (int i = 0; i < STRIP; i++) s[i] += on[n][at + i] - off[n][at + i];
        for (int i = 0; i < STRIP; i++) sums[at + i] = s[i];
    }
}

/* Most wide units are off, and the second layer skips them. */
static inline void list_active(const Fixed *sums, Activity *a) {
    int count = 0;
    for (int i = 0; i < ROW; i += 2) {
        uint64_t on = bits_of(sums[i] > 0) | (uint64_t)bits_of(sums[i + 1] > 0) << VECTOR;
        for (; on; on &= on - 1) a->unit[count++] = (i * VECTOR + __builtin_ctzll(on)) / 2;
    }
    a->count = count;
    for (int i = 0; i < WIDE; i++) a->level[i] = ((const int16_t *)sums)[i] * (1 / ONE);
}

static inline float forward(const Fixed *sums, const Head *head, Activity *a) {
    list_active(sums, a);
    Floats part[2][LANES] = {0}; /* two running sums hide the latency of each */
    int n = 0;
    for (; n + 2 <= a->count; n += 2)
        for (int k = 0; k < 2; k++)
            for (int lane = 0, unit = a->unit[n + k]; lane < LANES; lane++)
                part[k][lane] += a->level[unit] * ((const Floats *)head->second[unit])[lane];
    for (; n < a->count; n++)
        for (int lane = 0, unit = a->unit[n]; lane < LANES; lane++)
            part[0][lane] += a->level[unit] * ((const Floats *)head->second[unit])[lane];
    for (int lane = 0; lane < LANES; lane++)
        ((Floats *)a->narrow)[lane] = part[0][lane] + part[1][lane] + ((const Floats *)head->bias)[lane];
    float out = 0;
    for (int j = 0; j < NARROW; j++) out += (a->narrow[j] = fmaxf(a->narrow[j], LEAK * a->narrow[j])) * head->third[j];
    return out * POINTS_A_UNIT;
}

static inline void adam(float *weight, const float *restrict gradient, int count, float rate) {
    float *restrict mean = weight + sizeof(Weights) / sizeof(float);
    float *restrict square = mean + sizeof(Weights) / sizeof(float);
    for (int i = 0; i < count; i++) {
        mean[i] += 0.1f * (gradient[i] - mean[i]);
        square[i] += 0.005f * (gradient[i] * gradient[i] - square[i]);
        weight[i] -= rate * mean[i] / sqrtf(square[i] + 1e-10f);
    }
}

static Head head_gradient[HEADS + 1];
static float sum_gradient[WIDE / BLOCK][BATCH][BLOCK] ALIGNED;

/* Return the sample's error in points, and note its gradients. */
static inline float backward(const Sample *sample, int index) {
    static const Features nothing;
    Fixed sums[ROW] = {0};
    Activity a;
    const Head *head = &heads[sample->head];
    Head *gradient = &head_gradient[sample->head];
    shift_sums(sums, &nothing, &sample->features);
    float error = forward(sums, head, &a) - sample->target, pull = error / POINTS_A_UNIT, back[NARROW] ALIGNED;
    for (int j = 0; j < NARROW; j++) {
        gradient->third[j] += pull * a.narrow[j];
        gradient->bias[j] += back[j] = pull * head->third[j] * (a.narrow[j] > 0 ? 1 : LEAK);
    }
    float wide[WIDE] ALIGNED = {0};
    for (int n = 0; n < a.count; n++) {
        int unit = a.unit[n];
        float dot = 0, level = a.level[unit];
        for (int lane = 0; lane < LANES; lane++) ((Floats *)gradient->second[unit])[lane] += level * ((Floats *)back)[lane];
#pragma omp simd reduction(+ : dot)
        for (int j = 0; j < NARROW; j++) dot += back[j] * head->second[unit][j];
        wide[unit] = dot;
    }
    for (int block = 0; block < WIDE / BLOCK; block++)
        memcpy(sum_gradient[block][index], wide + block * BLOCK, sizeof(float) * BLOCK);
    return error;
}

static void step_first_layer(const Sample **batch, float rate) {
    static uint16_t users[INPUTS][BATCH + 32];
    int count[INPUTS] = {0};
    for (int n = 0; n < BATCH; n++)
        for (int slot = 0; slot < SLOTS; slot++) {
            int input = batch[n]->features.slot[slot];
            if (input) users[input][count[input]++] = n;
        }
    for (int block = 0; block < WIDE / BLOCK; block++)
        for (int input = 1; input < INPUTS; input++) {
            if (!count[input]) continue;
            Floats gradient[BLOCK * 4 / VECTOR] = {0};
            for (int n = 0; n < count[input]; n++)
                for (int i = 0; i < BLOCK * 4 / VECTOR; i++) gradient[i] += ((Floats *)sum_gradient[block][users[input][n]])[i];
            adam(&learner.weights.first[input][block * BLOCK], (float *)gradient, BLOCK, rate);
            fix_row(input, block * BLOCK, (block + 1) * BLOCK);
        }
}

/* Take one step on a batch, best sorted by head, and return its mean squared error. */
static float learn(const Sample **batch, float rate) {
    float loss = 0, *shared = (float *)&head_gradient[HEADS];
    memset(head_gradient, 0, sizeof head_gradient);
    for (int n = 0; n < BATCH; n++) {
        if (n + 2 < BATCH)
            for (unsigned at = 0; at < sizeof(Sample); at += 64) __builtin_prefetch((const char *)batch[n + 2] + at);
        float error = backward(batch[n], n);
        loss += error * error;
    }
    step_first_layer(batch, rate);
    for (int h = 0; h < HEADS; h++)
        for (int i = 0; i < HEAD_SIZE; i++) shared[i] += ((float *)&head_gradient[h])[i];
    adam((float *)learner.weights.head, (float *)head_gradient, (HEADS + 1) * HEAD_SIZE, rate * HEAD_RATE);
    merge_heads();
    return loss / BATCH;
}
