/* Arguments and results that are particular to ORB, matching, tracking and contours. */
#include "binding.h"

const fv_orb_pattern *read_orb_pattern(call_state *call, int index)
{
    static const enumerator names[] = {{"opencv", 0}, {"fovea", 1}, {0}};
    static item_type pair_type = {4, NPY_INT8, 4};
    int pair_count = sizeof(fv_orb_pattern) / pair_type.bytes;
    if (call->arguments[index] && !PyUnicode_Check(call->arguments[index]))
        return read_array(call, index, &pair_type, 1, &pair_count);
    return read_enum(call, index, names, 0) ? fv_orb_default_pattern()
                                            : fv_get_rublee_orb_pattern();
}

/* The library rejects a `neighbor_count` or a capacity that is out of range. */
int get_match_capacity(int query_count, int neighbor_count)
{
    if (neighbor_count < 1 || neighbor_count > FV_MAX_NEIGHBORS)
        return 0;
    long long capacity = (long long)query_count * neighbor_count;
    return capacity > INT_MAX ? INT_MAX : (int)capacity;
}

void read_guesses(call_state *call, int index, fv_tracks *tracks)
{
    static item_type point_type = {sizeof(fv_point), NPY_FLOAT32, 2};
    if (call->arguments[index] && call->recording)
        fail_argument(call, index, PyExc_ValueError, "cannot be recorded in a pipeline");
    int count = tracks->capacity;
    const fv_point *guesses = read_array(call, index, &point_type, 1, &count);
    for (int i = 0; guesses && !call->has_failed && i < count; i++)
        tracks->items[i] = (fv_track){guesses[i].x, guesses[i].y};
}

/* The results of trace_contours() as a list of views, which slicing makes several times slower. */
PyObject *split_contours(PyObject *Py_UNUSED(module), PyObject *arguments)
{
    PyArrayObject *records, *points;
    if (!PyArg_ParseTuple(arguments, "O!O!", &PyArray_Type, &records, &PyArray_Type, &points))
        return NULL;
    if (!PyArray_ISCARRAY_RO(records) || !PyArray_ISCARRAY(points) ||
        PyArray_TYPE(points) != NPY_INT32 || PyArray_NDIM(points) != 2 ||
        PyArray_DIM(points, 1) != 2)
        return PyErr_Format(PyExc_TypeError,
                            "records and points must be results of trace_contours");
    const fv_contour *contours = PyArray_DATA(records);
    npy_intp contour_count = PyArray_NBYTES(records) / (npy_intp)sizeof *contours;
    PyObject *views = PyList_New(contour_count);
    for (npy_intp i = 0; views && i < contour_count; i++) {
        npy_intp shape[2] = {contours[i].point_count, 2}, first = contours[i].first_point;
        if (first < 0 || shape[0] < 0 || shape[0] > PyArray_DIM(points, 0) - first) {
            Py_DECREF(views);
            return PyErr_Format(PyExc_ValueError, "contour %zd is outside points", i);
        }
        PyArray_Descr *dtype = (PyArray_Descr *)Py_NewRef((PyObject *)PyArray_DESCR(points));
        PyObject *view =
            PyArray_NewFromDescr(&PyArray_Type, dtype, 2, shape, PyArray_STRIDES(points),
                                 PyArray_GETPTR1(points, first), NPY_ARRAY_CARRAY, NULL);
        if (!view || PyList_SetItem(views, i, view) < 0 ||
            PyArray_SetBaseObject((PyArrayObject *)view, Py_NewRef((PyObject *)points)) < 0)
            Py_CLEAR(views);
    }
    return views;
}
