#include "src/base/border.h"

#include "src/base/check.h"

bool fvi_check_border(fv_context *fv, const fv_border *border, fv_type type, int channels,
                      bool may_wrap)
{
    if (border->mode == FV_BORDER_WRAP && !may_wrap)
        return fvi_set_error(fv, FV_ERROR_RANGE,
                             "border is wrap, which only pad, remap and warps accept");
    if (!fvi_check_int(fv, "border mode", (int)border->mode, FV_BORDER_CONSTANT, FV_BORDER_WRAP))
        return false;
    for (int c = 0; border->mode == FV_BORDER_CONSTANT && c < channels; c++)
        if (!fvi_check_element(fv, "border value", border->value[c], type, false))
            return false;
    return true;
}

void fvi_store_border_pixel(const fv_border *border, fv_type type, int channels, void *pixel)
{
    for (int c = 0; c < channels; c++)
        fvi_store_element((uint8_t *)pixel + (size_t)c * fvi_get_element_bytes(type), type,
                          border->value[c]);
}

void fvi_repeat_pixel(void *row, const void *pixel, size_t pixel_bytes, size_t count)
{
    size_t bytes = pixel_bytes * count;
    if (count == 0)
        return;
    if (memcmp(pixel, (const uint8_t *)pixel + 1, pixel_bytes - 1) == 0) {
        memset(row, *(const uint8_t *)pixel, bytes);
        return;
    }
    memcpy(row, pixel, pixel_bytes);
    for (size_t filled_bytes = pixel_bytes; filled_bytes < bytes; filled_bytes *= 2)
        memcpy((uint8_t *)row + filled_bytes, row,
               filled_bytes < bytes - filled_bytes ? filled_bytes : bytes - filled_bytes);
}
