/* The stage of the raw pipeline. Each worker normalises source rows into a ring of float planes,
 * and renders from that. */
#include "src/color/raw_rows.h"

#include "src/color/tone_curve.h"

enum { RING_ROWS = 8, ESTIMATE_ROWS = 4, MAX_SHADING_GAIN = 64 };

/* The planes that follow a worker's state. The last three hold a packed and an unpacked row. */
enum {
    MOSAIC_PLANES = 0,
    ESTIMATE_PLANES = 2 * RING_ROWS,
    SHADING_PLANES = ESTIMATE_PLANES + 2 * ESTIMATE_ROWS,
    SAMPLE_PLANE = SHADING_PLANES + 2,
    PACKED_PLANE,
    PLANE_COUNT
};

typedef struct {
    fv_raw_options options; /* without its pointers */
    bool has_curve, has_statistics;
    size_t pair_count, plane_floats, state_bytes;
    float matrices[2][2][3][4]; /* for rows with red, and with blue */
    const fvi_raw_variant *kernels;
} raw_plan;

typedef struct {
    int next_row, next_estimate_row;
    fv_raw_statistics statistics; /* last, and allocated only if the stage gathers them */
} worker_state;

static const raw_plan *get_plan(const fvi_band *band)
{
    return band->stage->params;
}

static float *get_plane(const fvi_band *band, int index)
{
    const raw_plan *plan = get_plan(band);
    return (float *)((uint8_t *)band->state + plan->state_bytes) +
           (size_t)index * plan->plane_floats + FVI_RAW_MARGIN;
}

static int get_source_height(const fvi_stage *stage)
{
    return stage->in[0].image->height;
}

/* 0 to 3: red, green beside red, green beside blue, blue. */
static int get_site(const raw_plan *plan, int x, int y)
{
    if (plan->options.method == FV_DEMOSAIC_NONE)
        return 0;
    return ((y & 1) * 2 + (x & 1)) ^ ((int)plan->options.order - FV_RGGB);
}

/* The column parity of red or blue in row y. */
static int get_phase(const raw_plan *plan, int y)
{
    return (get_site(plan, 0, y) + 1) >> 1 & 1;
}

FVI_INLINE unsigned reflect_row(const fvi_band *band, int y)
{
    return (unsigned)fvi_get_border_index(FV_BORDER_REFLECT, y, get_source_height(band->stage));
}

FVI_INLINE fvi_raw_row get_mosaic_row(const fvi_band *band, int y)
{
    int index = MOSAIC_PLANES + 2 * (int)(reflect_row(band, y) % RING_ROWS),
        phase = get_phase(get_plan(band), y);
    return (fvi_raw_row){get_plane(band, index + phase), get_plane(band, index + 1 - phase)};
}

/* Fills one element of margin on each side of the plane that has the columns of this parity.
 * Reflection keeps a column's parity. For a width of 2, each plane repeats its only element. */
static void reflect_columns(float *plane, int parity, int width)
{
    int count = (width + 1 - parity) >> 1, has_last_column = (width ^ parity) & 1;
    plane[-1] = plane[fvi_min(1 - parity, count - 1)];
    plane[count] = plane[fvi_max(count - 1 - has_last_column, 0)];
}

/* The two rows of the shading grid around a source row, from the channel of one site. */
typedef struct {
    const float *rows[2];
    int channels;
    double lower_weight;
} shading_rows;

static shading_rows get_shading_rows(const fv_image *grid, double y, int site)
{
    int top = (int)y, channel = grid->channels > 1 ? site : 0;
    return (shading_rows){
        {(const float *)fv_image_row(grid, top) + channel,
         (const float *)fv_image_row(grid, fvi_min(top + 1, grid->height - 1)) + channel},
        grid->channels,
        y - top};
}

FVI_INLINE double get_shading_node(const shading_rows *nodes, int column)
{
    double gains[2];
    FVI_UNROLL
    for (int i = 0; i < 2; i++) {
        float gain = nodes->rows[i][column * nodes->channels];
        gains[i] = gain > MAX_SHADING_GAIN ? MAX_SHADING_GAIN : gain > 0 ? gain : 0;
    }
    return gains[0] + (gains[1] - gains[0]) * nodes->lower_weight;
}

