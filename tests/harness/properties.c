/* The properties of every operation. Each runs a generated call in another way. */
#include "tests/harness/internal.h"

#include <stdio.h>

typedef struct {
    const operation *op;
    uint64_t seed;
    int trial_index;
    trial generated; /* only copied, never passed to a running call */
    trial expected;  /* after the first run */
    const char *property;
    oracle_counts oracle_counts; /* over all trials */
} test_state;

__attribute__((format(printf, 2, 3))) static void fail_trial(const test_state *state,
                                                             const char *format, ...)
{
    char text[512];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    const trial *t = &state->generated;
    fail_msg("%s, %s: %s\nFOVEA_SEED=%llu, trial %d%s: %dx%d, first input %s x%d, border %d",
             state->op->name, state->property, text, (unsigned long long)state->seed,
             state->trial_index, t->fuzz_parameters ? " (fuzzed)" : "", t->width, t->height,
             fv_type_name(t->in[0].type), t->in[0].channels, (int)t->border.mode);
}

/* The generated call over new copies of its buffers. */
static trial copy_trial(test_state *state)
{
    trial t = state->generated;
    for (int i = 0; i < t.inputs; i++)
        t.in[i] =
            copy_to_guarded_memory(&state->generated, &t.in[i], has_view(t.raw_inputs, i), true);
    for (int i = 0; i < t.outputs; i++)
        t.out[i] =
            copy_to_guarded_memory(&state->generated, &t.out[i], has_view(t.raw_outputs, i), false);
    return t;
}

static void require_ok(const test_state *state, fv_context *fv, fv_status status)
{
    if (status != FV_OK)
        fail_trial(state, "rejected: %s", fv_error(fv));
}

static void require_outputs(const test_state *state, const trial *t, const trial *expected)
{
    for (int i = 0; i < t->outputs; i++) {
        const char *difference = find_first_difference(&t->out[i], &expected->out[i]);
        if (difference)
            fail_trial(state, "output %d differs from the expected result at %s", i, difference);
        if (!has_intact_canaries(&t->out[i]))
            fail_trial(state, "bytes outside output %d were written", i);
    }
}

static void require_same_result(const test_state *state, trial *t)
{
    if (state->op->collect)
        state->op->collect(t);
    require_outputs(state, t, &state->expected);
}

static void check_oracle(test_state *state)
{
    state->property = "oracle";
    if (!state->op->compute_expected || !is_oracle_enabled())
        return;
    const char *mismatch = compare_with_oracle(state->op, &state->expected, &state->oracle_counts);
    if (mismatch)
        fail_trial(state, "%s", mismatch);
}

#ifdef SANITIZED_LIBRARY
enum { MEASURES_STACK = false }; /* redzones enlarge every frame */
#else
enum { MEASURES_STACK = true };
#endif

/* With `fill_canaries`, measure_stack_bytes() fills the stack area that the next call's frames will
 * occupy. Without, it returns how many of those bytes were overwritten. */
enum { STACK_LIMIT = 16 * 1024, CANARY_BYTES = 2 * STACK_LIMIT };

__attribute__((noinline, no_sanitize("address"))) static size_t
measure_stack_bytes(bool fill_canaries)
{
    uint8_t area[CANARY_BYTES];
    size_t unused_bytes = 0;
    if (fill_canaries)
        memset(area, CANARY, sizeof area);
    __asm__ volatile("" : : "r"(area) : "memory");
    while (!fill_canaries && unused_bytes < CANARY_BYTES &&
           area[unused_bytes] == CANARY) /* NOLINT: reads old frames */
        unused_bytes++;
    return CANARY_BYTES - unused_bytes;
}

static void check_variants(test_state *state, fv_context *fv)
{
    static const unsigned paths[] = {FV_CPU_NEON, FV_CPU_NEON | FV_CPU_DOTPROD};
    for (int i = 0; i < COUNT(paths) && fv_restrict_features(fv, paths[i]) == paths[i]; i++) {
        state->property = i ? "dot product path" : "NEON path";
        trial t = copy_trial(state);
        bool measures_stack = MEASURES_STACK && state->trial_index % 4 == 0;
        if (measures_stack)
            measure_stack_bytes(true);
        fv_status status = state->op->call(fv, &t);
        size_t stack_bytes = measures_stack ? measure_stack_bytes(false) : 0;
        require_ok(state, fv, status);
        require_same_result(state, &t);
        if (stack_bytes > STACK_LIMIT)
            fail_trial(state, "%zu bytes of stack", stack_bytes);
        if (!may_run_scalar(state->op, &t) && strcmp(fv_last_variant(fv), "scalar") == 0)
            fail_trial(state, "fell back to the scalar variant");
    }
    fv_restrict_features(fv, ~0u);
}

