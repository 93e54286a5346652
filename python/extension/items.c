/* Packed arrays of numbers and records: tables, matrices, lists and scalar results. */
#include "binding.h"

/* Of a list that grows, and runs its call again, if more items are found. */
static npy_intp get_growable_capacity(const item_type *type)
{
    enum { MIN_CAPACITY = 16384 };
    int64_t capacity = type->last_found_count + type->last_found_count / 2;
    return capacity < MIN_CAPACITY   ? MIN_CAPACITY
           : capacity > FV_MAX_ITEMS ? FV_MAX_ITEMS
                                     : capacity;
}

static PyArray_Descr *get_dtype(item_type *type)
{
    if (!type->dtype && type->fields)
        type->dtype = (PyArray_Descr *)PyObject_CallMethod(
            structures_module, "create_record_dtype", "sn", type->fields, (Py_ssize_t)type->bytes);
    else if (!type->dtype)
        type->dtype = PyArray_DescrFromType(type->numpy_type);
    Py_XINCREF((PyObject *)type->dtype);
    return type->dtype;
}

PyObject *allocate_items(item_type *type, int rank, const npy_intp *shape)
{
    npy_intp full_shape[4];
    for (int i = 0; i < rank; i++)
        full_shape[i] = shape[i];
    if (type->column_count)
        full_shape[rank++] = type->column_count;
    PyArray_Descr *dtype = get_dtype(type);
    return dtype ? PyArray_NewFromDescr(&PyArray_Type, dtype, rank, full_shape, NULL, NULL, 0, NULL)
                 : NULL;
}

/* A packed array of the argument. Conversion to integers must not change a value. */
static PyArrayObject *convert_items(call_state *call, int index, item_type *type, int flags)
{
    /* A pipeline keeps the values that it was given. */
    flags |= call->recording ? NPY_ARRAY_ENSURECOPY : 0;
    PyObject *source = retain_reference(call, PyArray_FROM_O(call->arguments[index]));
    PyArray_Descr *dtype = source ? get_dtype(type) : NULL;
    /* NumPy would copy each plain number to every field of a record. */
    if (dtype && type->fields && PyArray_SIZE((PyArrayObject *)source) > 0 &&
        !PyArray_EquivTypes(PyArray_DESCR((PyArrayObject *)source), dtype))
        Py_CLEAR(dtype);
    PyObject *array = dtype ? PyArray_FromArray((PyArrayObject *)source, dtype,
                                                NPY_ARRAY_IN_ARRAY | NPY_ARRAY_FORCECAST | flags)
                            : NULL;
    if (!array) {
        fail_argument(call, index, PyExc_TypeError, "must be an array of %R", type->dtype);
        return NULL;
    }
    if (retain_reference(call, array) && array != source && PyTypeNum_ISINTEGER(type->numpy_type)) {
        PyObject *is_equal =
            PyObject_CallMethod(structures_module, "are_equal", "OO", array, source);
        if (is_equal != Py_True)
            fail_argument(call, index, PyExc_ValueError, "has values that %R cannot hold",
                          type->dtype);
        Py_XDECREF(is_equal);
    }
    return call->has_failed ? NULL : (PyArrayObject *)array;
}

/* Reads an array of `shape`, and replaces each −1 in that by the array's side. With a `rank` of 1,
 * only the count of items matters. */
void *read_array(call_state *call, int index, item_type *type, int rank, int *shape)
{
    if (call->has_failed || !call->arguments[index])
        return NULL;
    placeholder *recorded = get_placeholder(call, index, call->arguments[index], RESULT_VALUE);
    if (recorded && recorded->type != type)
        fail_argument(call, index, PyExc_TypeError, "is a result of another type");
    if (call->has_failed)
        return NULL;
    PyArrayObject *array =
        recorded ? (PyArrayObject *)recorded->array : convert_items(call, index, type, 0);
    if (!array)
        return NULL;
    npy_intp size = PyArray_SIZE(array), column_count = type->column_count;
    int actual_rank = PyArray_NDIM(array);
    if (column_count && size &&
        (!actual_rank || PyArray_DIM(array, actual_rank - 1) != column_count))
        fail_argument(call, index, PyExc_ValueError, "must have %d columns", type->column_count);
    if (rank > 1 && actual_rank != rank)
        fail_argument(call, index, PyExc_ValueError, "must have %d dimensions", rank);
    for (int i = 0; i < rank && !call->has_failed; i++) {
        npy_intp side = rank > 1 ? PyArray_DIM(array, i) : size / (column_count ? column_count : 1);
        if (side > FV_MAX_ITEMS)
            fail_argument(call, index, PyExc_ValueError, "has over %d items", FV_MAX_ITEMS);
        else if (shape[i] != -1 && side != shape[i])
            fail_argument(call, index, PyExc_ValueError, "must have %d items, not %d", shape[i],
                          (int)side);
        shape[i] = (int)side;
    }
    return PyArray_DATA(array);
}

static int count_items(PyObject *array, const item_type *type)
{
    return (int)(PyArray_NBYTES((PyArrayObject *)array) / type->bytes);
}

