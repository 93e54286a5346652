/* Converts arguments that are numbers, names and small structs. */
#include "binding.h"

static PyObject *get_argument(const call_state *call, int index)
{
    return call->has_failed ? NULL : call->arguments[index];
}

int read_int(call_state *call, int index, int default_value)
{
    PyObject *object = get_argument(call, index);
    if (!object)
        return default_value;
    long long value = PyLong_AsLongLong(object);
    if ((value == -1 && PyErr_Occurred()) || value < INT_MIN || value > INT_MAX) {
        fail_argument(call, index, PyExc_TypeError, "must be a 32-bit integer, not %R", object);
        return default_value;
    }
    return (int)value;
}

double read_double(call_state *call, int index, double default_value)
{
    PyObject *object = get_argument(call, index);
    if (!object)
        return default_value;
    double value = PyFloat_AsDouble(object);
    if (value == -1 && PyErr_Occurred())
        fail_argument(call, index, PyExc_TypeError, "must be a number, not %R", object);
    return value;
}

bool read_bool(call_state *call, int index, bool default_value)
{
    PyObject *object = get_argument(call, index);
    int value = object ? PyObject_IsTrue(object) : default_value;
    if (value < 0)
        fail_argument(call, index, PyExc_TypeError, "must be True or False");
    return value > 0;
}

int convert_enum(call_state *call, int index, PyObject *object, const enumerator *names)
{
    if (call->has_failed)
        return 0;
    const char *name = PyUnicode_AsUTF8AndSize(object, NULL);
    for (const enumerator *entry = names; name && entry->name; entry++)
        if (strcmp(name, entry->name) == 0)
            return entry->value;
    char choices[512] = "";
    for (const enumerator *entry = names; entry->name; entry++) {
        size_t length = strlen(choices);
        snprintf(choices + length, sizeof choices - length, "%s'%s'", length ? ", " : "",
                 entry->name);
    }
    fail_argument(call, index, PyExc_ValueError, "has %R, which is not one of %s", object, choices);
    return 0;
}

int read_enum(call_state *call, int index, const enumerator *names, int default_value)
{
    PyObject *object = get_argument(call, index);
    return object ? convert_enum(call, index, object, names) : default_value;
}

fv_type read_dtype(call_state *call, int index)
{
    PyObject *object = get_argument(call, index);
    PyArray_Descr *dtype = NULL;
    fv_type type = object && PyArray_DescrConverter(object, &dtype) ? get_fovea_type(dtype) : 0;
    Py_XDECREF((PyObject *)dtype);
    if (object && !type)
        fail_argument(call, index, PyExc_TypeError, "is %R, which is not supported", object);
    return type;
}

/* Reads a flat tuple of Python numbers without creating an array. Returns 0 for anything else. */
static int convert_tuple(PyObject *object, double *values, int max_count)
{
    bool is_tuple = PyTuple_CheckExact(object);
    Py_ssize_t count = is_tuple ? PyTuple_Size(object) : 1;
    if (count > max_count)
        return 0;
    for (int i = 0; i < count; i++) {
        PyObject *item = is_tuple ? PyTuple_GetItem(object, i) : object;
        if (!PyLong_CheckExact(item) && !PyFloat_CheckExact(item))
            return 0;
        values[i] = PyFloat_AsDouble(item);
        if (values[i] == -1 && PyErr_Occurred()) {
            PyErr_Clear();
            return 0;
        }
    }
    return (int)count;
}

/* Reads a number or any nesting of numbers, and returns their count. Null and None give 0. */
int convert_numbers(call_state *call, int index, PyObject *object, double *values, int min_count,
                    int max_count)
{
    if (call->has_failed || !object || object == Py_None)
        return 0;
    if (PyArray_IsScalar(object, Void) &&
        !(object = retain_reference(
              call, PyObject_CallMethod(structures_module, "flatten_record", "(O)", object))))
        return 0;
    npy_intp count = convert_tuple(object, values, max_count);
    if (count == 0) {
        PyObject *array = PyArray_FROM_OTF(object, NPY_DOUBLE, NPY_ARRAY_IN_ARRAY);
        if (!array) {
            fail_argument(call, index, PyExc_TypeError, "must hold numbers, not %R", object);
            return 0;
        }
        count = PyArray_SIZE((PyArrayObject *)array);
        if (count <= max_count)
            memcpy(values, PyArray_DATA((PyArrayObject *)array), count * sizeof *values);
        Py_DECREF(array);
    }
    if (count >= min_count && count <= max_count)
        return (int)count;
    fail_argument(call, index, PyExc_ValueError, "has %zd numbers where %s%d are expected",
                  (Py_ssize_t)count, min_count < max_count ? "up to " : "", max_count);
    return 0;
}

