/* Writes each output to a temporary file in its target's directory, then renames them all. */
#include "formats.h"

#include <errno.h>
#include <libgen.h>
#include <limits.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>
#include <unistd.h>

typedef struct staged_file {
    char target[PATH_MAX];    /* Absolute, with links followed. */
    char temporary[PATH_MAX]; /* Empty unless it exists. */
    mode_t mode;
} staged_file;

static bool encode_raw(FILE *file, const fv_tensor *tensor, io_error *error)
{
    size_t bytes = fv_tensor_bytes(tensor);
    return fwrite(tensor->data, 1, bytes, file) == bytes || io_report_errno(error);
}

static io_encoder *find_encoder(const char *path)
{
    static const struct {
        const char *extension;
        io_encoder *encode;
    } formats[] = {
        {".png", io_encode_png}, {".jpg", io_encode_jpeg}, {".jpeg", io_encode_jpeg},
        {".pgm", io_encode_pgm}, {".ppm", io_encode_ppm},  {".pnm", io_encode_pnm},
        {".npy", io_encode_npy}, {".raw", encode_raw},     {".yuv", encode_raw},
    };
    const char *extension = strrchr(path, '.');
    for (size_t i = 0; extension && i < sizeof formats / sizeof *formats; i++)
        if (strcasecmp(extension, formats[i].extension) == 0)
            return formats[i].encode;
    return NULL;
}

/* The path of `name` in the directory that holds `path`. */
static bool make_sibling_path(const char *path, const char *name, char result[PATH_MAX],
                              io_error *error)
{
    char copy[PATH_MAX], directory[PATH_MAX];
    snprintf(copy, sizeof copy, "%s", path);
    if (!realpath(dirname(copy), directory))
        return io_report_errno(error);
    return snprintf(result, PATH_MAX, "%s/%s", directory, name) < PATH_MAX ||
           io_fail(error, "%s", strerror(ENAMETOOLONG));
}

/* Resolves the target, and detects errors that would fail the rename, before any file changes. */
static bool find_target(const char *path, staged_file *staged, io_error *error)
{
    struct stat status;
    if (stat(path, &status) == 0) {
        if (!S_ISREG(status.st_mode))
            return io_fail(error, "exists and is not a regular file");
        staged->mode = status.st_mode & 0777;
        return (access(path, W_OK) == 0 && realpath(path, staged->target)) ||
               io_report_errno(error);
    }
    if (errno != ENOENT)
        return io_report_errno(error);
    mode_t mask = umask(0);
    umask(mask);
    staged->mode = 0666 & ~mask;
    const char *slash = strrchr(path, '/');
    return make_sibling_path(path, slash ? slash + 1 : path, staged->target, error);
}

static bool write_temporary_file(const char *path, const fv_tensor *tensor, staged_file *staged,
                                 io_error *error)
{
    io_encoder *encode = find_encoder(path);
    if (!encode)
        return io_fail(error,
                       "the name must end in .png, .jpg, .pgm, .ppm, .pnm, .npy, .raw or .yuv");
    char name[PATH_MAX];
    if (!find_target(path, staged, error) ||
        !make_sibling_path(staged->target, ".fovea-XXXXXX", name, error))
        return false;
    int descriptor = mkstemp(name);
    if (descriptor < 0)
        return io_report_errno(error);
    memcpy(staged->temporary, name, sizeof name);
    fchmod(descriptor, staged->mode); /* This fails on FAT, which has no modes. */
    FILE *file = fdopen(descriptor, "wb");
    if (!file) {
        io_report_errno(error);
        close(descriptor);
        return false;
    }
    bool is_ok = encode(file, tensor, error);
    if (ferror(file) || fflush(file) != 0 || fsync(descriptor) != 0)
        is_ok = io_report_errno(error);
    if (fclose(file) != 0 && is_ok)
        is_ok = io_report_errno(error);
    return is_ok;
}

static bool stage_and_rename(int count, const char *const *paths, const fv_tensor *tensors,
                             staged_file *staged, io_error *error)
{
    for (int i = 0; i < count; i++) {
        if (!write_temporary_file(paths[i], &tensors[i], &staged[i], error))
            return io_prefix_error(error, paths[i]);
        for (int earlier = 0; earlier < i; earlier++)
            if (strcmp(staged[earlier].target, staged[i].target) == 0)
                return io_fail(error, "%s: two outputs name the same file", paths[i]);
    }
    for (int i = 0; i < count; i++) {
        if (rename(staged[i].temporary, staged[i].target) != 0)
            return io_fail(error, "%s: %s", paths[i], strerror(errno));
        staged[i].temporary[0] = '\0';
    }
    return true;
}

bool io_write_tensors(int count, const char *const *paths, const fv_tensor *tensors,
                      io_error *error)
{
    staged_file *staged = calloc((size_t)count, sizeof *staged);
    if (!staged)
        return io_report_errno(error);

    /* Signals are blocked, so that they leave neither a temporary file nor only some outputs. */
    sigset_t interrupts, previous;
    sigemptyset(&interrupts);
    sigaddset(&interrupts, SIGHUP);
    sigaddset(&interrupts, SIGINT);
    sigaddset(&interrupts, SIGTERM);
    sigprocmask(SIG_BLOCK, &interrupts, &previous);
    bool is_ok = stage_and_rename(count, paths, tensors, staged, error);
    for (int i = 0; i < count; i++)
        if (staged[i].temporary[0])
            unlink(staged[i].temporary);
    sigprocmask(SIG_SETMASK, &previous, NULL);
    free(staged);
    return is_ok;
}

bool io_write_image(const char *path, const fv_image *image, io_error *error)
{
    fv_tensor tensor = io_as_tensor(image);
    return io_write_tensors(1, &path, &tensor, error);
}
