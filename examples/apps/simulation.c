/* Simulations of a sensor, a scene and a network. An application has real ones. */
#include "app.h"

#include <math.h>

fv_image simulate_sensor(app *self, const fv_image *photo, int bits, double red_gain,
                         double blue_gain)
{
    fv_image raw = app_create_image(self, photo->width * bits / 8, photo->height, FV_U8, 1);
    const double gains[] = {red_gain, 1, blue_gain};
    for (int y = 0; y < photo->height; y++) {
        const uint8_t *src = fv_image_row(photo, y);
        uint8_t *dst = fv_image_row(&raw, y);
        for (int x = 0; x < photo->width; x++) {
            int channel = x % 2 + y % 2, value = src[3 * x + channel];
            if (bits == 8) {
                dst[x] = (uint8_t)(value * gains[channel]);
                continue;
            }
            int linear = (int)(value * value * gains[channel] * 1023 / (255 * 255));
            dst[x + x / 4] = (uint8_t)(linear >> 2);
            dst[x / 4 * 5 + 4] |= (uint8_t)((linear & 3) << 2 * (x % 4));
        }
    }
    return raw;
}

fv_image simulate_document(app *self, const fv_image *photo)
{
    double width = photo->width, height = photo->height, matrix[9];
    const double page[] = {0, 0, width, 0, width, height, 0, height};
    const double table[] = {0.2 * width, 0.1 * height, 0.85 * width, 0.16 * height,
                            0.9 * width, 0.9 * height, 0.1 * width,  0.82 * height};
    fv_image paper = app_create_image(self, photo->width, photo->height, FV_U8, 3);
    fv_image scene = app_create_image(self, photo->width, photo->height, FV_U8, 3);
    app_check(self, fv_copy(self->fv, photo, &paper));
    app_check(self, fv_draw_rect(self->fv, fv_image_canvas(&paper),
                                 (fv_rect){0, 0, paper.width, paper.height},
                                 fv_make_pen(245, 245, 240, height / 12)));
    app_check(self, fv_perspective_from_points(self->fv, page, table, matrix));
    app_check(self, fv_warp_perspective(self->fv, &paper, &scene, matrix, FV_BILINEAR,
                                        fv_border_constant(40)));
    return scene;
}

void simulate_network(app *self)
{
    enum {
        ATTRIBUTES = 4 + NETWORK_CLASSES + NETWORK_PLANES,
        SIDE = NETWORK_SIDE / 4,
        OBJECTS = 6
    };
    float (*rows)[NETWORK_CANDIDATES] = app_allocate(self, ATTRIBUTES * sizeof *rows);
    float (*planes)[SIDE][SIDE] = app_allocate(self, NETWORK_PLANES * sizeof *planes);
    for (int object = 0; object < OBJECTS; object++) {
        const float box[] = {(float)(110 + object % 3 * 200), (float)(object < 3 ? 240 : 400),
                             (float)(90 + 12 * object), (float)(120 - 6 * object)};
        for (int copy = 0; copy < 5; copy++) {
            int candidate = 1300 * object + 7 * copy;
            for (int i = 0; i < 4; i++)
                rows[i][candidate] = box[i] + (float)copy;
            rows[4 + object][candidate] = 0.95f - 0.07f * (float)object - 0.02f * (float)copy;
            rows[4 + NETWORK_CLASSES + object][candidate] = 1;
        }
        for (int y = 0; y < SIDE; y++)
            for (int x = 0; x < SIDE; x++)
                planes[object][y][x] = 0.48f - hypotf(((float)(4 * x + 2) - box[0]) / box[2],
                                                      ((float)(4 * y + 2) - box[1]) / box[3]);
    }
    self->network_outputs[0] =
        fv_wrap_tensor(rows, FV_F32, 2, (const int[]){ATTRIBUTES, NETWORK_CANDIDATES});
    self->network_outputs[1] =
        fv_wrap_tensor(planes, FV_F32, 3, (const int[]){NETWORK_PLANES, SIDE, SIDE});
}
