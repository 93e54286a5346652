/* Captures from a Video4Linux camera in its current format, and saves the last frame as RGB. It
 * takes single- and multi-planar drivers, and reads each buffer once, between dma-buf syncs.
 *
 *     capture DEVICE FRAME_COUNT OUTPUT */
#define _DEFAULT_SOURCE /* NOLINT(bugprone-reserved-identifier): for O_CLOEXEC */
#include "examples/example.h"

#include <errno.h>
#include <fcntl.h>
#include <linux/dma-buf.h>
#include <linux/videodev2.h>
#include <poll.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <unistd.h>

enum { REQUESTED_BUFFERS = 4, TIMEOUT_MS = 5000, MAX_DROPPED_FRAMES = 100 };

typedef struct {
    void *data; /* null until it is mapped */
    size_t bytes;
    int dma_buf; /* -1 if the driver exports none */
} mapped_plane;

typedef struct {
    int descriptor;
    struct v4l2_format format;
    bool is_multi_planar;
    unsigned plane_count;
    mapped_plane planes[VIDEO_MAX_FRAME][VIDEO_MAX_PLANES];
    io_error error;
} camera;

typedef struct {
    struct v4l2_buffer buffer;
    struct v4l2_plane planes[VIDEO_MAX_PLANES];
} buffer_request;

static int call_ioctl(int descriptor, unsigned long request, void *argument)
{
    int result;
    do
        result = ioctl(descriptor, request, argument);
    while (result < 0 && errno == EINTR);
    return result;
}

static bool report_errno(camera *device, const char *operation)
{
    return io_fail(&device->error, "%s: %s", operation, strerror(errno));
}

