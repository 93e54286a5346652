/** @file
 * The version of the headers, and of the library.
 */
#ifndef FOVEA_VERSION_H
#define FOVEA_VERSION_H

#include "core.h"

#define FV_VERSION_MAJOR 0 /**< The major version of these headers. */
#define FV_VERSION_MINOR 2 /**< The minor version. Before 1.0, each one has its own ABI. */
#define FV_VERSION_PATCH 0 /**< The patch level. */

/** A version as one number that compares as versions do, also in `#if`. */
#define FV_MAKE_VERSION(major, minor, patch) ((major) * 10000 + (minor) * 100 + (patch))

/** The version of these headers. */
#define FV_VERSION FV_MAKE_VERSION(FV_VERSION_MAJOR, FV_VERSION_MINOR, FV_VERSION_PATCH)

/** The #FV_VERSION that the library was built with. */
FV_API int fv_get_version(void);

#endif
