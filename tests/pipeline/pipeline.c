/* Recording, binding, and the errors of bad graphs. */
#include "tests/harness/harness.h"

#define REPLICATE fv_border_of(FV_BORDER_REPLICATE)

typedef struct {
    fv_pipeline *pipeline;
    fv_context *record;
    fv_image frame, blurred, gx, gy, strength;
    fv_slot input_slot, output_slot;
} edge_graph;

static edge_graph record_edges(fv_context *fv, int width, int height)
{
    edge_graph graph = {.pipeline = fv_pipeline_create(fv),
                        .frame = fv_wrap(NULL, width, height, 0, FV_U8, 1)};
    graph.record = fv_pipeline_recorder(graph.pipeline);
    graph.input_slot = fv_pipeline_input(graph.pipeline, &graph.frame);
    fv_gaussian(graph.record, &graph.frame, &graph.blurred, 5, 0, REPLICATE);
    fv_sobel(graph.record, &graph.blurred, &graph.gx, &graph.gy, 3, REPLICATE);
    fv_magnitude(graph.record, &graph.gx, &graph.gy, &graph.strength, FV_L2);
    graph.output_slot = fv_pipeline_output(graph.pipeline, &graph.strength);
    return graph;
}

static fv_image compute_edges_directly(fv_context *fv, const fv_image *src)
{
    fv_image blurred = make_filled_image(src->width, src->height, FV_U8, 1, 0);
    fv_image gx = make_filled_image(src->width, src->height, FV_S16, 1, 0);
    fv_image gy = make_filled_image(src->width, src->height, FV_S16, 1, 0);
    assert_ok(fv, fv_gaussian(fv, src, &blurred, 5, 0, REPLICATE));
    assert_ok(fv, fv_sobel(fv, &blurred, &gx, &gy, 3, REPLICATE));
    assert_ok(fv, fv_magnitude(fv, &gx, &gy, &gx, FV_L2));
    return gx;
}

static void runs_on_each_new_binding(fv_context *fv)
{
    edge_graph graph = record_edges(fv, 70, 90);
    assert_ok(fv, fv_pipeline_finish(graph.pipeline));
    for (int frame = 0; frame < 3; frame++) {
        fv_image wide = make_noise_image(70 + frame, 90, FV_U8, 1, (uint64_t)frame);
        fv_image src = fv_crop(&wide, frame, 0, 70, 90),
                 dst = make_filled_image(70, 90, FV_S16, 1, 0);
        fv_image expected = compute_edges_directly(fv, &src);
        assert_ok(fv, fv_pipeline_bind(graph.pipeline, graph.input_slot, &src));
        assert_ok(fv, fv_pipeline_bind(graph.pipeline, graph.output_slot, &dst));
        assert_ok(fv, fv_pipeline_run(graph.pipeline));
        assert_same_image(&dst, &expected);
    }
    fv_pipeline_destroy(graph.pipeline);
}

static void windows_cover_the_image(fv_context *fv)
{
    use_serial_workers(fv, 2);
    edge_graph graph = record_edges(fv, 40, 200);
    fv_image src = make_noise_image(40, 200, FV_U8, 1, 1),
             dst = make_filled_image(40, 200, FV_S16, 1, -1);
    fv_pipeline_bind(graph.pipeline, graph.input_slot, &src);
    fv_pipeline_bind(graph.pipeline, graph.output_slot, &dst);
    assert_ok(fv, fv_pipeline_finish(graph.pipeline));
    assert_ok(fv, fv_pipeline_run_window(graph.pipeline, 1, (fv_window){77, 200}));
    fv_image above = fv_crop(&dst, 0, 0, 40, 77), expected = compute_edges_directly(fv, &src);
    assert_elements(&above, -1);
    assert_ok(fv, fv_pipeline_run_window(graph.pipeline, 0, (fv_window){0, 77}));
    assert_same_image(&dst, &expected);
    assert_rejected(fv, FV_ERROR_RANGE, "worker is 2",
                    fv_pipeline_run_window(graph.pipeline, 2, (fv_window){0, 1}));
    assert_rejected(fv, FV_ERROR_RANGE, "but magnitude has 200",
                    fv_pipeline_run_window(graph.pipeline, 0, (fv_window){0, 201}));
    fv_use_window(fv, &(fv_window){0, 8});
    assert_rejected(fv, FV_ERROR_OVERLAP, "filters in place",
                    fv_gaussian(fv, &src, &src, 3, 0, REPLICATE));
    fv_pipeline_destroy(graph.pipeline);
}

