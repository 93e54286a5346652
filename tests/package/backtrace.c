/* Succeeds if the unwinder gets from a callback, through the library, to the library's caller. */
#include <fovea/fovea.h>

#include <unwind.h>

static uint8_t pixels[2][512][512];
static uintptr_t caller_address;
static bool has_reached_caller;

static _Unwind_Reason_Code visit_frame(struct _Unwind_Context *frame, void *)
{
    /* Bit 0 of a return address marks Thumb code. */
    has_reached_caller |= (_Unwind_GetIP(frame) | 1) == (caller_address | 1);
    return _URC_NO_REASON;
}

static void run_tasks(void *, int count, fv_task *task, void *job)
{
    _Unwind_Backtrace(visit_frame, NULL);
    for (int i = 0; i < count; i++)
        task(job, i);
}

__attribute__((noinline)) static bool copy_image(fv_context *fv)
{
    fv_image src = fv_wrap(pixels[0], 512, 512, 0, FV_U8, 1);
    fv_image dst = fv_wrap(pixels[1], 512, 512, 0, FV_U8, 1);
    caller_address = (uintptr_t)__builtin_return_address(0);
    return fv_copy(fv, &src, &dst) == FV_OK;
}

int main(void)
{
    fv_context *fv = fv_create(NULL);
    bool is_copied = fv_use_parallel_for(fv, 2, run_tasks, NULL) == FV_OK && copy_image(fv);
    fv_destroy(fv);
    return !(is_copied && has_reached_caller);
}
