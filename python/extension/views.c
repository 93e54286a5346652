/* Images, tensors and frames as views of NumPy arrays. A layout that a view cannot describe is
 * copied, and an output's copy is written back. */
#include "binding.h"

static const int numpy_types[] = {
    [FV_U8] = NPY_UINT8,  [FV_S8] = NPY_INT8,     [FV_U16] = NPY_UINT16,
    [FV_S16] = NPY_INT16, [FV_F16] = NPY_FLOAT16, [FV_U32] = NPY_UINT32,
    [FV_S32] = NPY_INT32, [FV_F32] = NPY_FLOAT32, [FV_U64] = NPY_UINT64};

int get_numpy_type(fv_type type)
{
    return numpy_types[type];
}

fv_type get_fovea_type(const PyArray_Descr *dtype)
{
    for (int type = FV_U8; type <= FV_U64; type++)
        if (numpy_types[type] == dtype->type_num)
            return type;
    /* C has two names for one of the integer sizes. */
    for (int type = FV_U8; PyTypeNum_ISINTEGER(dtype->type_num) && type <= FV_U64; type++)
        if (PyArray_EquivTypenums(numpy_types[type], dtype->type_num))
            return type;
    return 0;
}

static PyArrayObject *get_array(call_state *call, int index, PyObject *object, bool is_output,
                                fv_type *type)
{
    if (!PyArray_Check(object)) {
        if (is_output)
            fail_argument(call, index, PyExc_TypeError, "must be a NumPy array");
        if (is_output || !(object = retain_reference(call, PyArray_FROM_O(object))))
            return NULL;
    }
    PyArrayObject *array = (PyArrayObject *)object;
    bool is_mask = PyArray_TYPE(array) == NPY_BOOL && !is_output;
    *type = is_mask ? FV_U8 : get_fovea_type(PyArray_DESCR(array));
    if (!*type)
        fail_argument(call, index, PyExc_TypeError, "has dtype %S, which is not supported",
                      PyArray_DESCR(array));
    if (is_output && !PyArray_ISWRITEABLE(array))
        fail_argument(call, index, PyExc_ValueError, "is read-only");
    for (int i = 0; i < PyArray_NDIM(array); i++)
        if (PyArray_DIM(array, i) < 1 || PyArray_DIM(array, i) > INT_MAX)
            fail_argument(call, index, PyExc_ValueError, "has a side of %zd",
                          (Py_ssize_t)PyArray_DIM(array, i));
    return call->has_failed ? NULL : array;
}

static PyArrayObject *copy_array(call_state *call, int index, PyArrayObject *array, fv_type type,
                                 bool is_output)
{
    if (call->recording) {
        fail_argument(call, index, PyExc_ValueError,
                      "has a layout that needs a copy, so a pipeline cannot refer to it");
        return NULL;
    }
    int flags =
        NPY_ARRAY_CARRAY | NPY_ARRAY_ENSURECOPY | (is_output ? NPY_ARRAY_WRITEBACKIFCOPY : 0);
    PyArrayObject *copy = (PyArrayObject *)retain_reference(
        call, PyArray_FromArray(array, PyArray_DescrFromType(numpy_types[type]), flags));
    if (copy && is_output)
        call->writebacks[call->writeback_count++] = copy;
    return copy;
}

static bool has_native_elements(PyArrayObject *array)
{
    return PyArray_ISALIGNED(array) && PyArray_ISNOTSWAPPED(array);
}

void convert_image(call_state *call, int index, PyObject *object, fv_image *image, bool is_output)
{
    if (call->has_failed || !object)
        return;
    placeholder *recorded = get_placeholder(call, index, object, RESULT_IMAGE);
    if (recorded)
        *image = recorded->image;
    if (recorded && recorded->input && is_output)
        recorded->input->is_written = true;
    fv_type type = 0;
    PyArrayObject *array =
        recorded || call->has_failed ? NULL : get_array(call, index, object, is_output, &type);
    if (!array)
        return;
    int rank = PyArray_NDIM(array);
    const npy_intp *shape = PyArray_DIMS(array), *strides = PyArray_STRIDES(array);
    if (rank < 2 || rank > 3 || (rank == 3 && shape[2] > FV_MAX_CHANNELS) ||
        shape[0] > FV_MAX_SIDE || shape[1] > FV_MAX_SIDE) {
        fail_argument(call, index, PyExc_ValueError,
                      "must have the shape (height, width) or (height, width, channels), with "
                      "sides of up to %d and up to %d channels",
                      FV_MAX_SIDE, FV_MAX_CHANNELS);
        return;
    }
    int channels = rank == 3 ? (int)shape[2] : 1;
    npy_intp element_bytes = PyArray_ITEMSIZE(array), pixel_bytes = element_bytes * channels;
    npy_intp row_bytes = pixel_bytes * shape[1], stride = shape[0] > 1 ? strides[0] : row_bytes;
    if (!has_native_elements(array) || (channels > 1 && strides[2] != element_bytes) ||
        (shape[1] > 1 && strides[1] != pixel_bytes) ||
        (stride < row_bytes && stride > -row_bytes)) {
        if (!(array = copy_array(call, index, array, type, is_output)))
            return;
        stride = row_bytes;
    }
    *image = (fv_image){PyArray_DATA(array), stride, (int)shape[1], (int)shape[0], type, channels};
}

