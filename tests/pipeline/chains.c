/* Seeded random chains of every operation that any test file registers give the bytes of the same
 * direct calls: with in-place steps, reused images, crops, virtual images, rebinding, windows, real
 * threads and a fixed block. */
#include "src/base/context.h"
#include "tests/harness/internal.h"

#include <stdio.h>
#include <stdlib.h>

enum { CHAIN_COUNT = 400, MAX_STAGES = 8, MAX_IMAGES = 2 * MAX_STAGES * MAX_VIEWS };

typedef struct {
    fv_image pixels;  /* its memory; a recorded virtual image has none */
    fv_image view;    /* what calls are given: `pixels`, a shape, or a buffer that is rebound */
    fv_image initial; /* `pixels` before the run */
    fv_slot slot;     /* or -1 */
    bool is_virtual;
} chain_image;

typedef struct {
    int image, x, y; /* `image` is -1 for a new one */
} view_choice;

/* One construction of a chain. The same seed gives the same calls, with or without a pipeline. */
typedef struct {
    trial choices;
    fv_pipeline *pipeline;
    bool prefers_windows; /* few uniformly chosen chains can be split */
    chain_image images[MAX_IMAGES];
    int image_count, stage_count;
    const operation *operations[MAX_STAGES];
    trial trials[MAX_STAGES];
    view_choice outputs[MAX_STAGES][MAX_VIEWS];
} chain;

/* An earlier image, the newest first, that has a crop with the shape of `shape`. */
static view_choice choose_existing_view(chain *sequence, const fv_image *shape,
                                        const bool *is_excluded)
{
    int start = random_index(&sequence->choices, 3) || !sequence->image_count
                    ? 0
                    : random_index(&sequence->choices, sequence->image_count);
    for (int i = sequence->image_count - 1 - start; i >= 0; i--) {
        const fv_image *image = &sequence->images[i].pixels;
        if (image->type != shape->type || image->channels != shape->channels ||
            image->width < shape->width || image->height < shape->height ||
            (is_excluded && is_excluded[i]))
            continue;
        int x = random_index(&sequence->choices, image->width - shape->width + 1);
        return (view_choice){i, x,
                             random_index(&sequence->choices, image->height - shape->height + 1)};
    }
    return (view_choice){-1};
}

static view_choice add_image(chain *sequence, const fv_image *contents, bool is_read)
{
    chain_image *image = &sequence->images[sequence->image_count];
    int kind = random_index(&sequence->choices, 3);
    *image = (chain_image){copy_to_guarded_memory(&sequence->choices, contents, false, false),
                           .initial = *contents, .slot = -1, .is_virtual = !is_read && kind == 0};
    fv_image first_binding = copy_to_guarded_memory(&sequence->choices, contents, false, true);
    image->view = image->pixels;
    if (sequence->pipeline && (image->is_virtual || kind == 1)) {
        image->view = first_binding;
        if (image->is_virtual || sequence->image_count % 2)
            image->view = fv_wrap(NULL, contents->width, contents->height, 0, contents->type,
                                  contents->channels);
        if (!image->is_virtual)
            image->slot = is_read ? fv_pipeline_input(sequence->pipeline, &image->view) : 0;
    }
    return (view_choice){sequence->image_count++};
}

static fv_image get_view(const chain *sequence, view_choice choice, const fv_image *shape)
{
    fv_image view = fv_crop(&sequence->images[choice.image].view, choice.x, choice.y, shape->width,
                            shape->height);
    view.type = shape->type;
    view.channels = shape->channels;
    return view;
}