/* Writes `scale` times the shading gain of each column of this parity. */
static void interpolate_shading(const fvi_band *band, float *gains, int parity, int y, double scale)
{
    const raw_plan *plan = get_plan(band);
    const fv_image *grid = band->stage->in[1].image;
    int site = get_site(plan, parity, y), cell_count = fvi_max(grid->width - 1, 1);
    uint32_t last_x = (uint32_t)plan->options.width - 1;
    double grid_y = (double)y * (grid->height - 1) / (get_source_height(band->stage) - 1);
    const shading_rows nodes = get_shading_rows(grid, grid_y, site);
    double step = (double)cell_count / last_x, right = 0;
    int right_column = -1;
    for (uint32_t x = (uint32_t)parity, count; x <= last_x; x += 2 * count) {
        int cell = fvi_min((int)(x * (uint32_t)cell_count / last_x), cell_count - 1);
        count = ((uint32_t)(cell + 1) * last_x / (uint32_t)cell_count - x) / 2 + 1;
        double left = cell == right_column ? right : scale * get_shading_node(&nodes, cell);
        right_column = fvi_min(cell + 1, grid->width - 1);
        right = scale * get_shading_node(&nodes, right_column);
        double difference = right - left;
        plan->kernels->fill_ramp(gains + x / 2, (float)(left + difference * (x * step - cell)),
                                 (float)(2 * difference * step), count);
    }
}

static void normalize_row(const fvi_band *band, int y)
{
    const raw_plan *plan = get_plan(band);
    const fv_raw_options *options = &plan->options;
    fvi_raw_levels levels = {0};
    for (int parity = 0; parity < 2; parity++) {
        int site = get_site(plan, parity, y), black = options->black[site];
        double gain = options->gains[(site + 1) / 2] / ((1 << options->bits) - 1 - black);
        levels.planes[parity] = get_plane(band, MOSAIC_PLANES + 2 * (y % RING_ROWS) + parity);
        levels.black[parity] = (uint16_t)black;
        levels.gains[parity] = (float)gain;
        if (band->stage->in[1].image) {
            levels.shading[parity] = get_plane(band, SHADING_PLANES + parity);
            interpolate_shading(band, get_plane(band, SHADING_PLANES + parity), parity, y, gain);
        }
    }
    const void *src = fvi_get_plane_row(&band->in[0], y);
    uint16_t *samples = (uint16_t *)get_plane(band, SAMPLE_PLANE);
    size_t width = (size_t)options->width, body_count = 0;
    if (band->stage->in[0].image->type == FV_U8) {
        size_t group = (size_t)fvi_get_group_samples(options->bits);
        uint8_t *packed = (uint8_t *)get_plane(band, PACKED_PLANE);
        memcpy(packed, src, fvi_round_up(width, group) * (size_t)options->bits / 8);
        plan->kernels->unpack(samples, packed, options->bits, plan->pair_count);
    } else {
        body_count = fvi_round_down(width / 2, FVI_RAW_BLOCK);
        plan->kernels->normalize(&levels, src, 0, body_count);
        memcpy(samples, (const uint16_t *)src + 2 * body_count,
               (width - 2 * body_count) * sizeof *samples);
    }
    plan->kernels->normalize(&levels, samples, body_count, plan->pair_count - body_count);
    for (int parity = 0; parity < 2; parity++)
        reflect_columns(levels.planes[parity], parity, options->width);
}

/* The estimates of row y. Their differences are in the next plane. */
static int get_estimate_plane(const fvi_band *band, int y)
{
    return ESTIMATE_PLANES + 2 * (int)(reflect_row(band, y) % ESTIMATE_ROWS);
}

static void estimate_row(const fvi_band *band, int y)
{
    const raw_plan *plan = get_plan(band);
    fvi_raw_row rows[5];
    for (int i = 0; i < 5; i++)
        rows[i] = get_mosaic_row(band, y + i - 2);
    int index = get_estimate_plane(band, y), phase = get_phase(plan, y);
    plan->kernels->estimate_green(get_plane(band, index), get_plane(band, index + 1), rows, phase,
                                  plan->pair_count);
    reflect_columns(get_plane(band, index + 1), phase, plan->options.width);
}

