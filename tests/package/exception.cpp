// Succeeds if an exception from a callback reaches the library's caller.
#include <fovea/fovea.h>

namespace
{
struct pool_error {
};

uint8_t pixels[2][512][512];

void throw_pool_error(void *, int, fv_task *, void *)
{
    throw pool_error();
}
} // namespace

int main()
{
    fv_context *fv = fv_create(nullptr);
    fv_image src = fv_wrap(pixels[0], 512, 512, 0, FV_U8, 1);
    fv_image dst = fv_wrap(pixels[1], 512, 512, 0, FV_U8, 1);
    fv_use_parallel_for(fv, 2, throw_pool_error, nullptr);
    try {
        fv_copy(fv, &src, &dst);
    } catch (const pool_error &) {
        fv_destroy(fv);
        return 0;
    }
    return 1;
}
