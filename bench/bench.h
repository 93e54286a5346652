/* The interface of benchmark cases. A case sets up, untimed, then names the call to measure:
 *
 *     static void run_box(bench *b, int size)
 *     {
 *         fv_image src = bench_get_gray(b), dst = bench_create_output(b, FV_U8, 1);
 *         BENCH_RUN(b, fv_box(b->fv, &src, &dst, size, size, BENCH_REPLICATE));
 *     }
 *
 * and has a line in its group's table: {"box_3", run_box, 3}. Everything that the functions here
 * return is freed for it. A peer's outputs are checked against the case's bench_create_output
 * images, in order, so allocate them as the case's peers in peers/ do. A row of that name in
 * goals.tsv gives the case a goal, and `scripts/bench --record CASE` records it.
 */
#ifndef FOVEA_BENCH_H
#define FOVEA_BENCH_H

#include <fovea/fovea.h>

#ifdef __cplusplus
extern "C" {
#endif

/* One run of one case. */
typedef struct bench {
    fv_context *fv;    /* new for each run, with the chosen CPU path and threads */
    int width, height; /* of the image */
} bench;

typedef struct bench_case {
    const char *name; /* null ends a table */
    void (*function)(bench *b, int argument);
    int argument;
} bench_case;

#define BENCH_REPLICATE fv_border_of(FV_BORDER_REPLICATE)

/* Measures a call that returns an fv_status. For several calls, write this loop out. */
#define BENCH_RUN(b, call)                                                                         \
    while (bench_next_iteration(b))                                                                \
    bench_check(b, call)

/* True while the measured work is to run once more. A case has exactly one loop on it. */
bool bench_next_iteration(bench *b);

/* Ends the program with fv_error() unless `status` is FV_OK. */
void bench_check(bench *b, fv_status status);

/* Ends the program with a message. */
__attribute__((noreturn, format(printf, 1, 2))) void bench_fail(const char *format, ...);

/* Inputs. They are shared between cases, so never write to them; copy one with
 * bench_create_output_copy(). */

fv_image bench_get_rgb(bench *b);
fv_image bench_get_gray(bench *b);                /* BT.601 luma */
fv_image bench_get_image(bench *b, int channels); /* 1: gray, 2: gray and next, 3: RGB, 4: RGBA */
fv_image bench_get_next(bench *b);                /* gray sampled at (x + 2.5, y - 1.25) */
fv_image bench_get_gx(bench *b);                  /* S16, the 3x3 Sobel of gray */
fv_image bench_get_gy(bench *b);
fv_image bench_get_map_x(bench *b); /* F32, a lens with barrel distortion, rotated by a degree */
fv_image bench_get_map_y(bench *b);
fv_image bench_get_binary(bench *b); /* 255 where gray is above 127, otherwise 0 */
fv_image bench_get_bayer(bench *b);  /* RGGB */

/* FV_GRAY, FV_RGB, FV_NV12, FV_I420 or FV_YUYV; BT.601, limited. */
fv_frame bench_get_frame(bench *b, fv_format format);

/* Any format, converted from RGB. It is not shared with other cases. */
fv_frame bench_create_input_frame(bench *b, fv_format format);

/* Parameters that cases share with their peers. */

extern const double bench_affine[6], bench_perspective[9], bench_color_matrix[9];
extern const int16_t bench_taps[25];  /* of convolve_5, over 128 */
const uint8_t *bench_get_table(void); /* of lookup: 256 entries */

/* Outputs. They start as zeros, and images have the row padding of --pad. */

fv_image bench_create_output(bench *b, fv_type type, int channels); /* of the image's size */
fv_image bench_create_output_sized(bench *b, int width, int height, fv_type type, int channels);

/* U8, of this size for a 1280x720 image and in proportion for any other: for resizing. */
fv_image bench_create_output_scaled(bench *b, int width, int height, int channels);

/* Starts as `image`, converted from U8 to S16, U16 or F32 if `type` differs: for accumulators. */
fv_image bench_create_output_copy(bench *b, const fv_image *image, fv_type type);

/* Any format; each plane is an output. */
fv_frame bench_create_output_frame(bench *b, fv_format format);

/* Packed. It is compared as an image whose rows are its last dimension. */
fv_tensor bench_create_output_tensor(bench *b, fv_type type, int rank, const int *shape);

/* A packed array that is compared as an image of one row, such as a histogram. */
void *bench_create_output_array(bench *b, fv_type type, int count);

/* A list of points is compared as an image: after the loop, plot each on a U8 output. */
void bench_plot(const fv_image *output, double x, double y);

/* Memory that is not compared: intermediates, lists and private inputs. It starts as zeros. */

void *bench_allocate(bench *b, size_t bytes);
fv_image bench_create_image(bench *b, int width, int height, fv_type type, int channels);

/* Random bytes that depend only on `seed`. */
uint8_t *bench_create_noise(bench *b, size_t bytes, uint32_t seed);

/* A packed F32 tensor that holds gray's values, repeated as needed. */
fv_tensor bench_create_tensor(bench *b, int rank, const int *shape);

/* A new pipeline on b->fv. */
fv_pipeline *bench_create_pipeline(bench *b);

/* A map prepared for bilinear sampling of images like `src`. */
fv_map *bench_create_map(bench *b, fv_map_source source, const fv_image *src, fv_border border);

/* Calls `release(resource)` when the case is over, latest first, while b->fv still exists. */
void bench_defer(bench *b, void (*release)(void *resource), void *resource);

#ifdef __cplusplus
}
#endif

#endif