static fv_status add_stage(chain *sequence, fv_context *fv, int operation_count, int width,
                           int height)
{
    int stage = sequence->stage_count++;
    const operation *op;
    do
        op = sequence->operations[stage] =
            get_registered_operation(random_index(&sequence->choices, operation_count));
    while (sequence->prefers_windows && op->flags & (NO_WINDOWS | SIZED_BY_CALLER));
    trial *t = &sequence->trials[stage];
    *t = (trial){.width = op->max_width && op->max_width < width ? op->max_width : width,
                 .height = op->max_height && op->max_height < height ? op->max_height : height,
                 .random = next_random(&sequence->choices.random)};
    op->generate(t);
    bool is_used[MAX_IMAGES] = {false};
    view_choice first_input = {-1}, *outputs = sequence->outputs[stage];
    for (int i = 0; i < t->inputs; i++) {
        if (has_view(t->raw_inputs, i))
            continue;
        view_choice choice = choose_existing_view(sequence, &t->in[i], NULL);
        choice = choice.image < 0 ? add_image(sequence, &t->in[i], true) : choice;
        first_input = i == 0 ? choice : first_input;
        first_input.image = i > 0 && choice.image == first_input.image ? -1 : first_input.image;
        is_used[choice.image] = true;
        t->in[i] = get_view(sequence, choice, &t->in[i]);
    }
    int old_image_count = sequence->image_count;
    for (int i = 0; i < t->outputs; i++) {
        int kind = random_index(&sequence->choices, 4);
        outputs[i] = (view_choice){-1};
        if (has_view(t->raw_outputs, i))
            continue;
        if (kind == 0 && i == 0 && op->flags & IN_PLACE && t->in->width == t->out->width &&
            t->in->height == t->out->height && get_row_bytes(t->in) == get_row_bytes(t->out))
            outputs[i] = first_input;
        else if (kind == 1)
            outputs[i] = choose_existing_view(sequence, &t->out[i], is_used);
        if (outputs[i].image < 0)
            outputs[i] = add_image(sequence, &t->out[i], has_view(t->updated, i));
        is_used[outputs[i].image] = true;
        t->out[i] = get_view(sequence, outputs[i], &t->out[i]);
    }
    fv_status status = op->call(fv, t);
    for (int i = 0; sequence->pipeline && i < t->outputs; i++) {
        if (outputs[i].image < old_image_count || has_view(t->updated, i))
            continue;
        chain_image *image = &sequence->images[outputs[i].image];
        image->view = t->out[i]; /* recording has stamped it */
        if (image->slot == 0)
            image->slot = fv_pipeline_output(sequence->pipeline, &image->view);
    }
    return status;
}

/* Makes the calls directly, or records them in a finished pipeline with its real bindings. */
static fv_status build_chain(chain *sequence, fv_context *fv, uint64_t seed, bool is_recorded)
{
    int operation_count = 0;
    while (get_registered_operation(operation_count))
        operation_count++;
    sequence->choices.random = seed;
    sequence->prefers_windows = seed % 4 == 0;
    sequence->image_count = sequence->stage_count = 0;
    sequence->pipeline = is_recorded ? fv_pipeline_create(fv) : NULL;
    int width = 1 + random_index(&sequence->choices, 70),
        height = 1 + random_index(&sequence->choices, 90);
    fv_status status = FV_OK;
    for (int count =
             2 + random_index(&sequence->choices, sequence->prefers_windows ? 3 : MAX_STAGES - 1);
         count && !status; count--) {
        status = add_stage(sequence, is_recorded ? fv_pipeline_recorder(sequence->pipeline) : fv,
                           operation_count, width, height);
        if (random_index(&sequence->choices, 4) == 0 &&
            !sequence->prefers_windows) { /* so that the next stage reads crops */
            width -= width / 4;
            height -= height / 4;
        }
    }
    if (is_recorded)
        status = fv_pipeline_finish(sequence->pipeline);
    for (int i = 0; !status && i < sequence->image_count; i++)
        if (sequence->images[i].slot >= 0)
            status = fv_pipeline_bind(sequence->pipeline, sequence->images[i].slot,
                                      &sequence->images[i].pixels);
    return status;
}

static void fail_chain(const chain *sequence, uint64_t seed, const char *problem,
                       const char *detail)
{
    for (int i = 0; i < sequence->stage_count; i++)
        print_error("  %s\n", sequence->operations[i]->name);
    fail_msg("chain %llu: %s: %s", (unsigned long long)seed, problem, detail);
}

/* Whether a stage writes row `y` of an image when a window covers this part of the height. */
static bool is_in_window(const chain *sequence, int image, int y, fv_window window, int height)
{
    for (int stage = 0; stage < sequence->stage_count; stage++) {
        for (int i = 0; i < sequence->trials[stage].outputs; i++) {
            int row = y - sequence->outputs[stage][i].y,
                row_count = sequence->trials[stage].out[i].height;
            int shift = row_count < height;
            if (sequence->outputs[stage][i].image == image && row >= window.top >> shift &&
                row < (window.bottom + shift) >> shift)
                return true;
        }
    }
    return false;
}

static void check_rows_outside_window(const chain *sequence, uint64_t seed, fv_window window,
                                      int height)
{
    for (int i = 0; i < sequence->image_count; i++) {
        const chain_image *image = &sequence->images[i];
        for (int y = 0; y < image->pixels.height; y++)
            if (!is_in_window(sequence, i, y, window, height) &&
                memcmp(fv_image_row(&image->pixels, y), fv_image_row(&image->initial, y),
                       get_row_bytes(&image->pixels)) != 0)
                fail_chain(sequence, seed, "a window", "a row outside it was written");
    }
}