/* Checks the call without pixels, and returns the block that it needs. */
static size_t check_without_pixels(test_state *state, int workers)
{
    state->property = "checking";
    trial t = state->generated;
    for (int i = 0; i < t.inputs; i++)
        t.in[i].data = has_view(t.raw_inputs, i) ? t.in[i].data : NULL;
    for (int i = 0; i < t.outputs; i++) {
        bool is_inferred = !has_view(t.updated, i) && !(state->op->flags & SIZED_BY_CALLER);
        if (!has_view(t.raw_outputs, i))
            t.out[i] = is_inferred ? (fv_image){.type = t.out[i].type}
                                   : fv_wrap(NULL, t.out[i].width, t.out[i].height, 0,
                                             t.out[i].type, t.out[i].channels);
    }
    fv_context *checker = fv_create_checker(NULL);
    use_serial_workers(checker, workers);
    require_ok(state, checker, state->op->call(checker, &t));
    for (int i = 0; i < t.outputs; i++)
        if (t.out[i].width != state->generated.out[i].width ||
            t.out[i].height != state->generated.out[i].height ||
            t.out[i].channels != state->generated.out[i].channels)
            fail_trial(state, "output %d is inferred as %dx%dx%d", i, t.out[i].width,
                       t.out[i].height, t.out[i].channels);
    size_t bytes = fv_block_bytes(checker);
    fv_destroy(checker);
    return bytes;
}

static void check_workers_in_fixed_block(test_state *state)
{
    int workers = 2 + random_index(&state->generated, 4);
    size_t bytes = check_without_pixels(state, workers);
    state->property = "several workers in a fixed block";
    fv_context *fv =
        fv_create(&(fv_options){.block = allocate_test_memory(bytes), .block_bytes = bytes});
    use_test_workers(fv, workers);
    trial t = copy_trial(state);
    require_ok(state, fv, state->op->call(fv, &t));
    require_same_result(state, &t);
    fv_destroy(fv);
}

static void check_windows(test_state *state, fv_context *fv)
{
    state->property = "windows";
    trial t = copy_trial(state);
    int height = t.out[0].height, boundary = random_index(&state->generated, height + 1) & ~1;
    const fv_window windows[] = {{boundary, height}, {0, boundary}};
    fv_status status = FV_OK;
    for (int i = 0; i < COUNT(windows) && status == FV_OK; i++) {
        fv_use_window(fv, &windows[i]);
        status = state->op->call(fv, &t);
    }
    if (status != FV_OK && (state->op->flags & NO_WINDOWS)) {
        require_outputs(state, &t, &state->generated);
    } else {
        require_ok(state, fv, status);
        require_same_result(state, &t);
    }
    fv_use_window(fv, NULL);
}

static void check_in_place(test_state *state, fv_context *fv)
{
    const fv_image *src = &state->generated.in[0], *dst = &state->generated.out[0];
    if (!(state->op->flags & IN_PLACE) || src->width != dst->width || src->height != dst->height ||
        get_row_bytes(src) != get_row_bytes(dst))
        return;
    state->property = "in place";
    trial t = copy_trial(state);
    t.in[0] = copy_to_guarded_memory(&state->generated, src, has_view(t.raw_inputs, 0), false);
    t.out[0].data = t.in[0].data;
    t.out[0].stride_bytes = t.in[0].stride_bytes;
    use_test_workers(fv, 1 + random_index(&state->generated, 4));
    require_ok(state, fv, state->op->call(fv, &t));
    require_same_result(state, &t);
}

static fv_image get_shape(const fv_image *image)
{
    return fv_wrap(NULL, image->width, image->height, 0, image->type, image->channels);
}

