/* Seeded random graphs give the bytes of the same calls made one by one, however they are run. */
#include "tests/harness/internal.h"

#include <stdlib.h>

enum { GRAPH_COUNT = 160, MAX_STEPS = 8, MAX_IMAGES = 2 + 2 * MAX_STEPS, BINS = 16 };
enum {
    BLUR,
    BLUR_IN_PLACE,
    GRADIENTS,
    BLEND,
    PAD,
    RESIZE,
    TRANSPOSE,
    WARP,
    EQUALIZE,
    COUNT_VALUES,
    OVERWRITE_INPUT,
    KIND_COUNT
};

/* One construction of a graph. The same seed in `choices` gives the same graph. */
typedef struct {
    trial choices;
    fv_context *fv;
    bool is_direct;
    fv_image images[MAX_IMAGES]; /* the first two are inputs */
    bool is_kept[MAX_IMAGES], is_written[MAX_IMAGES];
    int count;
    uint32_t histograms[MAX_STEPS][BINS];
} test_graph;

/* A direct call needs memory for every image; a pipeline gets it only for those that are kept. */
static fv_image *add_image(test_graph *graph, int width, int height, fv_type type)
{
    bool is_kept = graph->is_kept[graph->count] = random_index(&graph->choices, 3) == 0;
    graph->images[graph->count] = is_kept || graph->is_direct
                                      ? make_filled_image(width, height, type, 1, 0)
                                      : fv_wrap(NULL, width, height, 0, type, 1);
    return &graph->images[graph->count++];
}

/* Any U8 image, or one of the size of `shape`, with the newest most likely. */
static int choose_existing_image(test_graph *graph, const fv_image *shape)
{
    for (int i = random_index(&graph->choices, 2) ? graph->count - 1
                                                  : random_index(&graph->choices, graph->count);
         ; i = (i + 1) % graph->count) {
        const fv_image *image = &graph->images[i];
        if (image->type == FV_U8 &&
            (!shape || (image->width == shape->width && image->height == shape->height)))
            return i;
    }
}

static fv_status add_gradients(test_graph *graph, const fv_image *src, fv_border border)
{
    fv_image gx =
        graph->is_direct ? make_filled_image(src->width, src->height, FV_S16, 1, 0) : (fv_image){0};
    fv_image *gy = add_image(graph, src->width, src->height, FV_S16);
    fv_sobel(graph->fv, src, &gx, gy, 3, border);
    return fv_phase(graph->fv, &gx, gy, add_image(graph, src->width, src->height, FV_U8),
                    FV_PHASE_SIGNED);
}

static fv_status add_pad(test_graph *graph, const fv_image *src)
{
    fv_padding padding = {.left = 1};
    padding.top = random_index(&graph->choices, 12);
    padding.bottom = random_index(&graph->choices, 12);
    fv_border border = fv_border_of((fv_border_mode)random_index(&graph->choices, 5));
    fv_image *dst =
        add_image(graph, src->width + 1, src->height + padding.top + padding.bottom, FV_U8);
    return fv_pad(graph->fv, src, dst, padding, border);
}

static fv_status add_resize(test_graph *graph, const fv_image *src)
{
    int height =
        1 + random_index(&graph->choices, src->height < 200 ? 3 * src->height : src->height);
    fv_image *dst = add_image(graph, src->width / 2 + 1, height, FV_U8);
    return fv_resize(graph->fv, src, dst, (fv_interpolation)random_index(&graph->choices, 3));
}

