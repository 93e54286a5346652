#include <fovea/core.h>

const char *fv_get_status_name(fv_status status)
{
    static const char names[][18] = {
        [FV_OK] = "FV_OK",
        [FV_ERROR_NULL] = "FV_ERROR_NULL",
        [FV_ERROR_SHAPE] = "FV_ERROR_SHAPE",
        [FV_ERROR_TYPE] = "FV_ERROR_TYPE",
        [FV_ERROR_LAYOUT] = "FV_ERROR_LAYOUT",
        [FV_ERROR_RANGE] = "FV_ERROR_RANGE",
        [FV_ERROR_OVERLAP] = "FV_ERROR_OVERLAP",
        [FV_ERROR_OVERFLOW] = "FV_ERROR_OVERFLOW",
        [FV_ERROR_MEMORY] = "FV_ERROR_MEMORY",
        [FV_ERROR_PIPELINE] = "FV_ERROR_PIPELINE",
        [FV_ERROR_SYSTEM] = "FV_ERROR_SYSTEM",
    };
    return (unsigned)status < sizeof names / sizeof *names ? names[status] : "unknown status";
}
