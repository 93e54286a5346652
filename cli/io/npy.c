/* NumPy's .npy, versions 1 to 3: a signature, a Python dictionary, then the elements. */
#include "formats.h"

#include <ctype.h>
#include <limits.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

static const char signature[] = {'\x93', 'N', 'U', 'M', 'P', 'Y'};

/* int64 and float64 are first loaded as eight plain bytes, then narrowed. */
static const struct dtype {
    char code[3];
    fv_type type;
} dtypes[] = {{"u1", FV_U8},  {"i1", FV_S8},  {"u2", FV_U16}, {"i2", FV_S16},
              {"f2", FV_F16}, {"u4", FV_U32}, {"i4", FV_S32}, {"f4", FV_F32},
              {"u8", FV_U64}, {"b1", FV_U8},  {"i8", FV_U64}, {"f8", FV_U64}};
enum { DTYPE_COUNT = sizeof dtypes / sizeof *dtypes, STRING_BYTES = 16 };

typedef struct header_parser {
    const uint8_t *cursor, *end;
    char descr[STRING_BYTES];
    bool has_order, is_fortran, has_shape;
    fv_tensor tensor;
} header_parser;

/* Skips whitespace, then `text` if it comes next. */
static bool consume_token(header_parser *parser, const char *text)
{
    while (parser->cursor < parser->end && isspace(*parser->cursor))
        parser->cursor++;
    size_t length = strlen(text);
    if ((size_t)(parser->end - parser->cursor) < length ||
        memcmp(parser->cursor, text, length) != 0)
        return false;
    parser->cursor += length;
    return true;
}

static bool parse_string(header_parser *parser, char string[STRING_BYTES])
{
    if (!consume_token(parser, "'") && !consume_token(parser, "\""))
        return false;
    uint8_t quote = parser->cursor[-1];
    for (int i = 0; i < STRING_BYTES && parser->cursor < parser->end && isprint(*parser->cursor);
         i++) {
        bool is_closing_quote = *parser->cursor == quote;
        string[i] = (char)(is_closing_quote ? 0 : *parser->cursor);
        parser->cursor++;
        if (is_closing_quote)
            return true;
    }
    return false;
}

static bool report_malformed_file(io_error *error)
{
    return io_fail(error, "the .npy header is malformed");
}

static bool parse_shape(header_parser *parser, io_error *error)
{
    fv_tensor *tensor = &parser->tensor;
    if (parser->has_shape || !consume_token(parser, "("))
        return report_malformed_file(error);
    parser->has_shape = true;
    for (bool has_separator = true; !consume_token(parser, ")");
         has_separator = consume_token(parser, ",")) {
        if (!has_separator || parser->cursor == parser->end || !isdigit(*parser->cursor))
            return report_malformed_file(error);
        if (tensor->rank == FV_MAX_RANK)
            return io_fail(error, "the array has more than %d dimensions", FV_MAX_RANK);
        int64_t length = 0;
        while (parser->cursor < parser->end && isdigit(*parser->cursor)) {
            length = length * 10 + (*parser->cursor++ - '0');
            if (length > INT_MAX)
                return io_fail(error, "a dimension of the array is too large");
        }
        tensor->shape[tensor->rank++] = (int)length;
        consume_token(parser, "L"); /* Python 2 marked long integers. */
    }
    return tensor->rank > 0 || io_fail(error, "the file holds a single number, not an array");
}

static bool parse_entry(header_parser *parser, io_error *error)
{
    char key[STRING_BYTES];
    if (!parse_string(parser, key) || !consume_token(parser, ":"))
        return report_malformed_file(error);
    if (strcmp(key, "shape") == 0)
        return parse_shape(parser, error);
    if (strcmp(key, "descr") == 0) {
        if (consume_token(parser, "["))
            return io_fail(error, "structured arrays are not supported");
        return parse_string(parser, parser->descr) || report_malformed_file(error);
    }
    parser->is_fortran = consume_token(parser, "True");
    parser->has_order = parser->is_fortran || consume_token(parser, "False");
    return (parser->has_order && strcmp(key, "fortran_order") == 0) || report_malformed_file(error);
}

/* Afterwards the elements start at `parser->end`. */
static bool parse_header(io_bytes file, header_parser *parser, io_error *error)
{
    if (file.size < 12)
        return io_fail(error, "the file is truncated");
    if (memcmp(file.data, signature, sizeof signature) != 0)
        return io_fail(error, "not a .npy file");
    int version = file.data[6];
    if (version < 1 || version > 3)
        return io_fail(error, ".npy version %d is not supported", version);
    size_t start = version == 1 ? 10 : 12;
    uint32_t length = 0;
    memcpy(&length, file.data + 8, start - 8);
    if (length > file.size - start)
        return io_fail(error, "the file is truncated");

    parser->cursor = file.data + start;
    parser->end = parser->cursor + length;
    if (!consume_token(parser, "{"))
        return report_malformed_file(error);
    for (bool has_separator = true; !consume_token(parser, "}");
         has_separator = consume_token(parser, ","))
        if (!(has_separator ? parse_entry(parser, error) : report_malformed_file(error)))
            return false;
    return (parser->descr[0] && parser->has_order && parser->has_shape) ||
           report_malformed_file(error);
}