static fv_status add_step(test_graph *graph, int step)
{
    int kind = random_index(&graph->choices, KIND_COUNT),
        size = RANDOM_CHOICE(&graph->choices, 3, 5), src_index = choose_existing_image(graph, NULL);
    fv_border border = fv_border_of((fv_border_mode)random_index(&graph->choices, 4));
    fv_image *src = &graph->images[src_index];
    int other_index = choose_existing_image(graph, src);
    /* An image that a stage does not read may have only one writer. */
    if (kind == OVERWRITE_INPUT && (other_index >= 2 || graph->is_written[other_index]))
        kind = BLUR;
    graph->is_written[kind == BLUR_IN_PLACE ? src_index : other_index] |=
        kind == BLUR_IN_PLACE || kind == BLEND || kind == OVERWRITE_INPUT;
    switch (kind) {
    case BLUR_IN_PLACE: return fv_gaussian(graph->fv, src, src, size, 0, border);
    case OVERWRITE_INPUT:
        return fv_gaussian(graph->fv, src, &graph->images[other_index], size, 0, border);
    case GRADIENTS: return add_gradients(graph, src, border);
    case BLEND: return fv_accumulate_weighted(graph->fv, src, &graph->images[other_index], 0.3);
    case PAD: return add_pad(graph, src);
    case RESIZE: return add_resize(graph, src);
    case TRANSPOSE:
        return fv_transpose(graph->fv, src, add_image(graph, src->height, src->width, FV_U8));
    case WARP:
        return fv_warp_affine(graph->fv, src, add_image(graph, src->width, src->height, FV_U8),
                              (const double[]){0.9, 0.2, -1, -0.1, 1.1, 2}, FV_BILINEAR, border);
    case EQUALIZE:
        return fv_equalize(graph->fv, src, add_image(graph, src->width, src->height, FV_U8));
    case COUNT_VALUES:
        return fv_histogram(graph->fv, src, NULL, graph->histograms[step], (fv_bins){BINS, 0, 256});
    default:
        return fv_gaussian(graph->fv, src, add_image(graph, src->width, src->height, FV_U8), size,
                           0, border);
    }
}

/* Runs the graph of this seed: directly with no workers, or else as a pipeline. */
static void build_graph(test_graph *graph, fv_context *fv, uint64_t seed, int workers,
                        bool is_fused)
{
    *graph = (test_graph){.choices.random = seed,
                          .fv = fv,
                          .is_direct = workers == 0,
                          .count = 2,
                          .is_kept = {true, true}};
    use_test_workers(fv, graph->is_direct ? 1 : workers);
    fv_pipeline *pipeline = graph->is_direct ? NULL : fv_pipeline_create(fv);
    int width = RANDOM_CHOICE(&graph->choices, 1, 5, 40, 1100),
        height = 1 + random_index(&graph->choices, width > 1000 ? 50 : 300);
    for (int i = 0; i < 2; i++) {
        graph->images[i] = make_noise_image(width, height, FV_U8, 1, seed + (uint64_t)i);
        fv_pipeline_input(pipeline, &graph->images[i]);
    }
    graph->fv = pipeline ? fv_pipeline_recorder(pipeline) : fv;
    for (int step = 0, step_count = 1 + random_index(&graph->choices, MAX_STEPS); step < step_count;
         step++)
        assert_ok(graph->fv, add_step(graph, step));
    if (pipeline) {
        fv_pipeline_use_fusion(pipeline, is_fused);
        assert_ok(fv, fv_pipeline_finish(pipeline));
        assert_ok(fv, fv_pipeline_run(pipeline));
        fv_pipeline_destroy(pipeline);
    }
}

static void random_graphs_match_direct_calls(fv_context *fv)
{
    static test_graph expected, actual;
    const char *seed_text = getenv("FOVEA_SEED");
    uint64_t first = seed_text ? strtoull(seed_text, NULL, 0) * GRAPH_COUNT : 0;
    for (uint64_t seed = first; seed < first + GRAPH_COUNT; seed++) {
        int mark = get_memory_mark();
        build_graph(&expected, fv, seed, 0, false);
        for (int mode = 0; mode < 3; mode++) {
            build_graph(&actual, fv, seed, mode == 0 ? 1 : 2 + (int)(seed % 7), mode < 2);
            for (int i = 0; i < actual.count; i++) {
                const char *difference =
                    actual.is_kept[i]
                        ? find_first_difference(&actual.images[i], &expected.images[i])
                        : NULL;
                if (difference)
                    fail_msg("graph %llu, mode %d, image %d: %s", (unsigned long long)seed, mode, i,
                             difference);
            }
            assert_memory_equal(actual.histograms, expected.histograms, sizeof actual.histograms);
        }
        release_memory(mark);
    }
}

TEST_SUITE
{
    static const unit_test unit_tests[] = {
        {"random_graphs_match_direct_calls", random_graphs_match_direct_calls, .once = true}};
    REGISTER_UNIT_TESTS(unit_tests);
}
