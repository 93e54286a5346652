/* Helpers of the examples. Their files go through the fovea command's reader and writer; an
 * application has its own. */
#pragma once

#include <fovea/fovea.h>

#include <stdio.h>
#include <stdlib.h>

#include "cli/io/io.h"

/* A zeroed image whose `data` the caller frees. If allocation fails, `data` is null, which
 * operations reject. */
static inline fv_image create_image(int width, int height, fv_type type, int channels)
{
    fv_image image = fv_wrap(NULL, width, height, 0, type, channels);
    image.data = calloc(1, fv_image_bytes(&image));
    return image;
}

/* Whether `status` is FV_OK. If not, `error` takes the context's message. */
static inline bool check_status(const fv_context *fv, fv_status status, io_error *error)
{
    return status == FV_OK || io_fail(error, "%s", fv_error(fv));
}

typedef bool example_function(fv_context *fv, const fv_image *inputs, const char *output,
                              io_error *error);

/* A program whose arguments are one or two images and an output's path. */
static inline int run_example(int argc, char **argv, const char *name, int input_count,
                              example_function *function)
{
    if (argc != input_count + 2) {
        fprintf(stderr, "usage: %s %s OUTPUT\n", name,
                input_count == 1 ? "INPUT" : "PREVIOUS NEXT");
        return EXIT_FAILURE;
    }
    fv_context *fv = fv_create(NULL);
    fv_image inputs[2] = {0};
    io_error error = {"out of memory"};
    bool is_ok = fv != NULL;
    for (int i = 0; i < input_count; i++)
        is_ok = is_ok && io_read_image(argv[1 + i], &inputs[i], &error);
    is_ok = is_ok && function(fv, inputs, argv[argc - 1], &error);
    if (!is_ok)
        fprintf(stderr, "%s: %s\n", name, error.message);
    free(inputs[0].data);
    free(inputs[1].data);
    fv_destroy(fv);
    return is_ok ? EXIT_SUCCESS : EXIT_FAILURE;
}
