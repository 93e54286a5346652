/* Constructs, validates and evaluates map sources. */
#include "src/geometry/map_source.h"

#include "src/geometry/matrix.h"
#include "src/geometry/sample.h"

#include <fovea/warp.h>

enum { FROM_IMAGES = 1, FROM_FIXED, FROM_MATRIX, FROM_MESH, FROM_CALIBRATION };

static const double identity[9] = {1, 0, 0, 0, 1, 0, 0, 0, 1};

/* ---- Describing ---- */

/* If the argument called `name` is null, that is reported when the source is used. */
static fv_map_source make_source(int kind, int width, int height, const char *name,
                                 const void *argument)
{
    fv_map_source source = {width, height, kind, argument ? NULL : name, .cell_size = {1, 1}};
    memcpy(source.homography, identity, sizeof identity);
    return source;
}

static fv_map_source make_grid_source(int kind, const char *name, const fv_image *first,
                                      const fv_image *second)
{
    fv_image empty = {0};
    fv_map_source source = make_source(kind, 0, 0, name, first);
    source.grids[0] = first ? *first : empty;
    source.grids[1] = second ? *second : empty;
    source.width = source.grids[0].width;
    source.height = source.grids[0].height;
    return source;
}

fv_map_source fv_map_from_images(const fv_image *map_x, const fv_image *map_y)
{
    return make_grid_source(FROM_IMAGES, "map_x", map_x, map_y);
}

fv_map_source fv_map_from_fixed(const fv_image *pixels, const fv_image *fractions)
{
    return make_grid_source(FROM_FIXED, "pixels", pixels, fractions);
}

fv_map_source fv_map_from_mesh(const fv_image *mesh, double cell_width, double cell_height,
                               int width, int height)
{
    fv_map_source source = make_grid_source(FROM_MESH, "mesh", mesh, NULL);
    source.width = width;
    source.height = height;
    source.cell_size[0] = cell_width;
    source.cell_size[1] = cell_height;
    return source;
}

fv_map_source fv_map_from_matrix(const double matrix[9], int width, int height)
{
    fv_map_source source = make_source(FROM_MATRIX, width, height, "matrix", matrix);
    if (matrix)
        memcpy(source.homography, matrix, sizeof source.homography);
    return source;
}

fv_map_source fv_map_from_calibration(const fv_calibration *calibration, int width, int height)
{
    fv_map_source source = make_source(FROM_CALIBRATION, width, height, "calibration", calibration);
    if (calibration)
        source.calibration = *calibration;
    return source;
}

fv_map_source fv_map_compose(const fv_map_source *first, const double homography[9], int width,
                             int height)
{
    if (!first || !homography)
        return make_source(FROM_MATRIX, width, height, first ? "homography" : "first", NULL);
    fv_map_source source = *first;
    source.width = width;
    source.height = height;
    fv_compose_perspective(first->homography, homography, source.homography);
    return source;
}

/* ---- Checking ---- */

static bool has_homography(const fv_map_source *source)
{
    for (int i = 0; i < 9; i++)
        if (source->homography[i] != identity[i])
            return true;
    return false;
}

static const fv_image *get_second_grid(const fv_map_source *source)
{
    return source->grids[1].type || source->grids[1].width ? &source->grids[1] : NULL;
}

static bool check_mesh(fv_context *fv, const fv_map_source *source)
{
    const fv_image *mesh = &source->grids[0];
    if (!fvi_check_src(fv, "mesh", mesh, FVI_TYPES(F32), FVI_CHANNELS(2)) ||
        !fvi_check_real(fv, "cell_width", source->cell_size[0], 1, FVI_COORDINATE_LIMIT) ||
        !fvi_check_real(fv, "cell_height", source->cell_size[1], 1, FVI_COORDINATE_LIMIT))
        return false;
    double right = (mesh->width - 1) * source->cell_size[0];
    double bottom = (mesh->height - 1) * source->cell_size[1];
    /* A cell size that came from a division may be rounded down. */
    return has_homography(source) ||
           (right > source->width - 1.01 && bottom > source->height - 1.01) ||
           fvi_set_error(fv, FV_ERROR_SHAPE,
                         "mesh ends at pixel (%g, %g); expected at least (%d, %d)", right, bottom,
                         source->width - 1, source->height - 1);
}

