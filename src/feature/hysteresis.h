/* Grows edges through the candidates that touch them, 64 pixels at a time. */
#pragma once

#include <stddef.h>
#include <stdint.h>

/* Both planes have `rows` rows of `pitch` words, with pixel x in bit x % 64 of word x / 64. Zeros
 * surround them: each row's last word, and `pitch` + 1 words before and after. */
typedef struct {
    uint64_t *candidates; /* the edges among them too */
    uint64_t *edges;
    size_t pitch, rows;
} fvi_edge_bits;

enum { FVI_HYSTERESIS_BYTES_PER_WORD = sizeof(uint32_t) + 1 };

/* `scratch` has that many bytes for each word of a plane. A word is visited again only when a
 * neighbour has gained an edge, so time is linear in the pixels. */
void fvi_apply_hysteresis(fvi_edge_bits bits, void *scratch);