static void gather_statistics(const fvi_band *band, int y)
{
    const raw_plan *plan = get_plan(band);
    fv_raw_statistics *statistics = &((worker_state *)band->state)->statistics;
    uint16_t *samples = (uint16_t *)get_plane(band, SAMPLE_PLANE);
    int column_count = plan->options.zone_columns, pair_count = (int)plan->pair_count;
    int first_zone =
        y / 2 * plan->options.zone_rows / ((get_source_height(band->stage) + 1) / 2) * column_count;
    for (int parity = 0; parity < 2; parity++) {
        int count = (plan->options.width + 1 - parity) / 2;
        int color =
            plan->options.method == FV_DEMOSAIC_NONE ? 1 : (get_site(plan, parity, y) + 1) / 2;
        plan->kernels->quantize(
            samples, get_plane(band, MOSAIC_PLANES + 2 * (y % RING_ROWS) + parity), (size_t)count);
        for (int column = 0, i = 0; column < column_count; column++) {
            int end = fvi_min(((column + 1) * pair_count + column_count - 1) / column_count, count);
            uint32_t sum = 0;
            statistics->counts[first_zone + column][color] += (uint32_t)(end - i);
            _Pragma("GCC unroll 4") for (; i < end; i++) sum += samples[i];
            statistics->sums[first_zone + column][color] += sum;
        }
        for (int i = 0; color == 1 && i < count; i++)
            statistics->histogram[samples[i] >> 8]++;
    }
}

static void render_row(const fvi_band *band, int y)
{
    const raw_plan *plan = get_plan(band);
    const fv_image *image = band->stage->out[0].image;
    fvi_raw_rendering rendering = {plan->options.method, image->type, image->channels,
                                   .table = band->stage->table};
    int source_y = rendering.method == FV_DEMOSAIC_BINNING ? 2 * y : y;
    rendering.phase = rendering.method == FV_DEMOSAIC_BINNING ? 0 : get_phase(plan, y);
    for (int i = rendering.method >= FV_DEMOSAIC_BINNING; i < 3; i++) {
        rendering.rows[i] = get_mosaic_row(band, source_y + i - 1);
        if (rendering.method == FV_DEMOSAIC_EDGE_AWARE)
            rendering.rows[i].color = get_plane(band, get_estimate_plane(band, y + i - 1) + 1);
    }
    rendering.estimates = get_plane(band, get_estimate_plane(band, y));
    memcpy(rendering.matrix, plan->matrices[get_site(plan, 0, source_y) / 2],
           sizeof rendering.matrix);

    uint8_t *dst = fvi_get_plane_row(&band->out[0], y);
    size_t width = (size_t)image->width, body_count = fvi_round_down(width / 2, FVI_RENDER_PAIRS),
           pixel_bytes = fvi_get_pixel_bytes(image);
    plan->kernels->render(&rendering, dst, 0, body_count);
    if (2 * body_count < width) {
        uint16_t tail[2 * FVI_RENDER_PAIRS * 3];
        plan->kernels->render(&rendering, tail, body_count, FVI_RENDER_PAIRS);
        memcpy(dst + 2 * body_count * pixel_bytes, tail, (width - 2 * body_count) * pixel_bytes);
    }
}

static fv_window get_raw_source_rows(const fvi_stage *stage, int input, int y)
{
    (void)input;
    fv_demosaic_method method = ((const raw_plan *)stage->params)->options.method;
    int height = get_source_height(stage);
    if (method == FV_DEMOSAIC_BINNING) /* the statistics include an odd last row */
        return (fv_window){2 * y, y == stage->height - 1 ? height : 2 * y + 2};
    int radius = method == FV_DEMOSAIC_EDGE_AWARE ? 3 : method == FV_DEMOSAIC_BILINEAR;
    return (fv_window){fvi_max(y - radius, 0), fvi_min(y + radius + 1, height)};
}

static void iterate_raw_rows(const fvi_band *band)
{
    const raw_plan *plan = get_plan(band);
    worker_state *state = band->state;
    if (band->restart) {
        /* Kernels compute on the padding, where stale subnormals would be slow. */
        memset(get_plane(band, 0) - FVI_RAW_MARGIN, 0,
               PLANE_COUNT * plan->plane_floats * sizeof(float));
        state->next_row = get_raw_source_rows(band->stage, 0, band->top).top;
        state->next_estimate_row = fvi_max(band->top - 1, 0);
    }
    for (int y = band->top; y < band->bottom; y++) {
        fv_window rows = get_raw_source_rows(band->stage, 0, y);
        while (state->next_row < rows.bottom)
            normalize_row(band, state->next_row++);
        while (plan->options.method == FV_DEMOSAIC_EDGE_AWARE &&
               state->next_estimate_row < fvi_min(y + 2, band->stage->height))
            estimate_row(band, state->next_estimate_row++);
        render_row(band, y);
        if (plan->options.method != FV_DEMOSAIC_BINNING)
            rows = (fv_window){y, y + 1};
        for (int row = rows.top; plan->has_statistics && row < rows.bottom; row++)
            gather_statistics(band, row);
    }
}

