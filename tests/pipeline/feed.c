/* Parameters that change between runs, or come from an earlier stage. */
#include "tests/harness/harness.h"

#define REPLICATE fv_border_of(FV_BORDER_REPLICATE)

typedef struct {
    fv_image src, dst;
} image_pair;

static image_pair make_pair(fv_image src)
{
    return (image_pair){src, make_filled_image(src.width, src.height, src.type, 1, 7)};
}

static fv_status binarize_image(fv_context *fv, const void *threshold, void *user)
{
    image_pair *images = user;
    return fv_threshold(fv, &images->src, &images->dst, *(const int *)threshold, 1, FV_BINARY);
}

static void otsu_feeds_a_threshold(fv_context *fv)
{
    image_pair images = make_pair(ROW(FV_U8, 10, 20, 100, 110));
    fv_image brighter = ROW(FV_U8, 110, 120, 200, 210);
    uint32_t counts[256];
    int threshold = 0;
    fv_pipeline *pipeline = fv_pipeline_create(fv);
    fv_slot input = fv_pipeline_input(pipeline, &images.src);
    fv_histogram(fv_pipeline_recorder(pipeline), &images.src, NULL, counts, (fv_bins){256, 0, 256});
    fv_otsu(fv_pipeline_recorder(pipeline), counts, 256, &threshold);
    fv_slot slot =
        fv_pipeline_parameters(pipeline, binarize_image, &images, &threshold, sizeof threshold);
    assert_ok(fv, fv_pipeline_finish(pipeline));
    for (int run = 0; run < 2; run++) {
        assert_ok(fv, fv_pipeline_run(pipeline));
        assert_int_equal(threshold, run ? 120 : 20);
        assert_elements(&images.dst, 0, 0, 1, 1);
        assert_ok(fv, fv_pipeline_bind(pipeline, input, &brighter));
    }
    assert_rejected(fv, FV_ERROR_PIPELINE, "from stage 2 (fv_otsu)",
                    fv_pipeline_set_parameters(pipeline, slot, &threshold, sizeof threshold));
    fv_pipeline_destroy(pipeline);
}

typedef struct {
    double low, gain, border;
    int size;
} edge_settings;

/* A composite with virtual images, a constant operand and a border. */
static fv_status find_edges(fv_context *fv, const void *values, void *user)
{
    const edge_settings *settings = values;
    image_pair *images = user;
    fv_image scaled = fv_wrap(NULL, images->src.width, images->src.height, 0, FV_U8, 1);
    if (!images->src.id) /* a direct call */
        scaled = make_filled_image(scaled.width, scaled.height, FV_U8, 1, 0);
    fv_multiply(fv, &images->src, fv_operand_constant(2), &scaled, settings->gain);
    fv_box(fv, &scaled, &scaled, settings->size, settings->size,
           fv_border_constant(settings->border));
    return fv_canny(fv, &scaled, &images->dst, settings->low, 2 * settings->low, 3, FV_L1);
}

static void parameters_change_without_allocation(fv_context *fv)
{
    image_pair recorded = make_pair(make_noise_image(90, 70, FV_U8, 1, 1)),
               direct = make_pair(recorded.src);
    const edge_settings settings[] = {{20, 0.5, 0, 5}, {35, 0.4, 200, 5}, {5, 0.1, 90, 5}};
    fv_pipeline *pipeline = fv_pipeline_create(fv);
    fv_pipeline_input(pipeline, &recorded.src);
    fv_slot slot =
        fv_pipeline_parameters(pipeline, find_edges, &recorded, settings, sizeof *settings);
    assert_ok(fv, fv_pipeline_finish(pipeline));
    size_t bytes = fv_pipeline_memory_used(pipeline).total_bytes;
    for (int i = 0; i < COUNT(settings); i++) {
        assert_ok(fv, fv_pipeline_set_parameters(pipeline, slot, &settings[i], sizeof *settings));
        /* Each of these is valid up to its last stage, and must leave all stages as they were. */
        assert_rejected(fv, FV_ERROR_RANGE, "low is -1",
                        fv_pipeline_set_parameters(pipeline, slot, &(edge_settings){-1, 0.9, 0, 5},
                                                   sizeof *settings));
        assert_rejected(fv, FV_ERROR_PIPELINE,
                        "would change the rows that it reads, for stage 2 (fv_box)",
                        fv_pipeline_set_parameters(pipeline, slot, &(edge_settings){9, 0.9, 0, 7},
                                                   sizeof *settings));
        assert_ok(fv, fv_pipeline_run(pipeline));
        assert_ok(fv, find_edges(fv, &settings[i], &direct));
        assert_same_image(&recorded.dst, &direct.dst);
    }
    assert_int_equal(fv_pipeline_memory_used(pipeline).total_bytes, bytes);
    assert_rejected(fv, FV_ERROR_RANGE, "bytes is 4",
                    fv_pipeline_set_parameters(pipeline, slot, settings, 4));
    fv_pipeline_destroy(pipeline);
}

static fv_status blend_with_constant(fv_context *fv, const void *alpha, void *user)
{
    image_pair *images = user;
    return fv_blend(fv, &images->src, fv_operand_constant(200), &images->dst,
                    *(const double *)alpha);
}

static void an_invalid_fed_value_stops_the_run(fv_context *fv)
{
    image_pair images = make_pair(ROW(FV_U8, 100));
    fv_image weight = ROW(FV_F32, 3);
    double mean = 0;
    fv_pipeline *pipeline = fv_pipeline_create(fv);
    fv_sum(fv_pipeline_recorder(pipeline), &weight, NULL, &mean);
    fv_pipeline_parameters(pipeline, blend_with_constant, &images, &mean, sizeof mean);
    assert_ok(fv, fv_pipeline_finish(pipeline));
    assert_rejected(fv, FV_ERROR_RANGE, "alpha is 3, not from 0 to 1, for stage 2 (fv_blend)",
                    fv_pipeline_run(pipeline));
    assert_elements(&images.dst, 7);
    set_element(&weight, 0, 0, 0, 0.5);
    assert_ok(fv, fv_pipeline_run(pipeline));
    assert_elements(&images.dst, 150);
    fv_pipeline_destroy(pipeline);
}

