/* Radix-select top-k over the rows of a float32 or float16 matrix.
 *
 * Each element becomes an unsigned key, so that a greater key is a better element. Histogram passes
 * find the k-th best key a byte at a time, one more pass gathers the winners, and only they are
 * sorted. Ties go to the lower index, and NaN ranks above +inf.
 */
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#define MAX_K 2048
#define SMALL_K 8

typedef struct {
    uint32_t key;
    int64_t index;
} entry;

static inline uint32_t key_at(const char *row, int64_t i, int width, int largest) {
    uint32_t bits = width == 4 ? ((const uint32_t *)row)[i] : ((const uint16_t *)row)[i];
    uint32_t sign = 1u << (8 * width - 1), all = sign | (sign - 1);
    uint32_t inf = width == 4 ? 0x7f800000 : 0x7c00;
    if (bits == sign) bits = 0; /* -0.0 ties with +0.0. */
    uint32_t key = bits & sign ? ~bits & all : bits | sign;
    if ((bits & ~sign) > inf) key = all;
    return largest ? key : ~key & all;
}

static int best_first(const void *left, const void *right) {
    const entry *a = left, *b = right;
    if (a->key != b->key) return a->key < b->key ? 1 : -1;
    return (a->index > b->index) - (a->index < b->index);
}

/* One pass that keeps the best k in order. */
static void insertion_select(const char *row, int64_t n, int k, int width, int largest, entry *best) {
    int held = 0;
    for (int64_t i = 0; i < n; i++) {
        uint32_t key = key_at(row, i, width, largest);
        if (held == k && key <= best[k - 1].key) continue;
        int at = held < k ? held++ : k - 1;
        for (; at > 0 && best[at - 1].key < key; at--) best[at] = best[at - 1];
        best[at] = (entry){key, i};
    }
}

/* Leaves the best k in index order. */
static void radix_select(const char *row, int64_t n, int k, int width, int largest, entry *best) {
    uint32_t prefix = 0, mask = 0;
    int64_t wanted = k; /* How many are still to come from the keys that match the prefix. */
    for (int shift = 8 * width - 8; shift >= 0; shift -= 8) {
        int64_t counts[256] = {0};
        for (int64_t i = 0; i < n; i++) {
            uint32_t key = key_at(row, i, width, largest);
            if ((key & mask) == prefix) counts[key >> shift & 255]++;
        }
        uint32_t digit = 255;
        while (counts[digit] < wanted) wanted -= counts[digit--];
        prefix |= digit << shift;
        mask |= 255u << shift;
    }
    int held = 0;
    for (int64_t i = 0; held < k; i++) {
        uint32_t key = key_at(row, i, width, largest);
        if (key > prefix || (key == prefix && wanted-- > 0)) best[held++] = (entry){key, i};
    }
}

/* width is 4 or 2, and row_stride is in bytes. The outputs are dense. Returns -1 for a bad k. */
int radix_topk(const char *x, int64_t rows, int64_t n, int64_t row_stride, int width, int64_t k,
               int largest, int sorted, char *values, int64_t *indices) {
    entry best[MAX_K];
    if (k < 0 || k > n || k > MAX_K) return -1;
    if (k == 0) return 0; /* insertion_select would read best[-1]. */
    for (int64_t r = 0; r < rows; r++) {
        const char *row = x + r * row_stride;
        if (k <= SMALL_K) {
            insertion_select(row, n, k, width, largest, best);
        } else {
            radix_select(row, n, k, width, largest, best);
            if (sorted) qsort(best, k, sizeof *best, best_first);
        }
        for (int64_t j = 0; j < k; j++) {
            indices[r * k + j] = best[j].index;
            memcpy(values + (r * k + j) * width, row + best[j].index * width, width);
        }
    }
    return 0;
}