void convert_tensor(call_state *call, int index, PyObject *object, fv_tensor *tensor,
                    bool is_output)
{
    if (call->has_failed)
        return;
    placeholder *recorded = get_placeholder(call, index, object, RESULT_TENSOR);
    if (recorded)
        *tensor = recorded->tensor;
    fv_type type = 0;
    PyArrayObject *array =
        recorded || call->has_failed ? NULL : get_array(call, index, object, is_output, &type);
    if (!array)
        return;
    int rank = PyArray_NDIM(array);
    if (rank < 1 || rank > FV_MAX_RANK) {
        fail_argument(call, index, PyExc_ValueError, "must have from 1 to %d dimensions, not %d",
                      FV_MAX_RANK, rank);
        return;
    }
    bool needs_copy = !has_native_elements(array);
    for (int i = 0; i < rank; i++)
        needs_copy |= PyArray_STRIDE(array, i) == 0 && PyArray_DIM(array, i) > 1;
    if (needs_copy && !(array = copy_array(call, index, array, type, is_output)))
        return;
    int shape[FV_MAX_RANK];
    for (int i = 0; i < rank; i++)
        shape[i] = (int)PyArray_DIM(array, i);
    *tensor = fv_wrap_tensor(PyArray_DATA(array), type, rank, shape);
    for (int i = 0; i < rank; i++)
        if (shape[i] > 1)
            tensor->strides_bytes[i] = PyArray_STRIDE(array, i);
}

/* Reads a sequence of images, and returns their count. */
int convert_images(call_state *call, int index, PyObject *object, fv_image *images, int capacity,
                   bool is_output)
{
    if (call->has_failed)
        return 0;
    PyObject *items = PyArray_Check(object) ? NULL : PySequence_Tuple(object);
    Py_ssize_t count = items && retain_reference(call, items) ? PyTuple_Size(items) : 0;
    if (count < 1 || count > capacity) {
        fail_argument(call, index, PyExc_TypeError, "must be a list of 1 to %d images", capacity);
        return 0;
    }
    for (int i = 0; i < count; i++)
        convert_image(call, index, PyTuple_GetItem(items, i), &images[i], is_output);
    return (int)count;
}

static int convert_frame_enum(call_state *call, int index, PyObject *frame, int position,
                              const enumerator *names)
{
    PyObject *name = PyTuple_GetItem(frame, position);
    return name == Py_None ? 0 : convert_enum(call, index, name, names);
}

void convert_frame(call_state *call, int index, PyObject *object, fv_frame *frame, bool is_output)
{
    if (call->has_failed)
        return;
    if (!PyObject_TypeCheck(object, (PyTypeObject *)frame_class) || PyTuple_Size(object) != 6) {
        fail_argument(call, index, PyExc_TypeError,
                      "must be a fovea.Frame, from wrap_frame() or wrap_image()");
        return;
    }
    double size[2] = {0, 0};
    *frame = (fv_frame){0};
    convert_images(call, index, PyTuple_GetItem(object, 0), frame->planes, FV_MAX_PLANES,
                   is_output);
    convert_numbers(call, index, PyTuple_GetItem(object, 1), size, 2, 2);
    frame->width = convert_to_int(call, index, size[0]);
    frame->height = convert_to_int(call, index, size[1]);
    frame->format = convert_frame_enum(call, index, object, 2, fv_format_names);
    frame->matrix = convert_frame_enum(call, index, object, 3, fv_color_matrix_names);
    frame->range = convert_frame_enum(call, index, object, 4, fv_color_range_names);
    frame->siting = convert_frame_enum(call, index, object, 5, fv_chroma_siting_names);
}

fv_operand read_operand(call_state *call, int index, fv_image *image, int channel_count)
{
    PyObject *object = call->has_failed ? NULL : call->arguments[index];
    if (object && (PyArray_Check(object) ? PyArray_NDIM((PyArrayObject *)object) > 1
                                         : Py_IS_TYPE(object, (PyTypeObject *)placeholder_class))) {
        convert_image(call, index, object, image, false);
        return fv_operand_image(image);
    }
    fv_operand operand = fv_operand_constant(0);
    read_channels(call, index, operand.value, FV_MAX_CHANNELS, channel_count);
    return operand;
}

/* Reads a frame, or an image as its first plane. */
fv_canvas read_canvas(call_state *call, int index, fv_frame *frame)
{
    PyObject *object = call->arguments[index];
    if (PyObject_TypeCheck(object, (PyTypeObject *)frame_class)) {
        convert_frame(call, index, object, frame, true);
        return fv_frame_canvas(frame);
    }
    convert_image(call, index, object, &frame->planes[0], true);
    return fv_image_canvas(&frame->planes[0]);
}
