/* Netpbm's PBM, PGM and PPM, plain (P1 to P3) and binary (P4 to P6). */
#include "formats.h"

#include <ctype.h>
#include <string.h>

typedef struct pnm_reader {
    const uint8_t *cursor, *end;
    io_error *error;
    bool is_plain, is_bitmap;
    uint32_t width, height, channels, maxval;
} pnm_reader;

static void skip_comment(pnm_reader *reader)
{
    if (reader->cursor < reader->end && *reader->cursor == '#')
        while (reader->cursor < reader->end && *reader->cursor != '\n' && *reader->cursor != '\r')
            reader->cursor++;
}

static void skip_whitespace(pnm_reader *reader)
{
    for (skip_comment(reader); reader->cursor < reader->end && isspace(*reader->cursor);
         skip_comment(reader))
        reader->cursor++;
}

/* A plain bitmap's samples are single digits, which need nothing between them. */
static bool read_number(pnm_reader *reader, const char *field_name, bool is_single_digit,
                        uint32_t *number)
{
    skip_whitespace(reader);
    if (reader->cursor == reader->end)
        return io_fail(reader->error, "the file is truncated: %s is missing", field_name);
    const uint8_t *start = reader->cursor;
    for (*number = 0; reader->cursor < reader->end && isdigit(*reader->cursor);) {
        if (*number >= UINT32_MAX / 10)
            return io_fail(reader->error, "PNM: %s is too large", field_name);
        *number = *number * 10 + (uint32_t)(*reader->cursor++ - '0');
        if (is_single_digit)
            return true;
    }
    if (reader->cursor == start ||
        (reader->cursor < reader->end && !isspace(*reader->cursor) && *reader->cursor != '#'))
        return io_fail(reader->error, "PNM: %s is not an unsigned integer", field_name);
    return true;
}

static uint64_t get_binary_row_bytes(const pnm_reader *reader)
{
    uint64_t sample_count = (uint64_t)reader->width * reader->channels;
    return reader->is_bitmap ? (sample_count + 7) / 8
                             : sample_count * (reader->maxval > 255 ? 2 : 1);
}

/* One whitespace byte ends the header, but a file written in text mode on Windows has CR LF. Its
 * first line break shows that; in a header of one line, only the file's exact size can. */
static bool ends_with_crlf(const uint8_t *header, const uint8_t *end, uint64_t surplus_bytes)
{
    if (surplus_bytes == 0 || memcmp(end, "\r\n", 2) != 0)
        return false;
    for (const uint8_t *byte = header; byte < end; byte++)
        if (*byte == '\r' || *byte == '\n')
            return memcmp(byte, "\r\n", 2) == 0;
    return surplus_bytes == 1;
}

/* Leaves the reader at a raster that the file is long enough to hold. */
static bool read_header(pnm_reader *reader)
{
    const uint8_t *header = reader->cursor;
    if (!read_number(reader, "the width", false, &reader->width) ||
        !read_number(reader, "the height", false, &reader->height) ||
        (!reader->is_bitmap && !read_number(reader, "the maxval", false, &reader->maxval)))
        return false;
    if (reader->maxval < 1 || reader->maxval > UINT16_MAX)
        return io_fail(reader->error, "PNM: the maxval is %u; it must be from 1 to 65535",
                       reader->maxval);

    skip_comment(reader);
    uint64_t remaining_bytes = (uint64_t)(reader->end - reader->cursor), raster_bytes;
    uint64_t min_row_bytes = reader->is_plain ? (uint64_t)reader->width * reader->channels
                                              : get_binary_row_bytes(reader);
    if (__builtin_mul_overflow(min_row_bytes, reader->height, &raster_bytes) ||
        remaining_bytes <= raster_bytes)
        return io_fail(reader->error, "the file is truncated: too short for %ux%u pixels",
                       reader->width, reader->height);
    reader->cursor +=
        ends_with_crlf(header, reader->cursor, remaining_bytes - raster_bytes - 1) ? 2 : 1;
    return true;
}

static bool read_sample(pnm_reader *reader, uint32_t x, uint32_t *sample)
{
    if (reader->is_plain)
        return read_number(reader, "a sample", reader->is_bitmap, sample);
    if (reader->is_bitmap) {
        *sample = *reader->cursor >> (7 - x % 8) & 1;
        reader->cursor += x % 8 == 7 || x == reader->width - 1;
        return true;
    }
    *sample = *reader->cursor++;
    if (reader->maxval > 255)
        *sample = *sample << 8 | *reader->cursor++;
    return true;
}

