#include "app.h"

#include <stdlib.h>

struct app_allocation {
    struct app_allocation *next;
    max_align_t data[];
};

static void exit_unless(bool condition, const char *message)
{
    if (!condition) {
        fprintf(stderr, "application: %s\n", message);
        exit(EXIT_FAILURE);
    }
}

void app_check(const app *self, fv_status status)
{
    if (status != FV_OK)
        exit_unless(false, fv_error(self->fv));
}

void *app_allocate(app *self, size_t bytes)
{
    struct app_allocation *allocation = calloc(1, sizeof *allocation + bytes);
    exit_unless(allocation, "out of memory");
    allocation->next = self->allocations;
    self->allocations = allocation;
    return allocation->data;
}

fv_image app_create_image(app *self, int width, int height, fv_type type, int channels)
{
    fv_image image = fv_wrap(NULL, width, height, 0, type, channels);
    image.data = app_allocate(self, fv_image_bytes(&image));
    return image;
}

fv_frame app_create_nv12(app *self, fv_image *buffer)
{
    *buffer = app_create_image(self, self->width, self->height * 3 / 2, FV_U8, 1);
    return fv_wrap_frame(buffer->data, self->width, self->height, 0, FV_NV12, FV_BT601,
                         FV_LIMITED_RANGE);
}

app *app_create(fv_context *fv, const app_job *job, const fv_image photos[2])
{
    exit_unless(photos[0].width == photos[1].width && photos[0].height == photos[1].height,
                "the photographs differ in size");
    exit_unless(photos[0].width >= 128 && photos[0].height >= 64,
                "the photographs are smaller than 128x64");
    app *self = malloc(sizeof *self);
    exit_unless(self, "out of memory");
    /* RAW10 packs 4 samples in a group, and Bayer and NV12 need an even height. */
    *self = (app){job, fv, photos[0].width & ~3, photos[0].height & ~1,
                  .pipeline = fv_pipeline_create(fv)};
    for (int i = 0; i < 2; i++) {
        self->photos[i] = fv_crop(&photos[i], 0, 0, self->width, self->height);
        self->inputs[i] = app_create_image(self, self->width, self->height, FV_U8, 1);
        app_check(self, fv_rgb_to_gray(fv, &self->photos[i], &self->inputs[i], FV_RGB));
    }
    job->set_up(self);
    app_process_next_frame(self);
    return self;
}

void app_process_next_frame(app *self)
{
    self->job->process_frame(self, &self->inputs[self->frame_count % 2]);
    self->frame_count++;
}

fv_image app_show_results(app *self, FILE *report)
{
    fv_image output = app_create_image(self, self->width, self->height, FV_U8, 3);
    app_check(self, fv_copy(self->fv, &self->photos[(self->frame_count - 1) % 2], &output));
    self->job->show_results(self, &output, report);
    return output;
}

void app_destroy(app *self)
{
    fv_pipeline_destroy(self->pipeline);
    fv_map_destroy(self->maps[0]);
    fv_map_destroy(self->maps[1]);
    while (self->allocations) {
        struct app_allocation *next = self->allocations->next;
        free(self->allocations);
        self->allocations = next;
    }
    free(self);
}
