// Contours, drawing and detector post-processing with OpenCV.
#include "../shape_inputs.h"
#include "opencv_detector.h"

namespace
{

using cv::Mat;

void run_contours(bench *b, int mode)
{
    Mat src = wrap_mat(bench_get_binary(b));
    std::vector<std::vector<cv::Point>> contours;
    std::vector<cv::Vec4i> hierarchy;
    while (bench_next_iteration(b))
        cv::findContours(src, contours, hierarchy, mode, cv::CHAIN_APPROX_SIMPLE);
    fv_image image = bench_create_output(b, FV_U8, 1);
    for (const auto &contour : contours)
        for (cv::Point point : contour)
            bench_plot(&image, point.x, point.y);
}

void run_fill_polygons(bench *b, int channels)
{
    const auto *points = reinterpret_cast<const cv::Point *>(bench_create_polygons(b));
    Mat dst = create_output_mat(b, FV_U8, channels);
    const int vertex_count = BENCH_VERTICES;
    while (bench_next_iteration(b)) {
        for (size_t i = 0; i < BENCH_POLYGONS; i++) {
            const cv::Point *polygon = points + i * BENCH_VERTICES;
            cv::fillPoly(dst, &polygon, &vertex_count, 1, {255, 128, 0});
        }
    }
}

void run_labelled_boxes(bench *b, int channels)
{
    Mat dst = wrap_mat(bench_create_image(b, 1920, 1080, FV_U8, channels));
    fv_boxes boxes = bench_create_boxes(b, dst.cols, dst.rows);
    while (bench_next_iteration(b))
        for (const fv_object_box *box = boxes.items; box < boxes.items + boxes.count; box++)
            draw_labelled_box(
                dst,
                cv::Rect2f(cv::Point2f(box->left, box->top), cv::Point2f(box->right, box->bottom)),
                bench_class_names[box->class_index], box->score);
}

void run_decode_boxes(bench *b, int)
{
    Mat src(4 + BENCH_CLASSES, BENCH_CANDIDATES, CV_32F, bench_create_detector_output(b).data);
    detections found;
    while (bench_next_iteration(b))
        decode_detections(src, BENCH_CLASSES, found);
    fv_image image = bench_create_output(b, FV_U8, 1);
    for (int index : found.kept)
        bench_plot(&image, found.boxes[index].x, found.boxes[index].y);
}

void run_outline_moments(bench *b, int point_count)
{
    Mat points(BENCH_OUTLINE_POINTS, 1, CV_32FC2, bench_create_outlines(b, point_count));
    while (bench_next_iteration(b))
        for (int i = 0; i < points.rows; i += point_count)
            cv::moments(points.rowRange(i, i + point_count));
}

} // namespace

const bench_peer opencv_shape_peers[] = {
    {{"contours_list/opencv", run_contours, cv::RETR_LIST}, EXACT},
    {{"contours_tree/opencv", run_contours, cv::RETR_TREE}, EXACT},
    // OpenCV also draws each edge as a line, which extends half a pixel outside: of a star's 4,000
    // pixels, about half of the 700 on its boundary.
    {{"fill_polygons/opencv", run_fill_polygons, 3}, {0, 0.09}},
    {{"labelled_boxes/opencv", run_labelled_boxes, 3}, EXACT},
    {{"decode_boxes/opencv", run_decode_boxes, 0}, EXACT},
    {{"polygon_outline_moments/opencv", run_outline_moments, 250}, EXACT},
    {{"polygon_octagon_moments/opencv", run_outline_moments, 8}, EXACT},
    {{"polygon_quad_moments/opencv", run_outline_moments, 4}, EXACT},
    {},
};
