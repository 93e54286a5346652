#include <fovea/version.h>

_Static_assert(FV_VERSION == FVI_BUILD_VERSION, "version.h and meson.build state one version");

int fv_get_version(void)
{
    return FV_VERSION;
}
