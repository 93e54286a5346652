/* Scalar streaming copy, in aligned loads of up to eight bytes.
 *
 * A volatile load is neither repeated, reordered nor merged into a call of memcpy(). */
#include "reference/color/stream.h"

/* A volatile load is neither repeated, reordered nor merged into a call of memcpy(). */
/* NOLINTBEGIN(bugprone-macro-parentheses): the argument is a type */
#define COPY_WORD(type)                                                                            \
    do {                                                                                           \
        typedef type __attribute__((may_alias)) word_type;                                         \
        type word = *(const volatile word_type *)(const void *)src;                                \
        memcpy(dst, &word, sizeof word);                                                           \
        size = sizeof word;                                                                        \
    } while (0)
/* NOLINTEND(bugprone-macro-parentheses) */

void fvi_stream_words(uint8_t *dst, const uint8_t *src, size_t bytes)
{
    for (size_t size; bytes; src += size, dst += size, bytes -= size) {
        if (bytes >= 8 && (uintptr_t)src % 8 == 0)
            COPY_WORD(uint64_t);
        else if (bytes >= 4 && (uintptr_t)src % 4 == 0)
            COPY_WORD(uint32_t);
        else if (bytes >= 2 && (uintptr_t)src % 2 == 0)
            COPY_WORD(uint16_t);
        else
            COPY_WORD(uint8_t);
    }
}

FVI_DEFINE_VARIANT(fvi_stream, scalar, .run = fvi_stream_words);