/* Copies before and after the call put its images in rings, and make it produce halos. */
static void check_pipeline(test_state *state, fv_context *fv)
{
    state->property = "in a pipeline";
    use_test_workers(fv, 1 + random_index(&state->generated, 3));
    fv_pipeline *pipeline = fv_pipeline_create(fv);
    fv_context *record = fv_pipeline_recorder(pipeline);
    trial buffers = copy_trial(state), t = buffers;
    fv_slot inputs[MAX_VIEWS] = {0}, outputs[MAX_VIEWS] = {0};
    for (int i = 0; i < t.inputs; i++) {
        if (has_view(t.raw_inputs, i))
            continue;
        fv_image input = get_shape(&t.in[i]);
        inputs[i] = fv_pipeline_input(pipeline, &input);
        t.in[i] = (fv_image){0};
        copy_stage(record, &input, &t.in[i], 0);
    }
    for (int i = 0; i < t.outputs; i++) {
        t.out[i] = has_view(t.raw_outputs, i) ? t.out[i] : get_shape(&t.out[i]);
        if (has_view(t.updated, i))
            outputs[i] = fv_pipeline_input(pipeline, &t.out[i]);
    }
    state->op->call(record, &t);
    for (int i = 0; i < t.outputs; i++) {
        if (has_view(t.raw_outputs, i))
            continue;
        fv_image copy = {0};
        copy_stage(record, &t.out[i], &copy, random_index(&state->generated, 3));
        if (!has_view(t.updated, i))
            outputs[i] = fv_pipeline_output(pipeline, &copy);
    }
    require_ok(state, fv, fv_pipeline_finish(pipeline));

    /* The second run starts with the first run's contents in the rings and states. */
    for (int run = 0; run < 2; run++) {
        for (int i = 0; i < t.inputs; i++)
            if (!has_view(t.raw_inputs, i))
                require_ok(state, fv, fv_pipeline_bind(pipeline, inputs[i], &buffers.in[i]));
        for (int i = 0; i < t.outputs; i++) {
            if (has_view(t.raw_outputs, i)) {
                memcpy(t.out[i].data, state->generated.out[i].data, get_row_bytes(&t.out[i]));
                continue;
            }
            t.out[i] =
                copy_to_guarded_memory(&state->generated, &state->generated.out[i], false, false);
            require_ok(state, fv, fv_pipeline_bind(pipeline, outputs[i], &t.out[i]));
        }
        require_ok(state, fv, fv_pipeline_run(pipeline));
        require_same_result(state, &t);
    }
    fv_pipeline_destroy(pipeline);
}

static void require_rejection(const test_state *state, fv_context *fv, const trial *t,
                              fv_status status)
{
    if (status == FV_OK)
        fail_trial(state, "was not rejected");
    if (strncmp(fv_error(fv), "fv_", 3) != 0 || !strstr(fv_error(fv), ": "))
        fail_trial(state, "the message is \"%s\"", fv_error(fv));
    require_outputs(state, t, &state->generated);
}

/* Returns a description of the defect, or null if this defect does not apply to the view. */
static const char *corrupt_view(fv_image *view, int defect_index)
{
    bool is_multi_byte = fv_type_bytes(view->type) > 1;
    switch (defect_index) {
    case 0: view->data = NULL; return "a view without pixels";
    case 1: view->stride_bytes = (ptrdiff_t)get_row_bytes(view) - 1; return "a short stride";
    case 2: view->data = (char *)view->data + 1; return is_multi_byte ? "a misaligned view" : NULL;
    case 3: view->width = FV_MAX_SIDE + 1; return "too wide a view";
    case 4: view->height = 0; return "a view with no rows";
    case 5: view->type = (fv_type)99; return "an unknown type";
    default: view->channels = FV_MAX_CHANNELS + 1; return "too many channels";
    }
}

static void check_bad_views(test_state *state, fv_context *fv)
{
    const trial valid = copy_trial(state);
    for (int i = 0; i < valid.inputs + valid.outputs; i++) {
        int output = i - valid.inputs;
        for (int defect_index = 0; defect_index < 7; defect_index++) {
            trial t = valid;
            state->property = corrupt_view(output < 0 ? &t.in[i] : &t.out[output], defect_index);
            if (state->property &&
                !(output < 0 ? has_view(t.raw_inputs, i) : has_view(t.raw_outputs, output)))
                require_rejection(state, fv, &valid, state->op->call(fv, &t));
        }
    }
    trial t = valid;
    assert_int_equal(state->op->call(NULL, &t), FV_ERROR_NULL);
    if (t.inputs == 0 || has_view(t.raw_inputs | t.raw_outputs, 0) || t.in[0].height < 2)
        return;
    /* The source is read-only, so a write would fault. */
    state->property = "an output that starts in the input's last row";
    t.out[0].data = (char *)fv_image_row(&t.in[0], t.in[0].height - 1);
    t.out[0].stride_bytes = (ptrdiff_t)get_row_bytes(&t.out[0]);
    require_rejection(state, fv, &valid, state->op->call(fv, &t));
}

