#include "src/runtime/resolve.h"

#include "src/runtime/overlap.h"

void fvi_clear_state(const fvi_stage *stage, void *state)
{
    memset(state, 0, stage->desc->state_bytes);
}

FVI_INLINE int count_ports(const fvi_port *ports)
{
    int count = 0;
    while (count < FVI_MAX_PORTS && ports[count].image)
        count++;
    return count;
}

void fvi_resolve_stage(fv_context *fv, const fvi_stage_desc *desc, fvi_stage *stage)
{
    FVI_ASSERT(desc->argument_count <= FVI_MAX_ARGUMENTS);
    fvi_attach_descriptor(stage, desc);
    stage->function = fv->call.function;
    stage->input_count = count_ports(desc->in);
    stage->output_count = count_ports(desc->out);
    const fv_image *grid = stage->output_count ? desc->out[0].image : desc->in[0].image;
    stage->width = desc->width || !grid ? desc->width : grid->width;
    stage->height = desc->height || desc->width || !grid ? desc->height : grid->height;
    stage->row_cost = desc->row_cost ? (int)fvi_min_size(desc->row_cost, INT_MAX) : stage->width;
    stage->variant = desc->kernel ? FVI_SELECT(fv, desc->kernel) : NULL;
    stage->row_align = fvi_max(desc->row_align, 1);
    stage->group_rows = fvi_max(fvi_max(stage->row_align, desc->group_rows),
                                stage->variant ? stage->variant->row_count : 1);
    FVI_ASSERT(!(stage->group_rows & (stage->group_rows - 1)));
    stage->in_place = desc->in_place;
    stage->iterate = desc->iterate;
    stage->iterator_bytes = 0;
    stage->table = NULL;
    stage->shared = NULL;
}

bool fvi_has_full_frame_result(const fvi_stage *stage)
{
    bool has_result = stage->desc->merge_states || stage->desc->finalize;
    for (int i = 0; i < stage->output_count; i++)
        has_result |= stage->out[i].full_frame;
    for (int i = 0; i < stage->argument_count; i++)
        has_result |= fvi_is_written(&stage->arguments[i]);
    return has_result;
}
