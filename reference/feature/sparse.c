/* Converts a row of flags to a list of indices, eight flags at a time and without branches. */
#include "reference/feature/sparse.h"

/* For each nibble, the positions of its set bits in 16-bit fields, and their count. */
static const struct {
    uint64_t positions[16];
    uint8_t counts[16];
} nibble_table = {{0, 0, 1, 0x10000, 2, 0x20000, 0x20001, 0x200010000, 3, 0x30000, 0x30001,
                   0x300010000, 0x30002, 0x300020000, 0x300020001, 0x3000200010000},
                  {0, 1, 1, 2, 1, 2, 2, 3, 1, 2, 2, 3, 2, 3, 3, 4}};

void fvi_list_flags(fvi_sparse *list, uint8_t *flags, size_t count)
{
    const uint64_t field_ones = 0x0001000100010001;
    uint16_t *end = list->indices;
    uint64_t base = 0;
    memset(flags + count, 0, 8);
    for (size_t i = 0; i < count; i += 8, base += 8 * field_ones) {
        uint32_t words[2];
        memcpy(words, flags + i, sizeof words);
        /* Byte i keeps bit i, and the product sums the four bytes in its top byte. */
        uint32_t low = (words[0] & 0x08040201) * 0x01010101 >> 24;
        uint32_t high = (words[1] & 0x08040201) * 0x01010101 >> 24;
        uint64_t first = base + nibble_table.positions[low];
        uint64_t second = base + 4 * field_ones + nibble_table.positions[high];
        uint16_t *middle = end + nibble_table.counts[low],
                 *next = middle + nibble_table.counts[high];
        memcpy(end, &first, sizeof first);
        memcpy(middle, &second, sizeof second);
        end = next;
    }
    list->count = (size_t)(end - list->indices);
    if (list->count)
        end[0] = end[1] = end[2] = end[-1];
}