static void clear_statistics(const fvi_stage *stage, void *state)
{
    (void)stage;
    memset(state, 0, sizeof(worker_state));
}

static void merge_statistics(const fvi_stage *stage, fvi_worker_states states)
{
    fv_raw_statistics *total = fvi_get_argument(stage, stage->argument_count - 1);
    memset(total, 0, sizeof *total);
    for (int worker = 0; worker < states.count; worker++) {
        const fv_raw_statistics *partial =
            &((const worker_state *)fvi_get_worker_state(states, worker))->statistics;
        for (int i = 0; i < 3 * FV_MAX_RAW_ZONES; i++) {
            total->sums[i / 3][i % 3] += partial->sums[i / 3][i % 3];
            total->counts[i / 3][i % 3] += partial->counts[i / 3][i % 3];
        }
        for (int i = 0; i < 256; i++)
            total->histogram[i] += partial->histogram[i];
    }
}

static void prepare_tone_table(const fvi_stage *stage, void *table)
{
    const raw_plan *plan = stage->params;
    fv_type type = stage->out[0].image->type;
    if (plan->has_curve)
        fvi_fill_curve_table(table, type, fvi_get_argument(stage, 0), plan->options.curve_size);
    else
        fvi_fill_gamma_table(table, type, plan->options.gamma);
}

/* Folds the output's channel order and the demosaic's divisors into the colour matrix. */
static void fold_matrices(raw_plan *plan, fv_format format)
{
    static const uint8_t sample_counts[4][2][3] = {{{1, 4, 4}, {2, 1, 2}},
                                                   {{1, 1, 4}, {2, 1, 2}},
                                                   {{1, 2, 1}, {1, 2, 1}},
                                                   {{1, 1, 1}, {1, 1, 1}}};
    const double *matrix = plan->options.matrix;
    for (int c = 0; c < 3; c++) {
        double row[3];
        for (int term = 0; term < 3; term++)
            row[term] = format == FV_GRAY ? 0.2126 * matrix[term] + 0.7152 * matrix[3 + term] +
                                                0.0722 * matrix[6 + term]
                                          : matrix[3 * (format == FV_BGR ? 2 - c : c) + term];
        if (plan->options.method == FV_DEMOSAIC_EDGE_AWARE) /* its inputs are differences */
            row[1] += row[0] + row[2];
        for (int i = 0; i < 12; i++) {
            int has_blue = i / 6, site = i / 3 % 2, term = i % 3;
            plan->matrices[has_blue][site][c][term] =
                (float)(0x1p32 * row[has_blue ? 2 - term : term] /
                        sample_counts[plan->options.method][site][term]);
        }
    }
}

fv_status fvi_submit_raw_rows(fv_context *fv, const fv_image *src, const fv_image *dst,
                              fv_raw_statistics *statistics, fv_format format,
                              const fv_raw_options *options)
{
    raw_plan plan = {*options, options->curve != NULL, statistics != NULL,
                     ((size_t)options->width + 1) / 2, .kernels = FVI_SELECT(fv, fvi_raw)};
    plan.options.shading = NULL;
    plan.options.curve = NULL;
    plan.plane_floats = fvi_round_up(plan.pair_count, FVI_RAW_BLOCK) + 2 * (size_t)FVI_RAW_MARGIN;
    plan.state_bytes = fvi_align_to_cache_line(statistics ? sizeof(worker_state)
                                                          : offsetof(worker_state, statistics));
    fold_matrices(&plan, format);
    const fvi_argument arguments[] = {{"options.curve", FVI_COPIED, options->curve,
                                       (size_t)options->curve_size * sizeof *options->curve},
                                      {"statistics", FVI_WRITTEN, statistics, sizeof *statistics}};
    const fvi_stage_desc desc = {
        .in = {{"src", src}, {"options.shading", options->shading, .full_frame = true}},
        .out = {{"dst", dst}},
        .arguments = arguments + !plan.has_curve,
        .argument_count = plan.has_curve + plan.has_statistics,
        FVI_PARAMS(plan),
        .row_cost = 8 * (size_t)options->width,
        .iterate = iterate_raw_rows,
        .get_source_rows = get_raw_source_rows,
        .table_bytes = fvi_get_element_bytes(dst->type) << fvi_get_tone_bits(dst->type),
        .prepare = prepare_tone_table,
        .state_bytes = plan.state_bytes + PLANE_COUNT * plan.plane_floats * sizeof(float),
        .init_state = statistics ? clear_statistics : NULL,
        .merge_states = statistics ? merge_statistics : NULL};
    return fvi_submit_stage(fv, &desc);
}
