#include "src/base/context.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

bool fvi_begin_call(fv_context *fv, const char *function)
{
    if (!fv)
        return false;
    fvi_call *call = &fv->call;
    if (call->composite_depth == 0) {
        call->function = function;
        call->used_features = 0;
        if (call->mode != FVI_MODE_RECORD) {
            call->status = FV_OK;
            call->message[0] = '\0';
            return true;
        }
    }
    return call->status == FV_OK;
}

bool fvi_begin_root_call(fv_context *fv, const char *function)
{
    return fvi_begin_call(fv, function) &&
           (fv->resources->root == fv ||
            fvi_set_error(fv, FV_ERROR_PIPELINE,
                          "fv is a recorder; use the pipeline's own context"));
}

void fvi_publish_message(const fv_context *fv)
{
    fvi_resources *resources = fv->resources;
    if (resources->root == fv || atomic_flag_test_and_set(&resources->is_message_locked))
        return;
    memcpy(resources->root->call.message, fv->call.message, FVI_MESSAGE_BYTES);
    atomic_flag_clear(&resources->is_message_locked);
}

bool fvi_set_error(fv_context *fv, fv_status status, const char *format, ...)
{
    fvi_call *call = &fv->call;
    if (call->status != FV_OK)
        return false;
    call->status = status;
    int length = snprintf(call->message, FVI_MESSAGE_BYTES, "%.64s: ", call->function);
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(call->message + length, (size_t)(FVI_MESSAGE_BYTES - length), format,
                    arguments);
    va_end(arguments);
    fvi_publish_message(fv);
    return false;
}

fv_status fvi_get_status(const fv_context *fv)
{
    return fv ? fv->call.status : FV_ERROR_NULL;
}
