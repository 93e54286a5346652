#include "src/common/list.h"

#include <fovea/keypoint.h>

static fv_keypoints read_list_header(const void *list)
{
    fv_keypoints header;
    memcpy(&header, list, sizeof header);
    return header;
}

static fvi_region get_items_region(const void *list, size_t item_bytes)
{
    fv_keypoints header = read_list_header(list);
    return fvi_get_array_region(header.items,
                                fvi_multiply_bytes((size_t)header.capacity, item_bytes));
}

bool fvi_check_list(fv_context *fv, const char *name, const void *list, bool is_read)
{
    if (!fvi_check_pointer(fv, name, list))
        return false;
    fv_keypoints header = read_list_header(list);
    if (header.capacity < 0 || header.capacity > FV_MAX_ITEMS)
        return fvi_set_error(fv, FV_ERROR_RANGE, "%s has capacity %d; expected 0 to %d", name,
                             header.capacity, FV_MAX_ITEMS);
    if (is_read && (header.count < 0 || header.count > header.capacity))
        return fvi_set_error(fv, FV_ERROR_RANGE, "%s has count %d; expected 0 to its capacity, %d",
                             name, header.count, header.capacity);
    if (header.capacity && !header.items && fvi_is_running(fv))
        return fvi_set_error(fv, FV_ERROR_NULL, "%s.items is null, but its capacity is %d", name,
                             header.capacity);
    if ((uintptr_t)header.items % _Alignof(float))
        return fvi_set_error(fv, FV_ERROR_LAYOUT, "%s.items is %p; expected a multiple of %d", name,
                             (void *)header.items, (int)_Alignof(float));
    return true;
}

static bool check_disjoint(fv_context *fv, const char *name, fvi_region items,
                           const char *other_name, fvi_region other)
{
    return !fvi_regions_overlap(&items, &other) ||
           fvi_set_error(fv, FV_ERROR_OVERLAP, "the items of %s overlap %s", name, other_name);
}

bool fvi_check_no_list_overlap(fv_context *fv, const char *name, const void *list,
                               size_t item_bytes, const char *image_name, const fv_image *image)
{
    return !image || check_disjoint(fv, name, get_items_region(list, item_bytes), image_name,
                                    fvi_get_image_region(image));
}

static bool check_argument(fv_context *fv, const fvi_stage *stage, const void *list)
{
    const fvi_list_shape *shapes = stage->params;
    int index = 0;
    while (index + 1 < stage->argument_count && stage->arguments[index].data != list)
        index++;
    const char *name = stage->arguments[index].name;
    bool is_read = stage->arguments[index].kind == FVI_READ;
    size_t item_bytes = shapes[index].item_bytes;
    if (!fvi_check_list(fv, name, list, is_read))
        return false;
    if (read_list_header(list).capacity > shapes[index].capacity)
        return fvi_set_error(fv, FV_ERROR_RANGE,
                             "%s has a capacity of %d, but was recorded with %d", name,
                             read_list_header(list).capacity, shapes[index].capacity);
    for (int i = 0; !is_read && i < stage->input_count + stage->output_count; i++) {
        const fvi_port *port =
            i < stage->input_count ? &stage->in[i] : &stage->out[i - stage->input_count];
        if (!fvi_check_no_list_overlap(fv, name, list, item_bytes, port->name, port->image))
            return false;
    }
    for (int i = 0; i < index; i++)
        if (!check_disjoint(fv, name, get_items_region(list, item_bytes), stage->arguments[i].name,
                            get_items_region(stage->arguments[i].data, shapes[i].item_bytes)))
            return false;
    return true;
}

static fvi_region get_argument_items(const fvi_stage *stage, int index)
{
    const fvi_list_shape *shapes = stage->params;
    return get_items_region(stage->arguments[index].data, shapes[index].item_bytes);
}

fvi_argument fvi_make_list_argument(const char *name, fvi_argument_kind kind, const void *list)
{
    return (fvi_argument){
        name, kind, list, sizeof(fv_keypoints), check_argument, get_argument_items};
}

int fvi_get_max_item_count(const fv_context *fv, const void *list)
{
    return fvi_is_running(fv) ? read_list_header(list).count : read_list_header(list).capacity;
}
