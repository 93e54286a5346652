/** @file
 * OpenCV's C++ API on Fovea: write `fovea::` where a program has `cv::`. See docs/opencv.md.
 *
 * Requires C++17, and OpenCV's core and imgproc modules. Other modules are used if their headers
 * are installed. A program links only the modules whose functions it calls.
 */
#ifndef FOVEA_OPENCV_HPP
#define FOVEA_OPENCV_HPP

#include "opencv/arithmetic.hpp"
#include "opencv/color.hpp"
#include "opencv/corners.hpp"
#include "opencv/filter.hpp"
#include "opencv/geometry.hpp"
#include "opencv/histogram.hpp"
#include "opencv/matrices.hpp"
#include "opencv/morphology.hpp"
#include "opencv/polygons.hpp"
#include "opencv/shapes.hpp"
#include "opencv/statistics.hpp"
#include "opencv/threshold.hpp"

#if __has_include(<opencv2/features2d.hpp>)
#include "opencv/features.hpp"
#include "opencv/match.hpp"
#endif
#if __has_include(<opencv2/video/tracking.hpp>)
#include "opencv/track.hpp"
#endif
#if __has_include(<opencv2/calib3d.hpp>)
#include "opencv/calibration.hpp"
#include "opencv/stereo.hpp"
#endif
#if __has_include(<opencv2/dnn.hpp>)
#include "opencv/dnn.hpp"
#endif

#endif