bool fvi_check_map_source(fv_context *fv, const fv_map_source *source, fvi_checked_source *checked)
{
    if (!fvi_check_pointer(fv, "source", source) ||
        (source->missing && !fvi_check_pointer(fv, source->missing, NULL)))
        return false;
    if (source->kind < FROM_IMAGES || source->kind > FROM_CALIBRATION)
        return fvi_set_error(fv, FV_ERROR_RANGE, "source was not made by an fv_map_from_ function");
    if ((unsigned)source->width - 1 >= FV_MAX_SIDE || (unsigned)source->height - 1 >= FV_MAX_SIDE)
        return fvi_set_error(fv, FV_ERROR_SHAPE, "source is %dx%d; expected sides from 1 to %d",
                             source->width, source->height, FV_MAX_SIDE);
    if (!fvi_check_finite(fv, source->kind == FROM_MATRIX ? "matrix" : "homography",
                          source->homography, 9))
        return false;
    checked->source = *source;
    checked->has_homography = has_homography(source);
    const fv_image *first = &source->grids[0], *second = get_second_grid(source);
    switch (source->kind) {
    case FROM_IMAGES: return fvi_check_maps(fv, first, second);
    case FROM_FIXED:
        return fvi_check_src(fv, "pixels", first, FVI_TYPES(S16), FVI_CHANNELS(2)) &&
               (!second || fvi_check_src_like(fv, "fractions", second, first, FV_U16, 1));
    case FROM_MESH: return check_mesh(fv, source);
    case FROM_CALIBRATION: return fvi_check_calibration(fv, &source->calibration, &checked->camera);
    default: return true;
    }
}

bool fvi_can_evaluate(const fvi_checked_source *checked)
{
    const fv_image *grids = checked->source.grids;
    return (!grids[0].type || grids[0].data) && (!grids[1].type || grids[1].data);
}

/* ---- Evaluating ---- */

/* Reads `count` entries of the maps or the mesh, from (x, y) rightwards. */
static void read_nodes(const fv_map_source *source, int x, int y, int count, double (*points)[2])
{
    const void *first = fv_image_row(&source->grids[0], y);
    const void *second = source->grids[1].data ? fv_image_row(&source->grids[1], y) : NULL;
    if (source->kind == FROM_FIXED) {
        for (int i = 0; i < count; i++) {
            const int16_t *pixel = (const int16_t *)first + 2 * (x + i);
            int fractions = second ? ((const uint16_t *)second)[x + i] : 0;
            points[i][0] = pixel[0] + (fractions & 31) / 32.0;
            points[i][1] = pixel[1] + (fractions >> 5 & 31) / 32.0;
        }
        return;
    }
    int step = source->grids[0].channels;
    const float *x_values = (const float *)first + x * step;
    const float *y_values = second ? (const float *)second + x : x_values + 1;
    for (int i = 0; i < count; i++) {
        points[i][0] = x_values[i * step];
        points[i][1] = y_values[i * step];
    }
}

/* A node without weight has no effect, even if it has no position. */
FVI_INLINE double interpolate_linear(double first, double second, double weight)
{
    return weight == 0 ? first : weight == 1 ? second : first * (1 - weight) + second * weight;
}

/* Replaces points of the output with the grid's blend there, extended half a pixel past its ends.
 */