static void arrays_follow_the_results_that_they_point_to(fv_context *fv)
{
    image_pair range = make_pair(ROW(FV_U8, 10, 20, 100, 110)), shifted = make_pair(range.src);
    fv_image filled = ROW(FV_U8, 0), shift = ROW(FV_F32, 1),
             table = make_filled_image(256, 1, FV_U8, 1, 0);
    fv_image looked_up = ROW(FV_U8, 0, 0, 0, 0);
    double mean = 0, stddev, matrix[6] = {1, 0, 0, 0, 1, 0};
    fv_pipeline *pipeline = fv_pipeline_create(fv);
    fv_context *record = fv_pipeline_recorder(pipeline);
    fv_mean_stddev(record, &range.src, NULL, &mean, &stddev);
    fv_threshold_range(record, &range.src, &range.dst, &mean, (const double[]){105});
    fv_fill(record, &filled, &mean);
    fv_sum(record, &shift, NULL, &matrix[2]);
    fv_warp_affine(record, &shifted.src, &shifted.dst, matrix, FV_NEAREST, REPLICATE);
    fv_fill(record, &table, (const double[]){9});
    fv_lookup(record, &range.src, &looked_up, table.data);
    fv_not(record, &table, &table);
    assert_ok(fv, fv_pipeline_finish(pipeline));
    assert_ok(fv, fv_pipeline_run(pipeline));
    assert_elements(&range.dst, 0, 0, 255, 0);
    assert_elements(&filled, 60);
    assert_elements(&shifted.dst, 20, 100, 110, 110);
    assert_elements(&looked_up, 9);
    set_element(&shift, 0, 0, 0, INFINITY);
    assert_rejected(fv, FV_ERROR_RANGE, "for matrix of stage 5 (fv_warp_affine)",
                    fv_pipeline_run(pipeline));
    assert_elements(&shifted.dst, 20, 100, 110, 110);
    fv_pipeline_destroy(pipeline);
}

static void a_slot_covers_only_the_calls_before_it(fv_context *fv)
{
    image_pair first = make_pair(ROW(FV_U8, 1, 2, 3)), second = make_pair(first.src);
    const double identity[6] = {1, 0, 0, 0, 1, 0}, shift[6] = {1, 0, 1, 0, 1, 0};
    fv_pipeline *pipeline = fv_pipeline_create(fv);
    fv_warp_affine(fv_pipeline_recorder(pipeline), &first.src, &first.dst, identity, FV_NEAREST,
                   REPLICATE);
    fv_slot slot = fv_pipeline_value(pipeline, identity);
    fv_warp_affine(fv_pipeline_recorder(pipeline), &second.src, &second.dst, identity, FV_NEAREST,
                   REPLICATE);
    assert_ok(fv, fv_pipeline_finish(pipeline));
    assert_ok(fv, fv_pipeline_bind_value(pipeline, slot, shift));
    assert_ok(fv, fv_pipeline_run(pipeline));
    assert_elements(&first.dst, 2, 3, 3);
    assert_elements(&second.dst, 1, 2, 3);
    fv_pipeline_destroy(pipeline);
}

static void lists_are_checked_where_they_are_rebound(fv_context *fv)
{
    fv_image src = make_noise_image(32, 32, FV_U8, 1, 1), blurred = {0};
    static fv_descriptor descriptors[3][20];
    fv_descriptors queries = {descriptors[0], 20, 20}, candidates = {descriptors[1], 20, 20};
    fv_matches matches = {allocate_test_memory(5 * sizeof(fv_match)), 5};
    fv_components components = {allocate_test_memory(4 * sizeof(fv_component)), 4};
    fv_pipeline *pipeline = fv_pipeline_create(fv);
    fv_context *record = fv_pipeline_recorder(pipeline);
    fv_match_hamming(record, &queries, &candidates, &matches, (fv_match_checks){0});
    fv_gaussian(record, &src, &blurred, 3, 0, REPLICATE);
    fv_connected_components(record, &blurred, NULL, &components, 8);
    assert_ok(fv, fv_pipeline_finish(pipeline));
    fv_descriptors next_queries = {descriptors[2], 20, 20};
    assert_ok(
        fv, fv_pipeline_bind_value(pipeline, fv_pipeline_value(pipeline, &queries), &next_queries));
    assert_ok(fv, fv_pipeline_run(pipeline));
    fv_components on_image = {src.data, 4};
    assert_ok(
        fv, fv_pipeline_bind_value(pipeline, fv_pipeline_value(pipeline, &components), &on_image));
    assert_rejected(fv, FV_ERROR_OVERLAP, "an item of components", fv_pipeline_run(pipeline));
    fv_pipeline_destroy(pipeline);
}

TEST_SUITE
{
    static const unit_test unit_tests[] = {UNIT_TEST(otsu_feeds_a_threshold),
                                           UNIT_TEST(parameters_change_without_allocation),
                                           UNIT_TEST(an_invalid_fed_value_stops_the_run),
                                           UNIT_TEST(arrays_follow_the_results_that_they_point_to),
                                           UNIT_TEST(a_slot_covers_only_the_calls_before_it),
                                           UNIT_TEST(lists_are_checked_where_they_are_rebound)};
    REGISTER_UNIT_TESTS(unit_tests);
}