/* A pipeline's stages may update a list in place, so each run starts from a copy of `items`. */
static void set_initial_items(call_state *call, placeholder *recorded, PyObject *items)
{
    if (!recorded->initial_items) {
        PyObject *storage =
            retain_reference(call, PyArray_NewCopy((PyArrayObject *)items, NPY_CORDER));
        if (!storage || PyList_Append(call->recording->given_lists, (PyObject *)recorded) < 0) {
            call->has_failed = true;
            return;
        }
        recorded->initial_items = recorded->array;
        recorded->array = Py_NewRef(storage);
    }
    Py_INCREF(items);
    Py_DECREF(recorded->initial_items);
    recorded->initial_items = items;
}

void restore_given_lists(const recording_state *recording)
{
    for (Py_ssize_t i = 0; i < PyList_Size(recording->given_lists); i++) {
        placeholder *given = (placeholder *)PyList_GetItem(recording->given_lists, i);
        given->list.found = given->list.count = count_items(given->initial_items, given->type);
        memcpy(given->list.items, PyArray_DATA((PyArrayObject *)given->initial_items),
               (size_t)given->list.count * given->type->bytes);
    }
}

/* A list over `array`, which holds its items if `is_given`. A pipeline uses a list in place, so
 * there a placeholder holds it. */
static item_list *create_list(call_state *call, item_type *type, PyObject *array, bool is_given,
                              bool is_result)
{
    item_list *list = &call->lists[call->list_count++];
    *list = (item_list){0};
    if (call->has_failed)
        return list;
    PyObject *object = array;
    int count = is_given ? count_items(array, type) : 0;
    if (call->recording) {
        placeholder *recorded = retain_items(call, RESULT_LIST, type, array);
        if (recorded && is_given)
            set_initial_items(call, recorded, array);
        if (!recorded || call->has_failed)
            return list;
        object = (PyObject *)recorded;
        array = recorded->array;
        list = &recorded->list;
    }
    *list =
        (item_list){PyArray_DATA((PyArrayObject *)array), count_items(array, type), count, count};
    if (is_result)
        add_result(call, RESULT_LIST, object, list)->type = type;
    return list;
}

/* Reads rows of the type's columns. Rows of four floats may be given as x and y alone. */
static PyObject *convert_rows(call_state *call, int index, item_type *type, bool needs_copy)
{
    PyArrayObject *array = convert_items(call, index, type, needs_copy ? NPY_ARRAY_ENSURECOPY : 0);
    if (!array)
        return NULL;
    int rank = PyArray_NDIM(array);
    npy_intp size = PyArray_SIZE(array), column_count = rank ? PyArray_DIM(array, rank - 1) : 0;
    if (size / (column_count && !type->fields ? column_count : 1) > FV_MAX_ITEMS) {
        fail_argument(call, index, PyExc_ValueError, "has over %d items", FV_MAX_ITEMS);
        return NULL;
    }
    if (type->fields || (rank == 2 && column_count == type->column_count))
        return (PyObject *)array;
    bool is_points = type->numpy_type == NPY_FLOAT32 && column_count == 2;
    if (size && column_count != type->column_count && !is_points) {
        fail_argument(call, index, PyExc_ValueError, "must have %d columns", type->column_count);
        return NULL;
    }
    npy_intp row_count = size ? size / column_count : 0;
    PyObject *rows = retain_reference(call, allocate_items(type, 1, &row_count));
    size_t row_bytes = column_count * PyArray_ITEMSIZE(array);
    for (npy_intp i = 0; rows && i < row_count; i++) {
        char *row = PyArray_BYTES((PyArrayObject *)rows) + i * type->bytes;
        memset(row, 0, type->bytes);
        memcpy(row, PyArray_BYTES(array) + i * row_bytes, row_bytes);
    }
    return rows;
}

/* Descriptors are bytes to NumPy and words to the library, which also rejects lists that overlap.
 * An earlier list is taken to have items of at most the largest size. */
static bool can_use_in_place(const call_state *call, PyArrayObject *array)
{
    uintptr_t start = (uintptr_t)PyArray_DATA(array), end = start + PyArray_NBYTES(array);
    for (int i = 0; i < call->list_count; i++) {
        uintptr_t other_start = (uintptr_t)call->lists[i].items;
        if (other_start < end &&
            start < other_start + call->lists[i].capacity * sizeof(fv_descriptor))
            return false;
    }
    return start % sizeof(uint32_t) == 0;
}

/* With `is_updated`, the list is a copy of the argument, and a result. */
void *read_list(call_state *call, int index, item_type *type, bool is_updated)
{
    placeholder *recorded = get_placeholder(call, index, call->arguments[index], RESULT_LIST);
    if (recorded && recorded->type == type) {
        if (is_updated)
            add_result(call, RESULT_OBJECT, (PyObject *)recorded, NULL);
        return &recorded->list;
    }
    if (recorded)
        fail_argument(call, index, PyExc_TypeError, "is a list of another type");
    PyObject *array = call->has_failed ? NULL : convert_rows(call, index, type, is_updated);
    if (array && !can_use_in_place(call, (PyArrayObject *)array))
        array = retain_reference(call, PyArray_NewCopy((PyArrayObject *)array, NPY_CORDER));
    return create_list(call, type, array, true, is_updated);
}