static void interpolate_nodes(const fv_map_source *source, double (*points)[2], int count)
{
    const int sizes[2] = {source->grids[0].width, source->grids[0].height};
    const double scales[2] = {1 / source->cell_size[0], 1 / source->cell_size[1]};
    int cached_cell[2] = {-1, -1};
    double nodes[2][2][2] = {0}; /* [row][column][axis] of the cell that is cached */
    for (int i = 0; i < count; i++) {
        int cell[2];
        double weights[2];
        bool is_covered = true;
        FVI_UNROLL
        for (int axis = 0; axis < 2; axis++) {
            double position = points[i][axis], end = (sizes[axis] - 1) * source->cell_size[axis];
            is_covered &= position >= -0.5 && position <= end + 0.51;
            position = is_covered && sizes[axis] > 1 ? position * scales[axis] : 0;
            cell[axis] = fvi_min((int)position, fvi_max(sizes[axis] - 2, 0));
            weights[axis] = position - cell[axis];
        }
        if (cell[0] != cached_cell[0] || cell[1] != cached_cell[1]) {
            for (int row = 0; row < fvi_min(sizes[1], 2); row++)
                read_nodes(source, cell[0], cell[1] + row, fvi_min(sizes[0], 2), nodes[row]);
            memcpy(cached_cell, cell, sizeof cached_cell);
        }
        FVI_UNROLL
        for (int axis = 0; axis < 2; axis++) {
            double top = interpolate_linear(nodes[0][0][axis], nodes[0][1][axis], weights[0]);
            double bottom = interpolate_linear(nodes[1][0][axis], nodes[1][1][axis], weights[0]);
            points[i][axis] = is_covered ? interpolate_linear(top, bottom, weights[1]) : NAN;
        }
    }
}

/* Every `spacing`-th point of a row. */
static void evaluate_points(const fvi_checked_source *checked, fvi_sample_grid grid, int x, int y,
                            int spacing, int count, double (*points)[2])
{
    const fv_map_source *source = &checked->source;
    bool projects = checked->has_homography;
    double offset_x = grid.is_left_sited ? 0 : 0.5 * grid.shift_x, offset_y = 0.5 * grid.shift_y;
    for (int i = 0; i < count; i++) {
        points[i][0] = (x + i * spacing) * (1 << grid.shift_x) + offset_x;
        points[i][1] = y * (1 << grid.shift_y) + offset_y;
        if (projects)
            fvi_project_point(source->homography, points[i][0], points[i][1], points[i]);
    }
    if (source->kind == FROM_CALIBRATION)
        fvi_distort_points(&checked->camera, points, count);
    else if (source->kind != FROM_MATRIX)
        interpolate_nodes(source, points, count);
    for (int i = 0; grid.shift_x && i < count; i++) {
        points[i][0] = (points[i][0] - offset_x) / 2;
        points[i][1] = (points[i][1] - offset_y) * (grid.shift_y ? 0.5 : 1);
    }
}

/* x and y. Where the baseline has vectors of doubles, one instruction computes both. */
typedef double point_vector __attribute__((vector_size(2 * sizeof(double))));

/* The coefficients, from the constant up, of the parabola with these values at 0.5², 1.5² and
 * 2.5². */
FVI_INLINE void fit_parabola(const point_vector values[3], point_vector coefficients[3])
{
    point_vector slope = (values[1] - values[0]) / 2;
    coefficients[2] = ((values[2] - values[1]) / 4 - slope) * (1.0 / 6);
    coefficients[1] = slope - 2.5 * coefficients[2];
    coefficients[0] = values[0] - 0.25 * (slope - 2.25 * coefficients[2]);
}

/* A lens model is expensive, so a quintic through six nodes gives a group's positions. At u node
 * spacings from the group's middle it is even(u²) + u·odd(u²). False unless the nodes' fifth
 * difference is under 2⁻¹³, with which even a quartic would be within 2⁻¹⁸ pixel. */
