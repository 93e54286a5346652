/* Identifies the images of a graph, its crops, and those that share memory. */
#include "src/pipeline/graph.h"

fvi_node *fvi_add_image(fvi_graph *graph, const fv_image *image)
{
    fvi_node *node = fvi_add_node(graph, FVI_IMAGE_NODE);
    if (node) {
        node->image = node->binding = *image;
        node->origin = image->data;
        node->recorded_id = image->id;
        node->is_external = image->data != NULL;
    }
    return node;
}

static bool has_same_shape(const fv_image *a, const fv_image *b)
{
    return a->width == b->width && a->height == b->height && a->type == b->type &&
           a->channels == b->channels;
}

fvi_node *fvi_find_exact_image(const fvi_graph *graph, const fv_image *image)
{
    fvi_node *node = fvi_find_node(graph, FVI_IMAGE_NODE, image->id);
    if (node) {
        bool is_exact = !(uint32_t)image->id && has_same_shape(&node->image, image) &&
                        node->origin == image->data;
        return is_exact ? node : NULL;
    }
    /* In a composite, an image without pixels is identified by the address of its struct. */
    const void *origin = image->data ? image->data : graph->is_transient ? image : NULL;
    for (node = graph->nodes; origin && node; node = node->next)
        if (node->kind == FVI_IMAGE_NODE && node->origin == origin &&
            has_same_shape(&node->image, image) && node->image.stride_bytes == image->stride_bytes)
            return node;
    return NULL;
}

/* Whether `image` is the crop of `parent` at (x, y). Its element type may differ. */
static bool is_crop_at(const fv_image *parent, const fv_image *image, int x, int y)
{
    fv_image crop = fv_crop(parent, x, y, image->width, image->height);
    return crop.width == image->width && fvi_get_pixel_bytes(&crop) == fvi_get_pixel_bytes(image) &&
           crop.data == image->data && (!crop.data || crop.stride_bytes == image->stride_bytes);
}

/* Finds the position of `image` in `parent` from their addresses. */
static bool locate_crop(const fv_image *parent, const fv_image *image, int *x, int *y)
{
    fvi_region region = fvi_get_image_region(parent);
    uintptr_t address = (uintptr_t)image->data;
    if (!region.start || address < region.start || address >= region.end)
        return false;
    size_t offset = address - region.start, column_bytes = offset % region.stride_bytes;
    int row = (int)(offset / region.stride_bytes);
    *x = (int)fvi_min_size(column_bytes / fvi_get_pixel_bytes(parent), FV_MAX_SIDE);
    *y = parent->stride_bytes < 0 ? parent->height - 1 - row : row;
    return is_crop_at(parent, image, *x, *y);
}

static void attach_crop(fvi_node *node, fvi_node *parent, int x, int y)
{
    node->parent = parent;
    node->x = x;
    node->y = y;
    node->is_external = false;
    node->is_aliased = parent->is_aliased = true;
}

static fvi_node *get_crop_node(fvi_graph *graph, fvi_node *parent, const fv_image *image, int x,
                               int y)
{
    x += parent->x;
    y += parent->y;
    parent = fvi_get_root_node(parent);
    fvi_node *node = graph->nodes;
    while (node && !(node->parent == parent && node->x == x && node->y == y &&
                     has_same_shape(&node->image, image)))
        node = node->next;
    node = node ? node : fvi_add_image(graph, image);
    if (node)
        attach_crop(node, parent, x, y);
    return node;
}

fvi_node *fvi_find_image(fvi_graph *graph, const char *name, const fv_image *image)
{
    fvi_node *node = fvi_find_exact_image(graph, image);
    if (node)
        return node;
    int x = (int)(image->id & 0xFFFF), y = (int)(image->id >> 16 & 0xFFFF);
    node = fvi_find_node(graph, FVI_IMAGE_NODE, image->id);
    if (node && is_crop_at(&node->image, image, x, y))
        return get_crop_node(graph, node, image, x, y);
    if (node)
        return fvi_report_operand_error(
            graph, name, "is a modified copy of a recorded view, and no crop of it; use fv_wrap");
    for (node = graph->nodes; node; node = node->next)
        if (node->kind == FVI_IMAGE_NODE && node->is_declared &&
            locate_crop(&node->image, image, &x, &y))
            return get_crop_node(graph, node, image, x, y);
    return NULL;
}

