// OpenCV's views of the benchmark's images.
#ifndef FOVEA_BENCH_OPENCV_H
#define FOVEA_BENCH_OPENCV_H

#include <opencv2/imgproc.hpp>

#include "libraries.h"

inline cv::Mat wrap_mat(const fv_image &image)
{
    int depth = image.type == FV_U8    ? CV_8U
                : image.type == FV_U16 ? CV_16U
                : image.type == FV_S16 ? CV_16S
                : image.type == FV_F32 ? CV_32F
                                       : CV_32S;
    return {image.height, image.width, CV_MAKETYPE(depth, image.channels), image.data,
            static_cast<size_t>(image.stride_bytes)};
}

inline cv::Mat create_output_mat(bench *b, fv_type type = FV_U8, int channels = 1)
{
    return wrap_mat(bench_create_output(b, type, channels));
}

#endif