static void memory_does_not_grow_with_height(fv_context *fv)
{
    edge_graph height_720 = record_edges(fv, 1280, 720),
               max_height = record_edges(fv, 1280, FV_MAX_SIDE);
    assert_ok(fv, fv_pipeline_finish(height_720.pipeline));
    assert_ok(fv, fv_pipeline_finish(max_height.pipeline));
    fv_pipeline_memory memory = fv_pipeline_memory_used(max_height.pipeline);
    assert_int_equal(memory.total_bytes, fv_pipeline_memory_used(height_720.pipeline).total_bytes);
    assert_in_range(memory.worker_bytes, 1280, 256 * 1024);
    fv_pipeline_destroy(max_height.pipeline);
    fv_pipeline_destroy(height_720.pipeline);
}

static void describes_its_stages(fv_context *fv)
{
    fv_restrict_features(fv, 0);
    edge_graph graph = record_edges(fv, 1280, 720);
    assert_ok(fv, fv_pipeline_finish(graph.pipeline));
    char text[1024], start[8];
    size_t length = fv_pipeline_describe(graph.pipeline, text, sizeof text);
    assert_int_equal(length, strlen(text));
    assert_non_null(strstr(text, "stage 2: fv_sobel (scalar) -> gx 1280x720x1 S16 in a ring of"));
    assert_null(strstr(text, "pass 2"));
    assert_int_equal(fv_pipeline_describe(graph.pipeline, start, sizeof start), length);
    assert_string_equal(start, "pass 1:");
    fv_pipeline_destroy(graph.pipeline);
}

static void misuse_names_the_stage(fv_context *fv)
{
    edge_graph graph = record_edges(fv, 8, 8);
    fv_image src = make_filled_image(8, 8, FV_U8, 1, 1),
             dst = make_filled_image(8, 8, FV_S16, 1, 7);
    fv_image small = fv_crop(&src, 0, 0, 8, 7), inside = fv_wrap(dst.data, 8, 8, 0, FV_U8, 1);
    assert_rejected(fv, FV_ERROR_PIPELINE, "still recording, after stage 3 (fv_magnitude)",
                    fv_pipeline_run(graph.pipeline));
    assert_ok(fv, fv_pipeline_bind(graph.pipeline, graph.output_slot, &dst));
    assert_ok(fv, fv_pipeline_finish(graph.pipeline));
    assert_rejected(fv, FV_ERROR_PIPELINE, "src of stage 1 (fv_gaussian) is not bound",
                    fv_pipeline_run(graph.pipeline));
    assert_rejected(fv, FV_ERROR_SHAPE, "image is 8x7, not 8x8, for src of stage 1 (fv_gaussian)",
                    fv_pipeline_bind(graph.pipeline, graph.input_slot, &small));
    assert_rejected(fv, FV_ERROR_PIPELINE, "slot 99", fv_pipeline_bind(graph.pipeline, 99, &src));
    assert_ok(fv, fv_pipeline_bind(graph.pipeline, graph.input_slot, &inside));
    assert_rejected(fv, FV_ERROR_OVERLAP,
                    "magnitude of stage 3 (fv_magnitude) overlaps src of stage 1",
                    fv_pipeline_run(graph.pipeline));
    assert_rejected(fv, FV_ERROR_PIPELINE, "already finished", fv_pipeline_finish(graph.pipeline));
    assert_rejected(graph.record, FV_ERROR_PIPELINE, "is finished",
                    fv_gaussian(graph.record, &src, &(fv_image){0}, 3, 0, REPLICATE));
    assert_elements(&dst, 7);
    assert_ok(fv, fv_pipeline_bind(graph.pipeline, graph.input_slot, &src));
    assert_ok(fv, fv_pipeline_run(graph.pipeline));
    assert_elements(&dst, 0);
    fv_pipeline_destroy(graph.pipeline);
}

/* Records a bad stage and then a good one, and expects the first error from the finish. */
static void expect_bad_graph(fv_context *fv, edge_graph *graph, const fv_image *src, fv_image *dst,
                             const char *expected_message)
{
    fv_gaussian(graph->record, src, dst, 3, 0, REPLICATE);
    fv_gaussian(graph->record, &graph->frame, &(fv_image){0}, 3, 0, REPLICATE);
    assert_rejected(fv, FV_ERROR_PIPELINE, expected_message, fv_pipeline_finish(graph->pipeline));
    assert_rejected(fv, FV_ERROR_PIPELINE, expected_message, fv_pipeline_run(graph->pipeline));
    fv_pipeline_destroy(graph->pipeline);
    *graph = record_edges(fv, 8, 8);
}