/* The maxval is white, so samples are scaled to the type's range. In a bitmap, 1 is black. */
static bool read_raster(pnm_reader *reader, const fv_tensor *tensor)
{
    if (!reader->is_plain && reader->maxval == 255) {
        memcpy(tensor->data, reader->cursor, io_count_elements(tensor));
        return true;
    }
    uint32_t white = tensor->type == FV_U8 ? UINT8_MAX : UINT16_MAX;
    size_t index = 0;
    for (uint32_t y = 0; y < reader->height; y++) {
        for (uint32_t x = 0; x < reader->width * reader->channels; x++, index++) {
            uint32_t sample = 0;
            if (!read_sample(reader, x, &sample))
                return false;
            if (sample > reader->maxval)
                return io_fail(reader->error, "PNM: a sample is %u, above the maxval of %u", sample,
                               reader->maxval);
            sample = ((reader->is_bitmap ? !sample : sample) * white + reader->maxval / 2) /
                     reader->maxval;
            if (tensor->type == FV_U8)
                ((uint8_t *)tensor->data)[index] = (uint8_t)sample;
            else
                ((uint16_t *)tensor->data)[index] = (uint16_t)sample;
        }
    }
    skip_whitespace(reader);
    if (reader->is_plain && reader->cursor < reader->end && isdigit(*reader->cursor))
        return io_fail(reader->error, "PNM: more samples than %ux%u pixels", reader->width,
                       reader->height);
    return true;
}

bool io_decode_pnm(io_bytes file, io_array *array, io_error *error)
{
    int kind = file.size >= 2 && file.data[0] == 'P' ? file.data[1] - '0' : 0;
    if (kind < 1 || kind > 6)
        return io_fail(error, "not a PNM file");
    pnm_reader reader = {.cursor = file.data + 2,
                         .end = file.data + file.size,
                         .error = error,
                         .is_plain = kind <= 3,
                         .is_bitmap = kind % 3 == 1,
                         .channels = kind % 3 == 0 ? 3 : 1,
                         .maxval = 1};
    return read_header(&reader) &&
           io_allocate_image(array, reader.width, reader.height,
                             reader.maxval > 255 ? FV_U16 : FV_U8, (int)reader.channels, error) &&
           read_raster(&reader, &array->tensor);
}

static bool encode_netpbm(FILE *file, const fv_tensor *tensor, bool allows_gray, bool allows_color,
                          io_error *error)
{
    fv_image image;
    if (tensor->type != FV_U8 && tensor->type != FV_U16)
        return io_fail(error, "PNM holds U8 or U16, not %s; write .npy",
                       fv_type_name(tensor->type));
    if (!io_as_image(tensor, &image, error))
        return false;
    if (!(allows_gray && image.channels == 1) && !(allows_color && image.channels == 3))
        return io_fail(error, "PGM holds 1 channel and PPM 3, but the image has %d",
                       image.channels);

    fprintf(file, "P%d\n%d %d\n%d\n", image.channels == 1 ? 5 : 6, image.width, image.height,
            image.type == FV_U8 ? UINT8_MAX : UINT16_MAX);
    size_t sample_count = (size_t)image.width * (size_t)image.channels;
    for (int y = 0; y < image.height; y++) {
        if (image.type == FV_U8) {
            fwrite(fv_image_row(&image, y), 1, sample_count, file);
            continue;
        }
        const uint16_t *row = fv_image_row(&image, y);
        for (size_t x = 0; x < sample_count; x++) {
            putc_unlocked(row[x] >> 8, file);
            putc_unlocked(row[x] & 255, file);
        }
    }
    return true;
}

bool io_encode_pgm(FILE *file, const fv_tensor *tensor, io_error *error)
{
    return encode_netpbm(file, tensor, true, false, error);
}

bool io_encode_ppm(FILE *file, const fv_tensor *tensor, io_error *error)
{
    return encode_netpbm(file, tensor, false, true, error);
}

bool io_encode_pnm(FILE *file, const fv_tensor *tensor, io_error *error)
{
    return encode_netpbm(file, tensor, true, true, error);
}
