#include "tests/harness/harness.h"

typedef struct {
    fv_tensor src;
    int layout, class_count;
} argmax_params;

static void generate_case(trial *t)
{
    argmax_params *params = GET_PARAMS(t, argmax_params);
    params->layout = random_index(t, 2);
    params->class_count =
        (int64_t)t->width * t->height > 1000 ? 2 : RANDOM_CHOICE(t, 1, 2, 3, 5, 7, 8, 9, 21);
    fv_type type = RANDOM_CHOICE(t, FV_U8, FV_S8, FV_F16, FV_F32);
    fv_image *src =
        add_raw_input(t, (size_t)t->width * (size_t)t->height * (size_t)params->class_count, type);
    for (int i = 0; i < src->width; i++)
        set_element(src, i, 0, 0, random_index(t, 30) - (type == FV_U8 ? -110 : 25));
    add_output(t, t->width, t->height, RANDOM_CHOICE(t, FV_U8, FV_U16), 1);
}

static fv_status call_argmax(fv_context *fv, trial *t)
{
    argmax_params *params = GET_PARAMS(t, argmax_params);
    const int shape[] = {params->class_count, t->height, t->width, params->class_count};
    params->src = fv_wrap_tensor(t->in[0].data, t->in[0].type, 3, shape + params->layout);
    return fv_argmax_classes(fv, &params->src, &t->out[0], (fv_tensor_layout)params->layout);
}

static double compute_class(const trial *t, int output, int x, int y, int channel)
{
    const argmax_params *params = GET_PARAMS(t, argmax_params);
    int best_class = output + channel, pixel = y * t->width + x;
    double best = -INFINITY;
    for (int c = 0; c < params->class_count; c++) {
        int index = params->layout == FV_NCHW ? c * t->width * t->height + pixel
                                              : pixel * params->class_count + c;
        if (get_element(&t->in[0], index, 0, 0) > best) {
            best = get_element(&t->in[0], index, 0, 0);
            best_class = c;
        }
    }
    return best_class;
}

TEST_SUITE
{
    static const operation operations[] = {{"argmax_classes", generate_case, call_argmax,
                                            compute_class, .trials = 100, .max_width = 300,
                                            .max_height = 3}};
    register_tests(operations, COUNT(operations), NULL, 0);
}
