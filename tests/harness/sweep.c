/* Runs generated calls between the cycle model's marks, for bench/driver/sweep.py to count:
 *
 *     test_NAME --sweep CASES RUN...      RUN is WIDTH,HEIGHT,ROW_PADDING,FEATURES,IN_PIPELINE
 *
 * A case has the same seed in every run, so its types and parameters are the same too. An
 * operation that is COST_BY_INPUT is left out of runs whose width is not that of the first. */
#include "bench/model/marks.h"
#include "tests/harness/internal.h"

#include <stdlib.h>

enum { WIDTH, HEIGHT, PADDING, FEATURES, IN_PIPELINE, FIELD_COUNT };

static void pad_rows(fv_image *image, size_t padding_bytes)
{
    size_t row_bytes = get_row_bytes(image), stride = row_bytes + padding_bytes;
    uint8_t *data = allocate_test_memory(stride * (size_t)image->height);
    for (int y = 0; image->data && y < image->height; y++)
        memcpy(data + (size_t)y * stride, fv_image_row(image, y), row_bytes);
    image->data = data;
    image->stride_bytes = (ptrdiff_t)stride;
}

static void measure_case(const operation *op, int case_index, const char *run, const long *fields,
                         fv_context *fv)
{
    trial t = {.width = (int)fields[WIDTH],
               .height = (int)fields[HEIGHT],
               .is_sweep = true,
               .random = 0x1000003u * (uint64_t)(case_index + 1)};
    op->generate(&t);
    for (int i = 0; fields[PADDING] && i < t.inputs; i++)
        pad_rows(&t.in[i], (size_t)fields[PADDING]);
    for (int i = 0; fields[PADDING] && i < t.outputs; i++)
        pad_rows(&t.out[i], (size_t)fields[PADDING]);
    char name[256];
    (void)snprintf(name, sizeof name, "%s;%d;%s;%sx%d>%sx%d,views=%d,border=%d", op->name,
                   case_index, run, fv_type_name(t.in[0].type), t.in[0].channels,
                   fv_type_name(t.out[0].type), t.out[0].channels, t.inputs + t.outputs,
                   (int)t.border.mode);
    for (char *space; (space = strchr(name, ' '));)
        *space = '_';

    fv_restrict_features(fv, (unsigned)fields[FEATURES]);
    fv_pipeline *pipeline = fields[IN_PIPELINE] ? fv_pipeline_create(fv) : NULL;
    if (pipeline) {
        op->call(fv_pipeline_recorder(pipeline), &t);
        fv_pipeline_finish(pipeline);
    }
    bool is_sized_by_output = t.outputs && !(t.raw_outputs & 1);
    long pixel_count = is_sized_by_output ? (long)t.out[0].width * t.out[0].height : 0;
    model_begin(name,
                pixel_count > (long)t.width * t.height ? pixel_count : (long)t.width * t.height);
    fv_status status = pipeline ? fv_pipeline_run(pipeline) : op->call(fv, &t);
    model_end();
    bool is_plain_copy = may_run_scalar(op, &t) && fields[FEATURES] == FV_CPU_NEON &&
                         strcmp(fv_last_variant(fv), "scalar") == 0;
    if (status != FV_OK || is_plain_copy) { /* a region of 0 units discards the call */
        model_begin(name, 0);
        model_end();
    }
    fv_pipeline_destroy(pipeline);
}

int sweep_operations(const operation *operations, int count, int case_count, char **runs)
{
    /* A fixed block leaves the allocator out of the counts. */
    fv_options options = {.block_bytes = (size_t)256 << 20};
    options.block = malloc(options.block_bytes);
    fv_context *fv = fv_create(&options);
    long first_width = strtol(*runs, NULL, 10);
    for (; *runs; runs++) {
        long fields[FIELD_COUNT];
        char *cursor = *runs;
        for (int i = 0; i < FIELD_COUNT; i++)
            fields[i] = strtol(cursor + (*cursor == ','), &cursor, 10);
        for (int i = 0; i < count * case_count; i++) {
            if (operations[i / case_count].flags & COST_BY_INPUT && fields[WIDTH] != first_width)
                continue;
            measure_case(&operations[i / case_count], i % case_count, *runs, fields, fv);
            release_memory(0);
        }
    }
    fv_destroy(fv);
    free(options.block);
    return 0;
}
