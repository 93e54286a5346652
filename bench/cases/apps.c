/* tests/examples compares these jobs' results with OpenCV's. */
#include "../apps.h"

static void release_app(void *instance)
{
    app_destroy(instance);
}

static app *create_deferred_app(bench *b, const app_job *job, fv_image first, fv_image second)
{
    app *instance = app_create(b->fv, job, (const fv_image[]){first, second});
    bench_defer(b, release_app, instance);
    return instance;
}

/* The second frame is the first, moved: by 20 pixels for stereo, which takes 640×480 of them. */
app *bench_create_app(bench *b, int job_index)
{
    static const app_job *const jobs[] = {&stereo_job,   &detector_job, &motion_job, &slam_job,
                                          &odometry_job, &scanner_job,  &raw_job};
    bool is_stereo = job_index == BENCH_STEREO;
    fv_image rgb = bench_get_rgb(b);
    if (rgb.width < 256 || rgb.height < 96) {
        fv_image small = rgb;
        rgb = bench_create_image(b, 256, 96, FV_U8, 3);
        bench_check(b, fv_resize(b->fv, &small, &rgb, FV_BILINEAR));
    }
    fv_image first = is_stereo ? fv_crop(&rgb, 0, 0, rgb.width / 2, rgb.height * 2 / 3) : rgb;
    fv_image second = bench_create_image(b, first.width, first.height, FV_U8, 3);
    const double shift[] = {1, 0, is_stereo ? 20 : 6.5, 0, 1, is_stereo ? 0 : -3.25};
    bench_check(b, fv_warp_affine(b->fv, &rgb, &second, shift, FV_BILINEAR, BENCH_REPLICATE));
    if (job_index == BENCH_SCANNER)
        first = second =
            simulate_document(create_deferred_app(b, &motion_job, first, first), &first);
    return create_deferred_app(b, jobs[job_index], first, second);
}

static void run_app(bench *b, int job_index)
{
    app *instance = bench_create_app(b, job_index);
    while (bench_next_iteration(b))
        app_process_next_frame(instance);
}

const bench_case bench_apps_cases[] = {
    {"app_stereo", run_app, BENCH_STEREO},     {"app_detector", run_app, BENCH_DETECTOR},
    {"app_motion", run_app, BENCH_MOTION},     {"app_slam", run_app, BENCH_SLAM},
    {"app_odometry", run_app, BENCH_ODOMETRY}, {"app_scanner", run_app, BENCH_SCANNER},
    {"app_raw", run_app, BENCH_RAW},           {0},
};