static void swap_bytes(uint8_t *data, size_t count, size_t bytes)
{
    for (; count > 0; count--, data += bytes) {
        for (size_t low = 0, high = bytes - 1; low < high; low++, high--) {
            uint8_t low_byte = data[low];
            data[low] = data[high];
            data[high] = low_byte;
        }
    }
}

/* float64 becomes F32. int64 becomes S32 or, if it is too large for that, U64. */
static bool narrow_elements(io_array *array, bool is_float, io_error *error)
{
    fv_tensor wide = array->tensor, narrowed = wide;
    size_t count = io_count_elements(&wide);
    array->narrowed_from = is_float ? "float64" : "int64";
    if (!is_float) {
        bool fits_s32 = true, has_negative = false;
        for (size_t i = 0; i < count; i++) {
            int64_t value = ((const int64_t *)wide.data)[i];
            fits_s32 &= value >= INT32_MIN && value <= INT32_MAX;
            has_negative |= value < 0;
        }
        if (!fits_s32)
            return !has_negative || io_fail(error, "the int64 values fit neither S32 nor U64");
    }
    narrowed.type = is_float ? FV_F32 : FV_S32;
    if (!io_allocate_tensor(&narrowed, error))
        return false;
    array->tensor = narrowed;
    bool is_ok = true;
    for (size_t i = 0; is_ok && i < count; i++) {
        if (is_float) {
            double value = ((const double *)wide.data)[i];
            ((float *)narrowed.data)[i] = (float)value;
            if (isinf((float)value) && !isinf(value))
                is_ok = io_fail(error, "the float64 value %g does not fit F32", value);
        } else {
            ((int32_t *)narrowed.data)[i] = (int32_t)((const int64_t *)wide.data)[i];
        }
    }
    free(wide.data);
    return is_ok;
}

bool io_decode_npy(io_bytes file, io_array *array, io_error *error)
{
    header_parser parser = {0};
    if (!parse_header(file, &parser, error))
        return false;
    const char *code = parser.descr + (strchr("<>|=", parser.descr[0]) != NULL);
    for (int i = 0; i < DTYPE_COUNT; i++)
        if (strcmp(code, dtypes[i].code) == 0)
            parser.tensor.type = dtypes[i].type;
    if (!parser.tensor.type)
        return io_fail(error, "the dtype '%s' is not supported; save integers or floats",
                       parser.descr);

    size_t bytes = fv_type_bytes(parser.tensor.type), count = io_count_elements(&parser.tensor);
    if (count > (size_t)(file.data + file.size - parser.end) / bytes)
        return io_fail(error, "the file is truncated: too short for the array's shape");
    array->tensor = parser.tensor;
    if (!io_allocate_tensor(&array->tensor, error))
        return false;

    fv_tensor stored = array->tensor;
    stored.data = (void *)parser.end;
    for (int i = 0; parser.is_fortran && count > 0 && i < stored.rank; i++)
        stored.strides_bytes[i] =
            i == 0 ? (ptrdiff_t)bytes : stored.strides_bytes[i - 1] * stored.shape[i - 1];
    io_pack(&stored, array->tensor.data);
    if (parser.descr[0] == '>')
        swap_bytes(array->tensor.data, count, bytes);
    return bytes < 8 || code[0] == 'u' || narrow_elements(array, code[0] == 'f', error);
}

bool io_encode_npy(FILE *file, const fv_tensor *tensor, io_error *error)
{
    /* A multiple of 64, as the format requires, with capacity for six dimensions of ten digits. */
    enum { PREFIX_BYTES = 10, TEXT_BYTES = 192 - PREFIX_BYTES };
    fv_tensor packed = *tensor;
    if (!io_allocate_tensor(&packed, error))
        return false;
    io_pack(tensor, packed.data);

    const struct dtype *dtype = dtypes;
    while (dtype->type != tensor->type)
        dtype++;
    size_t bytes = fv_type_bytes(tensor->type);
    fprintf(file, "%.6s%c%c%c%c", signature, 1, 0, TEXT_BYTES, 0);
    int length = fprintf(file, "{'descr': '%c%s', 'fortran_order': False, 'shape': (",
                         bytes == 1 ? '|' : '<', dtype->code);
    for (int i = 0; i < tensor->rank; i++)
        length += fprintf(file, "%d, ", tensor->shape[i]);
    fprintf(file, "%-*s\n", TEXT_BYTES - length - 1, "), }");
    fwrite(packed.data, bytes, io_count_elements(&packed), file);
    free(packed.data);
    return true;
}