static void bad_graphs_name_the_stage(fv_context *fv)
{
    edge_graph graph = record_edges(fv, 8, 8);
    fv_image shaped = fv_wrap(NULL, 8, 8, 0, FV_U8, 1), stale = graph.blurred;
    expect_bad_graph(fv, &graph, &(fv_image){0}, &(fv_image){0},
                     "fv_gaussian: src is empty: nothing produces it");
    expect_bad_graph(fv, &graph, &shaped, &(fv_image){0},
                     "fv_gaussian: src of stage 4 is not a declared");
    expect_bad_graph(fv, &graph, &stale, &(fv_image){0}, "nothing produces it");
    fv_image modified = graph.blurred;
    modified.channels = 2;
    expect_bad_graph(fv, &graph, &modified, &(fv_image){0}, "src of stage 4 is a modified copy");
    assert_true(fv_pipeline_output(graph.pipeline, &graph.frame) < 0);
    assert_rejected(fv, FV_ERROR_PIPELINE, "no stage has written",
                    fv_pipeline_finish(graph.pipeline));
    fv_pipeline_destroy(graph.pipeline);
}

static void results_can_be_rebound(fv_context *fv)
{
    fv_image src = ROW(FV_U8, 1, 200, 201), first = ROW(FV_U32, 9, 9), second = ROW(FV_U32, 9, 9);
    fv_pipeline *pipeline = fv_pipeline_create(fv);
    fv_histogram(fv_pipeline_recorder(pipeline), &src, NULL, first.data, (fv_bins){2, 0, 256});
    fv_slot counts = fv_pipeline_value(pipeline, first.data);
    assert_ok(fv, fv_pipeline_finish(pipeline));
    assert_ok(fv, fv_pipeline_bind_value(pipeline, counts, second.data));
    assert_ok(fv, fv_pipeline_run(pipeline));
    assert_elements(&first, 9, 9);
    assert_elements(&second, 1, 2);
    assert_rejected(fv, FV_ERROR_NULL, "argument is null",
                    fv_pipeline_bind_value(pipeline, counts, NULL));
    fv_pipeline_destroy(pipeline);
}

static void tensors_chain_and_rebind(fv_context *fv)
{
    fv_image src = ROW(FV_S16, 1, 2), dst = make_filled_image(5, 1, FV_S16, 1, 0);
    fv_tensor in = fv_wrap_tensor(NULL, FV_S16, 1, &src.width), middle = {0}, out = {0};
    fv_pipeline *pipeline = fv_pipeline_create(fv);
    fv_context *record = fv_pipeline_recorder(pipeline);
    const int one = 1, none = 0;
    fv_slot in_slot = fv_pipeline_input_tensor(pipeline, &in);
    fv_pad_tensor(record, &in, &middle, &one, &none, fv_border_constant(7));
    fv_pad_tensor(record, &middle, &out, &one, &one, fv_border_of(FV_BORDER_WRAP));
    fv_slot out_slot = fv_pipeline_output_tensor(pipeline, &out);
    assert_ok(fv, fv_pipeline_finish(pipeline));
    in.data = src.data;
    out.data = dst.data;
    assert_rejected(fv, FV_ERROR_SHAPE, "for src of stage 1",
                    fv_pipeline_bind_tensor(pipeline, in_slot, &out));
    assert_ok(fv, fv_pipeline_bind_tensor(pipeline, in_slot, &in));
    assert_ok(fv, fv_pipeline_bind_tensor(pipeline, out_slot, &out));
    assert_ok(fv, fv_pipeline_run(pipeline));
    assert_elements(&dst, 2, 7, 1, 2, 7);
    fv_pipeline_destroy(pipeline);
}

TEST_SUITE
{
    static const unit_test unit_tests[] = {
        UNIT_TEST(runs_on_each_new_binding),         UNIT_TEST(windows_cover_the_image),
        UNIT_TEST(memory_does_not_grow_with_height), UNIT_TEST(describes_its_stages),
        UNIT_TEST(misuse_names_the_stage),           UNIT_TEST(bad_graphs_name_the_stage),
        UNIT_TEST(results_can_be_rebound),           UNIT_TEST(tensors_chain_and_rebind)};
    REGISTER_UNIT_TESTS(unit_tests);
}
