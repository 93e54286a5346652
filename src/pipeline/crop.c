/* Crops that move between runs. */
#include "src/pipeline/graph.h"

static fvi_node *find_crop(fv_context *fv, const char *name, const fv_image *crop)
{
    if (!fvi_check_src(fv, name, crop, FVI_ANY_TYPE, FVI_ANY_CHANNELS))
        return NULL;
    fvi_node *node = fvi_find_image(fv->call.graph, name, crop);
    if (node && node->parent)
        return node;
    fvi_set_error(
        fv, FV_ERROR_PIPELINE,
        "%s is not a crop of a declared input or output, or of an image that a stage has written",
        name);
    return NULL;
}

/* Either kind of slot is a frame node that cannot be bound. */
static fv_slot add_crop_slot(fv_context *fv, const fv_image *planes, int plane_count, int width,
                             int height)
{
    fvi_node *node = fvi_add_node(fv->call.graph, FVI_FRAME_NODE);
    if (!node)
        return -1;
    node->frame.width = width;
    node->frame.height = height;
    for (int i = 0; i < plane_count && (i == 0 || planes[i].type); i++) {
        node->frame.planes[i] = find_crop(fv, "crop", &planes[i]);
        if (!node->frame.planes[i])
            return -1;
    }
    return node->slot;
}

fv_slot fv_pipeline_crop(fv_pipeline *pipeline, const fv_image *crop)
{
    fv_context *fv = fvi_begin_pipeline_call(pipeline, __func__);
    if (!fvi_check_recording(fv) || !fvi_check_pointer(fv, "crop", crop))
        return -1;
    return add_crop_slot(fv, crop, 1, crop->width, crop->height);
}

fv_slot fv_pipeline_crop_frame(fv_pipeline *pipeline, const fv_frame *crop)
{
    fv_context *fv = fvi_begin_pipeline_call(pipeline, __func__);
    /* A plane's subsampling is inferred from its size, which a side of 1 would hide. */
    if (!fvi_check_recording(fv) || !fvi_check_pointer(fv, "crop", crop) ||
        !fvi_check_int(fv, "crop.width", crop->width, 2, FV_MAX_SIDE) ||
        !fvi_check_int(fv, "crop.height", crop->height, 2, FV_MAX_SIDE))
        return -1;
    return add_crop_slot(fv, crop->planes, FV_MAX_PLANES, crop->width, crop->height);
}

/* Converts one coordinate from the frame to a plane. Returns -1 after an error. */
static int get_plane_position(fv_context *fv, const char *name, int position, int frame_size,
                              int plane_size, int parent_size)
{
    int shift = plane_size < frame_size;
    if (!fvi_check_int(fv, name, position, 0, (parent_size - plane_size) << shift))
        return -1;
    if (position & shift) {
        fvi_set_error(fv, FV_ERROR_RANGE, "%s is %d; subsampled chroma requires an even value",
                      name, position);
        return -1;
    }
    return position >> shift;
}

fv_status fv_pipeline_move_crop(fv_pipeline *pipeline, fv_slot slot, int x, int y)
{
    fv_context *fv = fvi_begin_pipeline_call(pipeline, __func__);
    if (fvi_get_status(fv) != FV_OK || !fvi_check_finished(fv, pipeline))
        return fvi_get_status(fv);
    const fvi_node *node = pipeline->graph.nodes;
    while (node && !(node->slot == slot && node->kind == FVI_FRAME_NODE && !node->is_external))
        node = node->next;
    if (!node) {
        fvi_set_error(fv, FV_ERROR_PIPELINE, "slot %d is not a crop of this pipeline", slot);
        return fvi_get_status(fv);
    }
    fvi_node *const *planes = node->frame.planes;
    int positions[FV_MAX_PLANES][2], plane_count = 0;
    for (; plane_count < FV_MAX_PLANES && planes[plane_count]; plane_count++) {
        const fv_image *image = &planes[plane_count]->image,
                       *parent = &planes[plane_count]->parent->binding;
        positions[plane_count][0] =
            get_plane_position(fv, "x", x, node->frame.width, image->width, parent->width);
        positions[plane_count][1] =
            get_plane_position(fv, "y", y, node->frame.height, image->height, parent->height);
    }
    for (int i = 0; fvi_get_status(fv) == FV_OK && i < plane_count; i++) {
        planes[i]->x = positions[i][0];
        planes[i]->y = positions[i][1];
    }
    fvi_update_views(&pipeline->graph);
    return fvi_get_status(fv);
}
