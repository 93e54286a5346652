/* Tests of fv_connected_components(). */
#include "tests/harness/harness.h"

enum { ITEMS, COUNTS, LABELS };
enum { ITEM_WORDS = sizeof(fv_component) / sizeof(uint32_t) };

typedef struct {
    fv_components list;
    int connectivity, with_labels, with_list;
} components_params;

static void generate_case(trial *t)
{
    components_params *params = GET_PARAMS(t, components_params);
    fv_image *src = add_input(t, t->width, t->height, FV_U8, 1);
    int fill_percent = RANDOM_CHOICE(t, 0, 10, 45, 60, 95), run = RANDOM_CHOICE(t, 1, 1, 3, 40),
        value = 0;
    for (int y = 0; fill_percent && y < t->height; y++) {
        for (int x = 0; x < t->width; x++) {
            if (random_index(t, run) == 0)
                value = random_index(t, 100) < fill_percent ? 1 + random_index(t, 255) : 0;
            set_element(src, x, y, 0, value);
        }
    }
    params->connectivity = 4 + 4 * random_index(t, 2);
    params->with_labels = random_index(t, 4);
    params->with_list = !params->with_labels || random_index(t, 4);
    add_raw_output(t, ITEM_WORDS * (size_t)RANDOM_CHOICE(t, 1, 20, 2000), FV_U32);
    add_raw_output(t, 2, FV_S32);
    if (params->with_labels)
        add_output(t, t->width, t->height, FV_S32, 1);
}

static fv_status call_components(fv_context *fv, trial *t)
{
    components_params *params = GET_PARAMS(t, components_params);
    fv_components *list = &params->list;
    *list = (fv_components){t->out[ITEMS].data, t->out[ITEMS].width / ITEM_WORDS};
    return fv_connected_components(fv, &t->in[0], params->with_labels ? &t->out[LABELS] : NULL,
                                   params->with_list ? list : NULL, params->connectivity);
}

static void collect_results(trial *t)
{
    const fv_components *list = &GET_PARAMS(t, components_params)->list;
    set_element(&t->out[COUNTS], 0, 0, 0, list->count);
    set_element(&t->out[COUNTS], 1, 0, 0, (double)list->found);
}

/* Labels the component of pixel `first`, breadth first. */
static fv_component flood_fill(const trial *t, int32_t *labels, int *queue, int first, int label)
{
    int area = 1, left = t->width, right = 0, bottom = 0, top = first / t->width;
    double sum_x = 0, sum_y = 0;
    queue[0] = first;
    labels[first] = label;
    for (int i = 0; i < area; i++) {
        int x = queue[i] % t->width, y = queue[i] / t->width;
        left = x < left ? x : left;
        right = x > right ? x : right;
        bottom = y > bottom ? y : bottom;
        sum_x += x;
        sum_y += y;
        for (int n = 0; n < 9; n++) {
            int u = x + n % 3 - 1, v = y + n / 3 - 1, pixel = v * t->width + u;
            if ((n % 2 || GET_PARAMS(t, components_params)->connectivity == 8) && u >= 0 &&
                u < t->width && v >= 0 && v < t->height && get_element(&t->in[0], u, v, 0) &&
                !labels[pixel]) {
                labels[pixel] = label;
                queue[area++] = pixel;
            }
        }
    }
    return (fv_component){left,
                          top,
                          right - left + 1,
                          bottom - top + 1,
                          (uint32_t)area,
                          {(float)(sum_x / area), (float)(sum_y / area)}};
}

static void verify_components(const trial *t)
{
    const components_params *params = GET_PARAMS(t, components_params);
    fv_image labels = make_filled_image(t->width, t->height, FV_S32, 1, 0);
    int *queue = allocate_test_memory(fv_image_bytes(&labels)), found = 0;
    int capacity = params->with_list ? t->out[ITEMS].width / ITEM_WORDS : 0;
    const fv_component *items = t->out[ITEMS].data;
    for (int y = 0; y < t->height; y++) {
        for (int x = 0; x < t->width; x++) {
            if (!get_element(&t->in[0], x, y, 0) || get_element(&labels, x, y, 0))
                continue;
            fv_component expected = flood_fill(t, labels.data, queue, y * t->width + x, ++found);
            if (found <= capacity)
                assert_memory_equal(&items[found - 1], &expected, sizeof expected);
        }
    }
    if (params->with_list)
        assert_elements(&t->out[COUNTS], found < capacity ? found : capacity, found);
    if (params->with_labels)
        assert_same_image(&t->out[LABELS], &labels);
}

static void diagonals_join_only_at_8(fv_context *fv)
{
    fv_image src = make_image(3, 2, FV_U8, 1, (const double[]){7, 0, 1, 0, 255, 0});
    fv_image labels = make_filled_image(3, 2, FV_S32, 1, 9);
    assert_ok(fv, fv_connected_components(fv, &src, &labels, NULL, 4));
    assert_elements(&labels, 1, 0, 2, 0, 3, 0);
    assert_ok(fv, fv_connected_components(fv, &src, &labels, NULL, 8));
    assert_elements(&labels, 1, 0);
    assert_rejected(fv, FV_ERROR_RANGE, "4 or 8",
                    fv_connected_components(fv, &src, &labels, NULL, 6));
    assert_rejected(fv, FV_ERROR_NULL, "both null",
                    fv_connected_components(fv, &src, NULL, NULL, 8));
}

static void the_widest_run_is_measured(fv_context *fv)
{
    fv_image src = make_filled_image(FV_MAX_SIDE, 3, FV_U8, 1, 1);
    fv_component item;
    fv_components list = {&item, 1};
    assert_ok(fv, fv_connected_components(fv, &src, NULL, &list, 8));
    assert_int_equal(list.found, 1);
    assert_memory_equal(&item, (&(fv_component){0, 0, FV_MAX_SIDE, 3, 3 * FV_MAX_SIDE, {32767, 1}}),
                        sizeof item);
}

TEST_SUITE
{
    static const operation operations[] = {{"components", generate_case, call_components, NULL,
                                            NO_WINDOWS, verify_components, collect_results, 80}};
    static const unit_test unit_tests[] = {UNIT_TEST(diagonals_join_only_at_8),
                                           UNIT_TEST(the_widest_run_is_measured)};
    REGISTER_TESTS(operations, unit_tests);
}