/* Generates a call and runs it for the result that all others must match. False if it was fuzzed
 * and has been rejected. */
static bool generate_and_run(test_state *state, fv_context *fv, int width, int height,
                             bool fuzz_parameters)
{
    state->generated = (trial){.width = width,
                               .height = height,
                               .fuzz_parameters = fuzz_parameters,
                               .random = state->generated.random};
    state->op->generate(&state->generated);
    state->property = "first run";
    state->expected = copy_trial(state);
    fv_status status = state->op->call(fv, &state->expected);
    if (fuzz_parameters && status != FV_OK) {
        require_rejection(state, fv, &state->expected, status);
        return false;
    }
    require_ok(state, fv, status);
    require_same_result(state, &state->expected);
    return true;
}

static int random_side(trial *t, int max)
{
    int near_vector_width = (16 << random_index(t, 4)) - 1 + random_index(t, 3);
    int choice = random_index(t, 4);
    if (choice == 0 && near_vector_width <= max)
        return near_vector_width;
    return 1 + random_index(t, choice == 1 && max > 8 ? 8 : max);
}

static void run_trial(test_state *state, fv_context *fv, bool fuzz_parameters)
{
    int width = random_side(&state->generated, state->op->max_width ? state->op->max_width : 200);
    int height = random_side(&state->generated, state->op->max_height ? state->op->max_height : 24);
    if (state->trial_index % 8 == 7 && !state->op->max_height) { /* tall enough for rings to wrap */
        width = 1 + width / 4;
        height += 140;
    }
    fv_restrict_features(fv, 0);
    if (!generate_and_run(state, fv, state->trial_index ? width : 1,
                          state->trial_index ? height : 1, fuzz_parameters))
        return;
    if (!fuzz_parameters)
        check_oracle(state);
    if (!fuzz_parameters && state->op->verify && is_oracle_enabled())
        state->op->verify(&state->expected);
    check_variants(state, fv);
    fv_context *other_class = create_context_for_other_core_class();
    if (other_class)
        check_variants(state, other_class);
    fv_destroy(other_class);
    if (fuzz_parameters)
        return;
    if (state->trial_index < 4)
        check_bad_views(state, fv);
    check_windows(state, fv);
    check_workers_in_fixed_block(state);
    check_in_place(state, fv);
    check_pipeline(state, fv);
}

uint64_t test_operation(const operation *op, uint64_t seed, int trials)
{
    static test_state state;
    state = (test_state){.op = op, .seed = seed};
    uint64_t digest = 0;
    int fuzz_trial_count = trials / 2, mark = get_memory_mark();
    for (; state.trial_index < trials + fuzz_trial_count + 2; state.trial_index++) {
        state.generated.random = seed + 0x1000003u * (uint64_t)state.trial_index;
        fv_context *fv = fv_create(NULL);
        int extreme_index = state.trial_index - trials - fuzz_trial_count;
        if (extreme_index < 0) {
            run_trial(&state, fv, state.trial_index >= trials);
        } else { /* the best path alone: digests compare it with the other targets' */
            if (USES_REAL_THREADS)
                use_test_workers(fv, 3);
            generate_and_run(&state, fv, extreme_index ? 3 : FV_MAX_SIDE,
                             extreme_index ? FV_MAX_SIDE : 3, false);
            check_oracle(&state);
        }
        for (int i = 0; !state.generated.fuzz_parameters && i < state.expected.outputs; i++)
            digest = digest_image(digest, &state.expected.out[i]);
        fv_destroy(fv);
        release_memory(mark);
    }
    if (state.oracle_counts.skipped_count > state.oracle_counts.compared_count)
        fail_msg("%s: the oracle returned NAN for %lld elements, and only %lld were compared",
                 op->name, state.oracle_counts.skipped_count, state.oracle_counts.compared_count);
    return digest;
}