bool fvi_attach_crops(fvi_graph *graph, fvi_node *parent)
{
    bool is_written = false;
    int x, y;
    for (fvi_node *node = graph->nodes; node; node = node->next) {
        if (node->kind != FVI_IMAGE_NODE || node->first != node ||
            fvi_get_root_node(node)->is_declared)
            continue;
        /* A crop stays with an undeclared parent that is not inside this one. */
        if (locate_crop(&parent->image, &fvi_get_root_node(node)->image, &x, &y))
            attach_crop(node, parent, x + node->x, y + node->y);
    }
    for (const fvi_node *node = graph->nodes; node; node = node->next)
        is_written |= node->producer && fvi_get_root_node(node) == parent;
    return is_written;
}

fvi_region fvi_get_node_region(const fvi_node *node)
{
    if (node->kind == FVI_IMAGE_NODE)
        return fvi_get_image_region(&node->image);
    if (node->kind == FVI_TENSOR_NODE)
        return fvi_get_tensor_region(&node->tensor);
    return node->kind == FVI_VALUE_NODE ? fvi_get_array_region(node->value.data, node->value.bytes)
                                        : (fvi_region){0};
}

bool fvi_is_same_memory(const fvi_node *a, const fvi_node *b)
{
    if (a->kind != b->kind || !fvi_uses_binding(a) || !fvi_uses_binding(b))
        return false;
    if (a->kind == FVI_TENSOR_NODE)
        return a->tensor.data && fvi_is_same_tensor(&a->tensor, &b->tensor);
    if (a->kind != FVI_IMAGE_NODE)
        return false;
    if (fvi_get_root_node(a) != fvi_get_root_node(b))
        return fvi_is_same_view(&a->image, &b->image);
    return a->first->x == b->first->x && a->first->y == b->first->y &&
           a->image.width == b->image.width && a->image.height == b->image.height;
}

static bool has_version_outside_binding(const fvi_graph *graph, const fvi_node *first)
{
    if (first->kind != FVI_IMAGE_NODE || !first->is_external || first->latest == first)
        return false;
    for (const fvi_node *node = graph->nodes; node; node = node->next)
        if (node->first == first && !fvi_uses_binding(node))
            return true;
    return false;
}

const fvi_node *fvi_find_unplanned_alias(const fvi_graph *graph, const fvi_node *first)
{
    if (!has_version_outside_binding(graph, first))
        return NULL;
    fvi_region region = fvi_get_image_region(&first->binding);
    for (const fvi_node *node = graph->nodes; node; node = node->next) {
        fvi_region other = fvi_get_node_region(node);
        if (node->first != first && fvi_uses_binding(node) && fvi_regions_overlap(&region, &other))
            return node;
    }
    return NULL;
}

void fvi_mark_aliases(fvi_graph *graph)
{
    fvi_update_views(graph);
    for (fvi_node *node = graph->nodes; node; node = node->next)
        if (node->first == node && fvi_find_unplanned_alias(graph, node))
            node->is_aliased = true;
    fvi_update_views(graph);
}

void fvi_update_views(fvi_graph *graph)
{
    for (fvi_node *node = graph->nodes; node; node = node->next) {
        if (node->kind != FVI_IMAGE_NODE || !fvi_uses_binding(node))
            continue;
        const fv_image *binding = &fvi_get_root_node(node)->binding;
        size_t offset = (size_t)node->first->x * fvi_get_pixel_bytes(binding);
        node->image.data =
            binding->data ? (uint8_t *)fv_image_row(binding, node->first->y) + offset : NULL;
        node->image.stride_bytes = binding->stride_bytes;
    }
}