/* Returns false, with nothing written, if the pipeline cannot be split there. */
static bool run_in_windows(chain *sequence, fv_context *fv, uint64_t seed)
{
    int height = sequence->trials[sequence->stage_count - 1].out[0].height;
    int boundary = random_index(&sequence->choices, height + 1);
    fv_window lower = {boundary, height}, upper = {0, boundary};
    /* The probe finds a last output of another height than the pipeline's. */
    if (fv_pipeline_run_window(sequence->pipeline, 0,
                               (fv_window){height + 2 - height % 2, height + 2 - height % 2}) ==
            FV_OK ||
        fv_pipeline_run_window(sequence->pipeline, 0, lower) != FV_OK) {
        check_rows_outside_window(sequence, seed, (fv_window){0, 0}, height);
        return false;
    }
    check_rows_outside_window(sequence, seed, lower, height);
    assert_ok(fv, fv_use_window(fv, &upper));
    assert_ok(fv, fv_pipeline_run(sequence->pipeline));
    return true;
}

static void compare_chains(chain *actual, chain *expected, uint64_t seed)
{
    for (int i = 0; i < actual->image_count; i++) {
        const fv_image *pixels = &actual->images[i].pixels;
        const char *difference = actual->images[i].is_virtual
                                     ? NULL
                                     : find_first_difference(pixels, &expected->images[i].pixels);
        if (difference || !has_intact_canaries(pixels))
            fail_chain(actual, seed, "an image differs",
                       difference ? difference : "outside its pixels");
    }
    for (int stage = 0; stage < actual->stage_count; stage++) {
        trial *a = &actual->trials[stage], *b = &expected->trials[stage];
        if (actual->operations[stage]->collect) {
            actual->operations[stage]->collect(a);
            actual->operations[stage]->collect(b);
        }
        for (int i = 0; i < a->outputs; i++)
            if (has_view(a->raw_outputs, i) && find_first_difference(&a->out[i], &b->out[i]))
                fail_chain(actual, seed, "a result differs", actual->operations[stage]->name);
    }
}

static void use_threads(fv_context *fv, int count)
{
    assert_ok(fv, fv_use_threads(fv, count));
    fv->resources->min_band_pixels = 1;
}

typedef struct {
    int valid_count, rejected_count, split_count;
} chain_counts;

static void test_chain(fv_context *direct, uint64_t seed, chain_counts *counts)
{
    static chain expected, actual;
    if (build_chain(&expected, direct, seed, false) != FV_OK)
        return;
    counts->valid_count++;
    int thread_count = 1 + (int)(seed % 3), allocation_count = 0;
    fv_options options = {make_counting_allocator(&allocation_count)};
    if (seed % 4 == 0) {
        fv_context *checker = fv_create_checker(NULL);
        use_threads(checker, thread_count);
        build_chain(&actual, checker, seed, true);
        options.block_bytes = fv_block_bytes(checker);
        options.block = allocate_test_memory(options.block_bytes);
        fv_pipeline_destroy(actual.pipeline);
        fv_destroy(checker);
    }
    fv_context *fv = fv_create(&options);
    use_threads(fv, thread_count);
    fv_status status = build_chain(&actual, fv, seed, true);
    int count_before_run = allocation_count;
    bool is_split = status == FV_OK && run_in_windows(&actual, fv, seed);
    status = status || is_split ? status : fv_pipeline_run(actual.pipeline);
    counts->split_count += is_split;
    if (status == FV_OK) {
        compare_chains(&actual, &expected, seed);
    } else {
        counts->rejected_count++;
        print_message("chain %llu is rejected: %s\n", (unsigned long long)seed, fv_error(fv));
        if (status == FV_ERROR_MEMORY)
            fail_chain(&actual, seed, "the block that a checker sized", fv_error(fv));
    }
    assert_int_equal(allocation_count, count_before_run);
    fv_pipeline_destroy(actual.pipeline);
    fv_destroy(fv);
}

static void chains_match_direct_calls(fv_context *fv)
{
    const char *seed_text = getenv("FOVEA_SEED"), *count_text = getenv("FOVEA_TRIALS");
    int chain_count = count_text ? (int)strtol(count_text, NULL, 0) : CHAIN_COUNT;
    uint64_t first = seed_text ? strtoull(seed_text, NULL, 0) : 0;
    chain_counts counts = {0};
    for (uint64_t seed = first; seed < first + (uint64_t)chain_count; seed++) {
        test_chain(fv, seed, &counts);
        release_memory(0);
    }
    print_message("%d chains, %d rejected, %d split into windows\n", counts.valid_count,
                  counts.rejected_count, counts.split_count);
    assert_true(counts.valid_count * 10 >= chain_count * 9);
    assert_true(counts.rejected_count * 100 <= counts.valid_count);
    assert_true(chain_count < CHAIN_COUNT || counts.split_count * 20 > counts.valid_count);
}

/* The priority registers it before the suites whose operations it uses. */
__attribute__((constructor(101))) static void register_chain_suite(void)
{
    static const unit_test unit_tests[] = {
        {"chains_match_direct_calls", chains_match_direct_calls, .once = true}};
    REGISTER_UNIT_TESTS(unit_tests);
}