fv_polygon read_polygon(call_state *call, int index)
{
    static item_type float_type = {sizeof(fv_point), NPY_FLOAT32, 2};
    static item_type int_type = {sizeof(fv_int_point), NPY_INT32, 2};
    PyObject *object = call->has_failed ? NULL : call->arguments[index];
    bool is_int = object && PyArray_Check(object) && PyArray_ISINTEGER((PyArrayObject *)object);
    int count = -1;
    const void *points = read_array(call, index, is_int ? &int_type : &float_type, 1, &count);
    return (fv_polygon){points, count, is_int ? FV_S32 : FV_F32};
}

static bool is_plain_number(const item_type *type)
{
    return !type->column_count &&
           (type->numpy_type == NPY_INT32 || type->numpy_type == NPY_UINT32 ||
            type->numpy_type == NPY_DOUBLE);
}

PyObject *export_number(const call_result *result)
{
    switch (result->type->numpy_type) {
    case NPY_INT32: return PyLong_FromLong(result->number.s32);
    case NPY_UINT32: return PyLong_FromUnsignedLong(result->number.u32);
    default: return PyFloat_FromDouble(result->number.f64);
    }
}

void *add_value_result(call_state *call, item_type *type, int rank, const npy_intp *shape)
{
    if (call->has_failed)
        return NULL;
    if (rank == 0 && !call->recording && is_plain_number(type)) {
        call_result *result = add_result(call, RESULT_NUMBER, Py_None, NULL);
        result->type = type;
        return &result->number;
    }
    /* The library rejects a count that is out of range, with its own message. */
    npy_intp valid_shape[2] = {0, 0};
    for (int i = 0; i < rank; i++)
        valid_shape[i] = shape[i] < 0 ? 0 : shape[i];
    PyObject *array = retain_reference(call, allocate_items(type, rank, valid_shape));
    if (!array)
        return NULL;
    PyObject *object = array;
    if (call->recording) {
        PyArray_FILLWBYTE((PyArrayObject *)array, 0);
        placeholder *recorded = retain_items(call, RESULT_VALUE, type, array);
        if (!recorded)
            return NULL;
        object = (PyObject *)recorded;
        array = recorded->array;
    }
    add_result(call, RESULT_VALUE, object, NULL);
    return PyArray_DATA((PyArrayObject *)array);
}

/* A `capacity` of INT_MIN gives a list that grows to hold every item. */
void *add_list_result(call_state *call, item_type *type, int capacity)
{
    bool is_growable = capacity == INT_MIN;
    npy_intp count = is_growable ? get_growable_capacity(type) : capacity;
    const char *name = call->signature->name;
    PyObject *array = NULL;
    if (!call->has_failed) {
        if (is_growable && call->recording)
            PyErr_Format(PyExc_ValueError, "%s: capacity is required in a pipeline", name);
        else if (count < 0 || count > FV_MAX_ITEMS)
            PyErr_Format(PyExc_ValueError, "%s: capacity must be from 0 to %d, not %d", name,
                         FV_MAX_ITEMS, capacity);
        else
            array = allocate_items(type, 1, &count);
        array = retain_reference(call, array);
    }
    item_list *list = create_list(call, type, array, false, true);
    if (!call->has_failed)
        call->results[call->result_count - 1].is_growable = is_growable;
    return list;
}

bool grow_list(call_state *call, call_result *result)
{
    item_list *list = result->view;
    if (!result->is_growable)
        return false;
    result->type->last_found_count = list->found;
    if (list->found <= list->capacity)
        return false;
    if (list->found > FV_MAX_ITEMS) {
        PyErr_Format(PyExc_ValueError, "%s: found %lld items, over the maximum of %d",
                     call->signature->name, (long long)list->found, FV_MAX_ITEMS);
        call->has_failed = true;
        return false;
    }
    npy_intp capacity = list->found;
    result->object = retain_reference(call, allocate_items(result->type, 1, &capacity));
    if (result->object)
        *list = (item_list){PyArray_DATA((PyArrayObject *)result->object), (int)capacity};
    return true;
}

/* The items that `list` uses, if it is not null; else the array, or its only value if it has no
 * dimensions. */
PyObject *export_items(PyObject *array, const item_list *list)
{
    PyArrayObject *items = (PyArrayObject *)array;
    if (list && list->count < list->capacity) {
        PyObject *slice = PySequence_GetSlice(array, 0, list->count);
        PyObject *copy = slice ? PyArray_NewCopy((PyArrayObject *)slice, NPY_CORDER) : NULL;
        Py_XDECREF(slice);
        return copy;
    }
    if (PyArray_NDIM(items) > 0)
        return Py_NewRef(array);
    if (PyArray_TYPE(items) == NPY_VOID)
        return PyArray_ToScalar(PyArray_DATA(items), items);
    return PyArray_GETITEM(items, PyArray_DATA(items));
}
