/* Records blur, gradients and edge strength once, prints the plan, and runs it fused.
 *
 *     edges INPUT OUTPUT */
#include "examples/example.h"

static bool find_edges(fv_context *fv, const fv_image *frame, const char *path, io_error *error)
{
    fv_pipeline *edges = fv_pipeline_create(fv);
    fv_context *record = fv_pipeline_recorder(edges);
    fv_border border = fv_border_of(FV_BORDER_REPLICATE);

    /* Only the input's shape matters while recording. Empty images get inferred shapes. */
    fv_image input = fv_wrap(NULL, frame->width, frame->height, 0, frame->type, frame->channels);
    fv_image blurred = {0}, gx = {0}, gy = {0}, strength = {0}, marked = {0};
    fv_slot input_slot = fv_pipeline_input(edges, &input);
    fv_gaussian(record, &input, &blurred, 5, 0, border);
    fv_sobel(record, &blurred, &gx, &gy, 3, border);
    fv_magnitude(record, &gx, &gy, &strength, FV_L2);
    fv_compare(record, &strength, fv_operand_constant(80), &marked, FV_GREATER);
    fv_slot output_slot = fv_pipeline_output(edges, &marked);

    /* A camera loop repeats the binding and the run, which allocate nothing. */
    fv_image result = create_image(frame->width, frame->height, FV_U8, frame->channels);
    bool is_ok = check_status(fv, fv_pipeline_finish(edges), error) &&
                 check_status(fv, fv_pipeline_bind(edges, input_slot, frame), error) &&
                 check_status(fv, fv_pipeline_bind(edges, output_slot, &result), error) &&
                 check_status(fv, fv_pipeline_run(edges), error) &&
                 io_write_image(path, &result, error);
    if (is_ok) {
        char plan[2048];
        fv_pipeline_describe(edges, plan, sizeof plan);
        fputs(plan, stdout);
    }
    free(result.data);
    fv_pipeline_destroy(edges);
    return is_ok;
}

int main(int argc, char **argv)
{
    return run_example(argc, argv, "edges", 1, find_edges);
}
