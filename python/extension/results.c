/* Results that are views or maps. */
#include "binding.h"

call_result *add_result(call_state *call, result_kind kind, PyObject *object, void *view)
{
    call_result *result = &call->results[call->result_count++];
    *result = (call_result){kind, object, view};
    return result;
}

/* The array that `out` gives for result `position` of `count`, or null. */
PyObject *get_output(call_state *call, int index, int position, int count)
{
    PyObject *output = call->has_failed ? NULL : call->arguments[index];
    if (!output || count == 1)
        return output;
    if (!PyTuple_Check(output) || PyTuple_Size(output) != count) {
        fail_argument(call, index, PyExc_TypeError, "must be a tuple of %d arrays", count);
        return NULL;
    }
    output = PyTuple_GetItem(output, position);
    return output == Py_None ? NULL : output;
}

static bool conflicts(int requested, int actual)
{
    return requested && requested != actual;
}

/* `view` holds what other arguments request of the result, which `output` must agree with. */
void add_view_result(call_state *call, int index, PyObject *output, result_kind kind, void *view,
                     int image_count)
{
    add_result(call, kind, output, view)->image_count = image_count;
    call->needs_check |= !output;
    if (!output)
        return;
    bool has_conflict = false;
    if (kind == RESULT_IMAGE) {
        fv_image *image = view, requested = *image;
        convert_image(call, index, output, image, true);
        has_conflict = conflicts(requested.width, image->width) ||
                       conflicts(requested.height, image->height) ||
                       conflicts(requested.type, image->type);
    } else if (kind == RESULT_FRAME) {
        fv_frame *frame = view, requested = *frame;
        convert_frame(call, index, output, frame, true);
        has_conflict = conflicts(requested.width, frame->width) ||
                       conflicts(requested.height, frame->height) ||
                       conflicts(requested.format, frame->format) ||
                       conflicts(requested.matrix, frame->matrix) ||
                       conflicts(requested.range, frame->range);
    } else if (kind == RESULT_TENSOR) {
        fv_tensor *tensor = view, requested = *tensor;
        convert_tensor(call, index, output, tensor, true);
        has_conflict = conflicts(requested.type, tensor->type);
        for (int i = 0; i < requested.rank; i++)
            has_conflict |= requested.shape[i] != tensor->shape[i];
    } else {
        has_conflict = convert_images(call, index, output, view, image_count, true) != image_count;
    }
    if (has_conflict)
        fail_argument(call, index, PyExc_ValueError,
                      "differs from the requested size, dtype or format");
}

/* An array over the image's pixels, or a new one if it has none. */
static PyObject *create_image_array(const fv_image *image)
{
    npy_intp element_bytes = fv_type_bytes(image->type);
    npy_intp shape[] = {image->height, image->width, image->channels};
    npy_intp strides[] = {image->stride_bytes, element_bytes * image->channels, element_bytes};
    return PyArray_New(&PyArray_Type, image->channels > 1 ? 3 : 2, shape,
                       get_numpy_type(image->type), image->data ? strides : NULL, image->data, 0,
                       image->data ? NPY_ARRAY_WRITEABLE : 0, NULL);
}

PyObject *allocate_image(fv_image *image)
{
    PyObject *array = create_image_array(image);
    if (array)
        *image = fv_wrap(PyArray_DATA((PyArrayObject *)array), image->width, image->height, 0,
                         image->type, image->channels);
    return array;
}

PyObject *allocate_tensor(fv_tensor *tensor)
{
    npy_intp shape[FV_MAX_RANK];
    for (int i = 0; i < tensor->rank; i++)
        shape[i] = tensor->shape[i];
    PyObject *array = PyArray_SimpleNew(tensor->rank, shape, get_numpy_type(tensor->type));
    if (array)
        *tensor = fv_wrap_tensor(PyArray_DATA((PyArrayObject *)array), tensor->type, tensor->rank,
                                 tensor->shape);
    return array;
}

static const char *get_enum_name(const enumerator *names, int value)
{
    while (names->name && names->value != value)
        names++;
    return names->name;
}

static int count_planes(const fv_frame *frame)
{
    int count = 0;
    while (count < FV_MAX_PLANES && frame->planes[count].type)
        count++;
    return count;
}

/* Takes the reference to `planes`. */
static PyObject *create_frame(const fv_frame *frame, PyObject *planes)
{
    return PyObject_CallFunction(frame_class, "N(ii)zzzz", planes, frame->width, frame->height,
                                 get_enum_name(fv_format_names, frame->format),
                                 get_enum_name(fv_color_matrix_names, frame->matrix),
                                 get_enum_name(fv_color_range_names, frame->range),
                                 get_enum_name(fv_chroma_siting_names, frame->siting));
}

/* A Frame whose planes are views of the array `buffer`. */
PyObject *export_frame(const fv_frame *frame, PyObject *buffer)
{
    int count = count_planes(frame);
    PyObject *planes = PyTuple_New(count);
    for (int i = 0; planes && i < count; i++) {
        PyArrayObject *plane = (PyArrayObject *)create_image_array(&frame->planes[i]);
        if (!plane || PyTuple_SetItem(planes, i, (PyObject *)plane) < 0 ||
            PyArray_SetBaseObject(plane, Py_NewRef(buffer)) < 0)
            Py_CLEAR(planes);
        else if (!PyArray_ISWRITEABLE((PyArrayObject *)buffer))
            PyArray_CLEARFLAGS(plane, NPY_ARRAY_WRITEABLE);
    }
    return create_frame(frame, planes);
}

