// Differential tests of <fovea/opencv.hpp>. They form one translation unit, because OpenCV's
// headers dominate the compile time. Run from the top of the repository; any argument prints the
// measured differences.
#include "dispatch.hpp"
#include "features.hpp"
#include "filters.hpp"
#include "page.hpp"
#include "pixels.hpp"
#include "points.hpp"

int main(int argc, char **)
{
    cv::setNumThreads(1);
    for (const auto run_test :
         {test_arithmetic, test_color, test_statistics, test_filters, test_morphology,
          test_geometry, test_corners, test_descriptors, test_shapes, test_stereo, test_matrices,
          test_calibration, test_polygons, test_every_row_has_a_bound, test_fallbacks,
          test_fallback_record, test_invalid_arguments_throw, test_other_names_are_opencvs,
          test_threads}) {
        try {
            run_test();
        } catch (const std::exception &error) {
            expect_true(false, error.what());
        }
    }
    check_bounds(argc > 1);
    std::printf("%d passed, %d failed\n", passed_count, failed_count);
    return failed_count > 0;
}
