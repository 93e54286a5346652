/* Replaces ioctl() in examples/capture.c, so that a regular file acts as a camera. MOCK_CAMERA is
 * "single" for YUYV, or "multi" for NV12 in two memory planes with a data offset.
 *
 * Frame n is grey of value 10·n in full range, and frame 2 is marked corrupt. A plane holds its
 * frame only between the two dma-buf syncs. A call out of order fails with EINVAL. */
#include <errno.h>
#include <linux/dma-buf.h>
#include <linux/videodev2.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

enum { WIDTH = 40, HEIGHT = 6, STRIDE = 96, DATA_OFFSET = 128, BUFFER_COUNT = 3 };
enum { PLANE_BYTES = 65536, PLANE_COUNT = 2 * BUFFER_COUNT };

static struct {
    bool is_multi_planar, is_streaming, is_queued[BUFFER_COUNT], is_synced[PLANE_COUNT];
    int dma_bufs[PLANE_COUNT];
    unsigned frame_count;
} mock;

static void describe_format(struct v4l2_format *format)
{
    if (mock.is_multi_planar)
        format->fmt.pix_mp = (struct v4l2_pix_format_mplane){
            WIDTH,
            HEIGHT,
            V4L2_PIX_FMT_NV12M,
            .colorspace = V4L2_COLORSPACE_JPEG,
            .plane_fmt = {{.bytesperline = STRIDE}, {.bytesperline = STRIDE}},
            .num_planes = 2};
    else
        format->fmt.pix =
            (struct v4l2_pix_format){WIDTH, HEIGHT, V4L2_PIX_FMT_YUYV, .bytesperline = STRIDE,
                                     .colorspace = V4L2_COLORSPACE_JPEG};
}

static bool describe_buffer(struct v4l2_buffer *buffer)
{
    if (!mock.is_multi_planar) {
        buffer->length = PLANE_BYTES;
        buffer->bytesused = STRIDE * HEIGHT;
        buffer->m.offset = 2 * buffer->index * PLANE_BYTES;
        return true;
    }
    for (unsigned i = 0; buffer->length == 2 && i < 2; i++)
        buffer->m.planes[i] = (struct v4l2_plane){DATA_OFFSET + (STRIDE * HEIGHT >> i),
                                                  PLANE_BYTES,
                                                  {(2 * buffer->index + i) * PLANE_BYTES},
                                                  DATA_OFFSET};
    return buffer->length == 2;
}

static bool sync_plane(int descriptor, const struct dma_buf_sync *sync)
{
    int plane = 0;
    while (plane < PLANE_COUNT && mock.dma_bufs[plane] != descriptor)
        plane++;
    bool is_start = sync->flags == (DMA_BUF_SYNC_START | DMA_BUF_SYNC_READ);
    if (plane == PLANE_COUNT || mock.is_queued[plane / 2] || mock.is_synced[plane] == is_start)
        return false;
    mock.is_synced[plane] = is_start;
    unsigned char bytes[STRIDE * HEIGHT] = {0};
    for (int i = 0; is_start && i < STRIDE * HEIGHT; i++)
        bytes[i] =
            (mock.is_multi_planar ? plane : i) % 2 ? 128 : (unsigned char)(10 * mock.frame_count);
    off_t offset = (off_t)plane * PLANE_BYTES + (mock.is_multi_planar ? DATA_OFFSET : 0);
    return pwrite(descriptor, bytes, sizeof bytes, offset) == sizeof bytes;
}

static bool handle_request(int descriptor, unsigned request, void *argument)
{
    struct v4l2_buffer *buffer = argument;
    struct v4l2_exportbuffer *exported = argument;
    switch (request) {
    case VIDIOC_QUERYCAP: {
        const char *kind = getenv("MOCK_CAMERA");
        mock.is_multi_planar = kind && strcmp(kind, "multi") == 0;
        *(struct v4l2_capability *)argument = (struct v4l2_capability){
            .capabilities = V4L2_CAP_DEVICE_CAPS | V4L2_CAP_VIDEO_CAPTURE_MPLANE,
            .device_caps =
                mock.is_multi_planar ? V4L2_CAP_VIDEO_CAPTURE_MPLANE : V4L2_CAP_VIDEO_CAPTURE};
        return true;
    }
    case VIDIOC_G_FMT:
        describe_format(argument);
        return ((struct v4l2_format *)argument)->type == (mock.is_multi_planar
                                                              ? V4L2_BUF_TYPE_VIDEO_CAPTURE_MPLANE
                                                              : V4L2_BUF_TYPE_VIDEO_CAPTURE);
    case VIDIOC_REQBUFS:
        ((struct v4l2_requestbuffers *)argument)->count = BUFFER_COUNT;
        return ftruncate(descriptor, (off_t)PLANE_COUNT * PLANE_BYTES) == 0;
    case VIDIOC_QUERYBUF: return describe_buffer(buffer);
    case VIDIOC_EXPBUF:
        exported->fd = mock.dma_bufs[2 * exported->index + exported->plane] = dup(descriptor);
        return true;
    case VIDIOC_STREAMON: mock.is_streaming = true; return true;
    case VIDIOC_QBUF:
        if (mock.is_queued[buffer->index] || mock.is_synced[2 * buffer->index] ||
            mock.is_synced[2 * buffer->index + 1])
            return false;
        mock.is_queued[buffer->index] = true;
        return true;
    case VIDIOC_DQBUF:
        buffer->index = mock.frame_count++ % BUFFER_COUNT;
        buffer->flags = mock.frame_count == 2 ? V4L2_BUF_FLAG_ERROR : 0;
        if (!mock.is_streaming || !mock.is_queued[buffer->index])
            return false;
        mock.is_queued[buffer->index] = false;
        return describe_buffer(buffer);
    case DMA_BUF_IOCTL_SYNC: return sync_plane(descriptor, argument);
    default: return false;
    }
}

/* NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name): glibc's are reserved */
int ioctl(int descriptor, unsigned long request, ...)
{
    va_list arguments;
    va_start(arguments, request);
    bool is_ok = handle_request(descriptor, (unsigned)request, va_arg(arguments, void *));
    va_end(arguments);
    errno = EINVAL;
    return is_ok ? 0 : -1;
}