static PyObject *allocate_frame(fv_frame *frame)
{
    npy_intp bytes = fv_frame_bytes(frame);
    PyObject *buffer = PyArray_SimpleNew(1, &bytes, NPY_UINT8);
    if (!buffer)
        return NULL;
    char *data = PyArray_DATA((PyArrayObject *)buffer);
    for (int i = 0; i < count_planes(frame); i++) {
        fv_image *plane = &frame->planes[i];
        *plane = fv_wrap(data, plane->width, plane->height, 0, plane->type, plane->channels);
        data += fv_image_bytes(plane);
    }
    PyObject *result = export_frame(frame, buffer);
    Py_DECREF(buffer);
    return result;
}

static PyObject *create_image(const call_state *call, fv_image *image)
{
    if (!call->recording)
        return allocate_image(image);
    placeholder *recorded = create_placeholder(call->recording, RESULT_IMAGE);
    if (recorded)
        recorded->image = *image;
    return (PyObject *)recorded;
}

static PyObject *create_images(const call_state *call, fv_image *images, int count)
{
    PyObject *items = PyTuple_New(count);
    for (int i = 0; items && i < count; i++) {
        PyObject *item = create_image(call, &images[i]);
        if (!item || PyTuple_SetItem(items, i, item) < 0)
            Py_CLEAR(items);
    }
    return items;
}

/* Allocates a view that has been given its shape, or wraps one that has been recorded. */
PyObject *create_view_result(call_state *call, call_result *result)
{
    if (result->kind == RESULT_IMAGE)
        return create_image(call, result->view);
    if (result->kind == RESULT_IMAGES)
        return create_images(call, result->view, result->image_count);
    if (result->kind == RESULT_FRAME) {
        fv_frame *frame = result->view;
        if (!call->recording)
            return allocate_frame(frame);
        return create_frame(frame, create_images(call, frame->planes, count_planes(frame)));
    }
    if (!call->recording)
        return allocate_tensor(result->view);
    placeholder *recorded = create_placeholder(call->recording, RESULT_TENSOR);
    if (recorded)
        recorded->tensor = *(fv_tensor *)result->view;
    return (PyObject *)recorded;
}

typedef struct {
    fv_map_source source; /* First, so that the capsule points to it. */
    PyObject *references;
} owned_map_source;

static void destroy_map_source(PyObject *capsule)
{
    owned_map_source *owned = PyCapsule_GetPointer(capsule, "fovea.MapSource");
    Py_XDECREF(owned->references);
    PyMem_Free(owned);
}

/* Adds a capsule of `bytes` zeros as a result, and returns those. */
static void *add_capsule_result(call_state *call, size_t bytes, const char *name,
                                PyCapsule_Destructor destroy)
{
    if (call->has_failed)
        return NULL;
    void *memory = PyMem_Calloc(1, bytes);
    PyObject *capsule = memory ? PyCapsule_New(memory, name, destroy) : PyErr_NoMemory();
    if (!capsule)
        PyMem_Free(memory);
    add_result(call, RESULT_OBJECT, retain_reference(call, capsule), NULL);
    return call->has_failed ? NULL : memory;
}

/* A source points to the pixels of the arguments, or of their copies. */
fv_map_source *add_map_source_result(call_state *call)
{
    int copy_count = call->reference_count;
    owned_map_source *owned =
        add_capsule_result(call, sizeof *owned, "fovea.MapSource", destroy_map_source);
    if (!owned)
        return NULL;
    call->has_failed = !(owned->references = PyList_New(0));
    for (int i = 0; i < call->signature->parameter_count && !call->has_failed; i++)
        if (call->arguments[i])
            call->has_failed = PyList_Append(owned->references, call->arguments[i]) < 0;
    for (int i = 0; i < copy_count && !call->has_failed; i++)
        call->has_failed = PyList_Append(owned->references, call->references[i]) < 0;
    return &owned->source;
}

/* A map has a context of its own, since it may outlive the thread that prepared it. */
typedef struct {
    fv_context *context;
    fv_map *map;
} owned_map;

static void destroy_map(PyObject *capsule)
{
    owned_map *owned = PyCapsule_GetPointer(capsule, "fovea.Map");
    fv_map_destroy(owned->map);
    fv_destroy(owned->context);
    PyMem_Free(owned);
}

fv_map **add_map_result(call_state *call)
{
    owned_map *owned = add_capsule_result(call, sizeof *owned, "fovea.Map", destroy_map);
    if (!owned)
        return NULL;
    if (!(call->runner = owned->context = fv_create(NULL)))
        retain_reference(call, PyErr_NoMemory());
    return &owned->map;
}

const fv_map *read_map(call_state *call, int index)
{
    const owned_map *owned = read_capsule(call, index, "fovea.Map");
    return owned ? owned->map : NULL;
}