#define CONTROL(device, request, argument)                                                         \
    (call_ioctl((device)->descriptor, request, argument) == 0 || report_errno(device, #request))

static void init_request(const camera *device, buffer_request *request, unsigned index)
{
    *request =
        (buffer_request){{.index = index, .type = device->format.type, .memory = V4L2_MEMORY_MMAP}};
    if (device->is_multi_planar) {
        request->buffer.m.planes = request->planes;
        request->buffer.length = device->plane_count;
    }
}

static bool map_and_queue_buffer(camera *device, unsigned index)
{
    buffer_request request;
    init_request(device, &request, index);
    if (!CONTROL(device, VIDIOC_QUERYBUF, &request.buffer))
        return false;
    for (unsigned i = 0; i < device->plane_count; i++) {
        size_t bytes = device->is_multi_planar ? request.planes[i].length : request.buffer.length;
        off_t offset =
            device->is_multi_planar ? request.planes[i].m.mem_offset : request.buffer.m.offset;
        void *data = mmap(NULL, bytes, PROT_READ, MAP_SHARED, device->descriptor, offset);
        if (data == MAP_FAILED)
            return report_errno(device, "mmap");
        struct v4l2_exportbuffer exported = {device->format.type, index, i, O_RDONLY | O_CLOEXEC};
        bool is_exported = call_ioctl(device->descriptor, VIDIOC_EXPBUF, &exported) == 0;
        device->planes[index][i] = (mapped_plane){data, bytes, is_exported ? exported.fd : -1};
    }
    return CONTROL(device, VIDIOC_QBUF, &request.buffer);
}

static bool start_camera(camera *device, const char *path)
{
    struct v4l2_capability capability = {0};
    device->descriptor = open(path, O_RDWR | O_CLOEXEC);
    if (device->descriptor < 0)
        return report_errno(device, path);
    if (!CONTROL(device, VIDIOC_QUERYCAP, &capability))
        return false;
    uint32_t capabilities = capability.capabilities & V4L2_CAP_DEVICE_CAPS
                                ? capability.device_caps
                                : capability.capabilities;
    device->is_multi_planar = capabilities & V4L2_CAP_VIDEO_CAPTURE_MPLANE;
    device->format.type =
        device->is_multi_planar ? V4L2_BUF_TYPE_VIDEO_CAPTURE_MPLANE : V4L2_BUF_TYPE_VIDEO_CAPTURE;
    struct v4l2_requestbuffers buffers = {REQUESTED_BUFFERS, device->format.type, V4L2_MEMORY_MMAP};
    if (!CONTROL(device, VIDIOC_G_FMT, &device->format) ||
        !CONTROL(device, VIDIOC_REQBUFS, &buffers))
        return false;
    device->plane_count = device->is_multi_planar ? device->format.fmt.pix_mp.num_planes : 1;
    for (unsigned index = 0; index < buffers.count && index < VIDEO_MAX_FRAME; index++)
        if (!map_and_queue_buffer(device, index))
            return false;
    return CONTROL(device, VIDIOC_STREAMON, &device->format.type);
}

/* Closing the device also stops the stream. */
static void close_camera(camera *device)
{
    for (int i = 0; i < VIDEO_MAX_FRAME * VIDEO_MAX_PLANES; i++) {
        const mapped_plane *plane = &device->planes[i / VIDEO_MAX_PLANES][i % VIDEO_MAX_PLANES];
        if (plane->data)
            munmap(plane->data, plane->bytes);
        if (plane->data && plane->dma_buf >= 0)
            close(plane->dma_buf);
    }
    if (device->descriptor >= 0)
        close(device->descriptor);
}

/* Requeues the buffers that the driver marks as corrupt. */
static bool dequeue_buffer(camera *device, buffer_request *request)
{
    for (int dropped_count = 0; dropped_count < MAX_DROPPED_FRAMES; dropped_count++) {
        struct pollfd poll_request = {device->descriptor, POLLIN};
        int ready_count = poll(&poll_request, 1, TIMEOUT_MS);
        if (ready_count <= 0)
            return ready_count ? report_errno(device, "poll")
                               : io_fail(&device->error, "no frame within %d ms", TIMEOUT_MS);
        init_request(device, request, 0);
        if (!CONTROL(device, VIDIOC_DQBUF, &request->buffer))
            return false;
        if (!(request->buffer.flags & V4L2_BUF_FLAG_ERROR))
            return true;
        if (!CONTROL(device, VIDIOC_QBUF, &request->buffer))
            return false;
    }
    return io_fail(&device->error, "%d consecutive frames are corrupt", MAX_DROPPED_FRAMES);
}

/* `phase` is DMA_BUF_SYNC_START before the CPU reads a buffer, and DMA_BUF_SYNC_END afterwards. */
static bool sync_buffer(camera *device, unsigned index, uint64_t phase)
{
    for (unsigned i = 0; i < device->plane_count; i++) {
        struct dma_buf_sync sync = {phase | DMA_BUF_SYNC_READ};
        int dma_buf = device->planes[index][i].dma_buf;
        if (dma_buf >= 0 && call_ioctl(dma_buf, DMA_BUF_IOCTL_SYNC, &sync) != 0)
            return report_errno(device, "DMA_BUF_IOCTL_SYNC");
    }
    return true;
}

static fv_status wrap_buffer(fv_context *fv, const camera *device, const buffer_request *request,
                             fv_frame *frame)
{
    const mapped_plane *mapped = device->planes[request->buffer.index];
    if (!device->is_multi_planar) {
        fv_v4l2_format format = FV_V4L2_FORMAT(device->format.fmt.pix);
        fv_v4l2_plane plane = {mapped->data, request->buffer.bytesused,
                               device->format.fmt.pix.bytesperline};
        return fv_wrap_v4l2_buffer(fv, frame, &format, &plane, 1);
    }
    fv_v4l2_format format = FV_V4L2_FORMAT(device->format.fmt.pix_mp);
    fv_v4l2_plane planes[VIDEO_MAX_PLANES];
    for (unsigned i = 0; i < device->plane_count; i++) {
        const struct v4l2_plane *plane = &request->planes[i];
        planes[i] = (fv_v4l2_plane){(const char *)mapped[i].data + plane->data_offset,
                                    plane->bytesused - plane->data_offset,
                                    device->format.fmt.pix_mp.plane_fmt[i].bytesperline};
    }
    return fv_wrap_v4l2_buffer(fv, frame, &format, planes, (int)device->plane_count);
}

/* The pipeline streams a frame into cached rows, and converts those to `rgb`, which it allocates.
 */
static fv_status record_pipeline(fv_pipeline *pipeline, fv_frame input, fv_slot *slot,
                                 fv_image *rgb)
{
    fv_context *record = fv_pipeline_recorder(pipeline);
    *rgb = create_image(input.width, input.height, FV_U8, 3);
    fv_frame cached = {0}, output = fv_image_frame(rgb, FV_RGB);
    *slot = fv_pipeline_input_frame(pipeline, &input);
    fv_stream_frame(record, &input, &cached);
    fv_convert_frame(record, &cached, &output);
    fv_pipeline_output_frame(pipeline, &output);
    return fv_pipeline_finish(pipeline);
}

static bool capture_frames(fv_context *fv, camera *device, long frame_count, fv_image *rgb)
{
    fv_pipeline *pipeline = fv_pipeline_create(fv);
    fv_slot slot = {0};
    bool is_ok = true;
    for (long i = 0; is_ok && i < frame_count; i++) {
        buffer_request request = {0};
        fv_frame frame;
        is_ok = dequeue_buffer(device, &request) &&
                check_status(fv, wrap_buffer(fv, device, &request, &frame), &device->error) &&
                (i > 0 ||
                 check_status(fv, record_pipeline(pipeline, frame, &slot, rgb), &device->error)) &&
                check_status(fv, fv_pipeline_bind_frame(pipeline, slot, &frame), &device->error) &&
                sync_buffer(device, request.buffer.index, DMA_BUF_SYNC_START) &&
                check_status(fv, fv_pipeline_run(pipeline), &device->error) &&
                sync_buffer(device, request.buffer.index, DMA_BUF_SYNC_END) &&
                CONTROL(device, VIDIOC_QBUF, &request.buffer);
    }
    fv_pipeline_destroy(pipeline);
    return is_ok;
}

int main(int argc, char **argv)
{
    char *end = NULL;
    long frame_count = argc == 4 ? strtol(argv[2], &end, 10) : 0;
    if (frame_count < 1 || *end) {
        fprintf(stderr, "usage: capture DEVICE FRAME_COUNT OUTPUT\n");
        return EXIT_FAILURE;
    }
    fv_context *fv = fv_create(NULL);
    camera device = {.descriptor = -1, .error = {"out of memory"}};
    fv_image rgb = {0};
    bool is_ok = fv && start_camera(&device, argv[1]) &&
                 capture_frames(fv, &device, frame_count, &rgb) &&
                 io_write_image(argv[3], &rgb, &device.error);
    if (!is_ok)
        fprintf(stderr, "capture: %s\n", device.error.message);
    close_camera(&device);
    free(rgb.data);
    fv_destroy(fv);
    return is_ok ? EXIT_SUCCESS : EXIT_FAILURE;
}
