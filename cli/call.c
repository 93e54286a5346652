/* A call's first error, and its memory. */
#include "program.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

struct cli_allocation {
    struct cli_allocation *next;
    void *memory;
};

fv_status cli_fail(cli_call *call, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    if (!call->has_failed)
        vsnprintf(call->error.message, sizeof call->error.message, format, arguments);
    va_end(arguments);
    call->has_failed = true;
    return FV_ERROR_RANGE;
}

bool cli_register_allocation(cli_call *call, void *memory)
{
    struct cli_allocation *allocation = memory ? malloc(sizeof *allocation) : NULL;
    if (!allocation) {
        free(memory);
        cli_fail(call, "not enough memory");
        return false;
    }
    *allocation = (struct cli_allocation){call->allocations, memory};
    call->allocations = allocation;
    return true;
}

void *cli_allocate(cli_call *call, size_t count, size_t element_bytes)
{
    void *memory = calloc(count ? count : 1, element_bytes);
    return cli_register_allocation(call, memory) ? memory : NULL;
}

void cli_release(cli_call *call)
{
    while (call->allocations) {
        struct cli_allocation *allocation = call->allocations;
        call->allocations = allocation->next;
        free(allocation->memory);
        free(allocation);
    }
}
