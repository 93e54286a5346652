#include "formats.h"

#include <errno.h>
#include <stdarg.h>
#include <string.h>

bool io_fail(io_error *error, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(error->message, sizeof error->message, format, arguments);
    va_end(arguments);
    return false;
}

bool io_report_errno(io_error *error)
{
    return io_fail(error, "%s", strerror(errno));
}

bool io_prefix_error(io_error *error, const char *path)
{
    io_error cause = *error;
    return io_fail(error, "%.600s: %s", path, cause.message);
}