static bool interpolate_group(const fvi_checked_source *checked, fvi_sample_grid grid, int x, int y,
                              double (*points)[2])
{
    enum { SPACING = 7, NODE_COUNT = 6, FIRST_NODE = -2, HALF_GROUP = FVI_GROUP / 2 };
    point_vector nodes[NODE_COUNT], even_values[3], odd_values[3], even[3], odd[3];
    evaluate_points(checked, grid, x + FIRST_NODE, y, SPACING, NODE_COUNT, points);
    memcpy(nodes, points, sizeof nodes);
    FVI_UNROLL
    for (int i = 0; i < 3; i++) {
        even_values[i] = (nodes[3 + i] + nodes[2 - i]) / 2;
        odd_values[i] = (nodes[3 + i] - nodes[2 - i]) * (1.0 / (2 * i + 1));
    }
    fit_parabola(even_values, even);
    fit_parabola(odd_values, odd);
    if (!(fabs(odd[2][0]) + fabs(odd[2][1]) < 0x1p-13 / 120))
        return false;
    FVI_UNROLL
    for (int i = 0; i < HALF_GROUP; i++) {
        double u = (i + 0.5) / SPACING, s = u * u;
        point_vector even_part = even[0] + s * (even[1] + s * even[2]);
        point_vector odd_part = u * (odd[0] + s * (odd[1] + s * odd[2]));
        point_vector right = even_part + odd_part, left = even_part - odd_part;
        memcpy(points[HALF_GROUP + i], &right, sizeof right);
        memcpy(points[HALF_GROUP - 1 - i], &left, sizeof left);
    }
    return true;
}

void fvi_evaluate_source(const fvi_checked_source *checked, fvi_sample_grid grid, int x, int y,
                         int count, double (*points)[2])
{
    const fv_map_source *source = &checked->source;
    if (source->kind <= FROM_FIXED && !grid.shift_x && x + count <= source->grids[0].width &&
        y < source->grids[0].height && !checked->has_homography)
        read_nodes(source, x, y, count, points);
    else if (source->kind != FROM_CALIBRATION || count != FVI_GROUP ||
             !interpolate_group(checked, grid, x, y, points))
        evaluate_points(checked, grid, x, y, 1, count, points);
}

/* ---- Filling F32 maps ---- */

static void iterate_fill_rows(const fvi_band *band)
{
    const fvi_stage *stage = band->stage;
    fvi_checked_source checked = *(const fvi_checked_source *)stage->params;
    for (int i = 0; i < stage->input_count; i++)
        checked.source.grids[i] = *stage->in[i].image;
    int step = stage->out[0].image->channels;
    for (int y = band->top; y < band->bottom; y++) {
        float *x_values = fvi_get_plane_row(&band->out[0], y);
        float *y_values = step == 2 ? x_values + 1 : fvi_get_plane_row(&band->out[1], y);
        for (int x = 0; x < stage->width; x += FVI_GROUP) {
            double points[FVI_GROUP][2];
            int count = fvi_min(stage->width - x, FVI_GROUP);
            fvi_evaluate_source(&checked, (fvi_sample_grid){0}, x, y, count, points);
            for (int i = 0; i < count; i++) {
                x_values[(x + i) * step] = (float)points[i][0];
                y_values[(x + i) * step] = (float)points[i][1];
            }
        }
    }
}

fv_status fv_map_fill(fv_context *fv, const fv_map_source *source, fv_image *map_x, fv_image *map_y)
{
    fvi_checked_source checked;
    if (!fvi_begin_call(fv, __func__) || !fvi_check_map_source(fv, source, &checked) ||
        !fvi_check_dst(fv, "map_x", map_x, source->width, source->height, FV_F32, map_y ? 1 : 2) ||
        (map_y && !fvi_check_dst_like(fv, "map_y", map_y, map_x, FV_F32, 1)))
        return fvi_get_status(fv);
    const fvi_stage_desc desc = {
        .in = {{"source", source->grids[0].type ? &source->grids[0] : NULL, .full_frame = true},
               {"source", get_second_grid(source), .full_frame = true}},
        .out = {{"map_x", map_x}, {"map_y", map_y}},
        FVI_PARAMS(checked),
        .iterate = iterate_fill_rows,
    };
    return fvi_submit_stage(fv, &desc);
}