/* Reads from `channel_count` to `capacity` numbers, or one that applies to every channel. */
void read_channels(call_state *call, int index, double *values, int capacity, int channel_count)
{
    int count = convert_numbers(call, index, call->arguments[index], values, 1, capacity);
    if (count > 1 && count < channel_count)
        fail_argument(call, index, PyExc_ValueError, "must have 1 or %d numbers, not %d",
                      channel_count, count);
    for (int i = 1; count == 1 && i < capacity; i++)
        values[i] = values[0];
}

int convert_to_int(call_state *call, int index, double value)
{
    if (value >= INT_MIN && value <= INT_MAX && value == (int)value)
        return (int)value;
    fail_argument(call, index, PyExc_ValueError, "must hold 32-bit integers");
    return 0;
}

/* Reads (width, height), or one number for both. */
void read_size(call_state *call, int index, int *width, int *height)
{
    double sides[2] = {*width, *height};
    read_channels(call, index, sides, 2, 2);
    *width = convert_to_int(call, index, sides[0]);
    *height = convert_to_int(call, index, sides[1]);
    if (call->arguments[index] && (*width < 1 || *height < 1))
        fail_argument(call, index, PyExc_ValueError, "must be positive, not %dx%d", *width,
                      *height);
}

void read_tensor_shape(call_state *call, int index, fv_tensor *tensor)
{
    double sides[FV_MAX_RANK];
    int shape[FV_MAX_RANK];
    int rank = convert_numbers(call, index, call->arguments[index], sides, 1, FV_MAX_RANK);
    for (int i = 0; i < rank; i++)
        shape[i] = convert_to_int(call, index, sides[i]);
    if (rank > 0)
        *tensor = fv_wrap_tensor(NULL, tensor->type ? tensor->type : FV_F32, rank, shape);
}

/* Reads a size, or a two-dimensional mask. */
fv_shape read_kernel(call_state *call, int index, fv_shape_kind kind)
{
    static item_type mask_type = {1, NPY_UINT8};
    PyObject *object = get_argument(call, index);
    if (object && PyArray_Check(object) && PyArray_NDIM((PyArrayObject *)object) == 2) {
        int sides[2] = {-1, -1};
        const uint8_t *mask = read_array(call, index, &mask_type, 2, sides);
        return (fv_shape){FV_MASK, sides[1], sides[0], mask};
    }
    fv_shape shape = fv_shape_of(kind, 3);
    read_size(call, index, &shape.width, &shape.height);
    return shape;
}

void convert_calibration(call_state *call, int index, PyObject *object, fv_calibration *result)
{
    if (call->has_failed)
        return;
    if (!PyTuple_Check(object) || PyTuple_Size(object) != 5) {
        fail_argument(call, index, PyExc_TypeError, "must be a fovea.Calibration");
        return;
    }
    convert_numbers(call, index, PyTuple_GetItem(object, 0), result->camera, 9, 9);
    convert_numbers(call, index, PyTuple_GetItem(object, 1), result->distortion, 0,
                    FV_MAX_DISTORTION_COEFFICIENTS);
    convert_numbers(call, index, PyTuple_GetItem(object, 2), result->rotation, 9, 9);
    convert_numbers(call, index, PyTuple_GetItem(object, 3), result->new_camera, 9, 9);
    result->lens = convert_enum(call, index, PyTuple_GetItem(object, 4), fv_lens_names);
}

const char *convert_text(call_state *call, int index, PyObject *object)
{
    Py_ssize_t bytes = 0;
    const char *text = call->has_failed ? NULL : PyUnicode_AsUTF8AndSize(object, &bytes);
    if (!text || strlen(text) != (size_t)bytes)
        fail_argument(call, index, PyExc_TypeError, "must be text without null characters");
    return text;
}

const char *const *read_names(call_state *call, int index, int *count)
{
    PyObject *object = get_argument(call, index);
    if (!object)
        return NULL;
    PyObject *items =
        PyList_Check(object) || PyTuple_Check(object) ? PySequence_Tuple(object) : NULL;
    if (!items || !retain_reference(call, items) || PyTuple_Size(items) > FV_MAX_ITEMS) {
        fail_argument(call, index, PyExc_TypeError, "must be a list of strings");
        return NULL;
    }
    npy_intp length = PyTuple_Size(items);
    PyObject *pointers = retain_reference(call, PyArray_SimpleNew(1, &length, NPY_UINTP));
    const char **names = pointers ? (const char **)PyArray_DATA((PyArrayObject *)pointers) : NULL;
    for (npy_intp i = 0; names && i < length; i++)
        names[i] = convert_text(call, index, PyTuple_GetItem(items, i));
    *count = (int)length;
    return names;
}

void *read_capsule(call_state *call, int index, const char *name)
{
    PyObject *object = get_argument(call, index);
    void *pointer = object ? PyCapsule_GetPointer(object, name) : NULL;
    if (!pointer)
        fail_argument(call, index, PyExc_TypeError, "must be a %s", name);
    return pointer;
}
