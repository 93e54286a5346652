/* The extension module, each thread's contexts, and the functions that are not operations. */
#define DEFINES_NUMPY_API
#include "binding.h"

#include <pthread.h>

PyObject *structures_module, *frame_class, *parameter_class;
static pthread_key_t thread_key;
static int thread_count = 1;

/* An exception that a block's function raised is more precise, and stays. */
void raise_status(fv_status status, const char *message)
{
    if (PyErr_Occurred())
        return;
    PyObject *error = status == FV_ERROR_MEMORY
                          ? PyObject_CallFunction(PyExc_MemoryError, "s", message)
                          : PyObject_CallMethod(structures_module, "Error", "ss", message,
                                                fv_get_status_name(status));
    if (error)
        PyErr_SetObject((PyObject *)Py_TYPE(error), error);
    Py_XDECREF(error);
}

static void destroy_thread_state(void *memory)
{
    thread_state *thread = memory;
    fv_destroy(thread->runner);
    fv_destroy(thread->checker);
    free(thread);
}

static thread_state *create_thread_state(void)
{
    thread_state *thread = malloc(sizeof *thread);
    if (!thread)
        return NULL;
    *thread = (thread_state){fv_create(NULL), fv_create_checker(NULL), 1};
    if (thread->runner && thread->checker && pthread_setspecific(thread_key, thread) == 0)
        return thread;
    destroy_thread_state(thread);
    return NULL;
}

thread_state *get_thread_state(void)
{
    thread_state *thread = pthread_getspecific(thread_key);
    if (!thread && !(thread = create_thread_state())) {
        PyErr_NoMemory();
        return NULL;
    }
    if (thread->thread_count != thread_count) {
        fv_status status = fv_use_threads(thread->runner, thread_count);
        if (status != FV_OK) {
            raise_status(status, fv_error(thread->runner));
            return NULL;
        }
        thread->thread_count = thread_count;
    }
    return thread;
}

static PyObject *set_thread_count(PyObject *Py_UNUSED(module), PyObject *argument)
{
    long count = PyLong_AsLong(argument);
    if (PyErr_Occurred())
        return NULL;
    if (count < 1 || count > FV_MAX_WORKERS)
        return PyErr_Format(PyExc_ValueError,
                            "set_thread_count: count must be from 1 to %d, not %ld", FV_MAX_WORKERS,
                            count);
    thread_count = (int)count;
    return Py_NewRef(Py_None);
}

static PyObject *get_thread_count(PyObject *Py_UNUSED(module), PyObject *Py_UNUSED(arguments))
{
    return PyLong_FromLong(thread_count);
}

static PyObject *get_last_variant(PyObject *Py_UNUSED(module), PyObject *Py_UNUSED(arguments))
{
    thread_state *thread = get_thread_state();
    return thread ? PyUnicode_FromString(fv_last_variant(thread->runner)) : NULL;
}

static PyObject *wrap_frame(PyObject *Py_UNUSED(module), PyObject *const *arguments,
                            Py_ssize_t count)
{
    enum { BUFFER, SIZE, FORMAT, MATRIX, RANGE, STRIDE, PADDED_HEIGHT, PARAMETER_COUNT };
    static const char *const parameters[] = {"buffer", "size",         "format",       "matrix",
                                             "range",  "stride_bytes", "padded_height"};
    static const signature function = {"wrap_frame", parameters, PARAMETER_COUNT, PARAMETER_COUNT,
                                       MATRIX};
    static item_type byte_type = {1, NPY_UINT8};
    call_state call;
    begin_call(&call, &function, arguments, count, NULL);
    int bytes = -1, width = 0, height = 0;
    char *data = read_array(&call, BUFFER, &byte_type, 1, &bytes);
    PyObject *buffer = data ? call.references[call.reference_count - 1] : NULL;
    read_size(&call, SIZE, &width, &height);
    fv_format format = read_enum(&call, FORMAT, fv_format_names, 0);
    fv_color_matrix matrix = read_enum(&call, MATRIX, fv_color_matrix_names, 0);
    fv_color_range range = read_enum(&call, RANGE, fv_color_range_names, 0);
    int stride = read_int(&call, STRIDE, 0), padded_height = read_int(&call, PADDED_HEIGHT, 0);
    if (call.has_failed)
        return finish_call(&call);
    fv_frame frame = fv_wrap_padded_frame(data, width, height, stride < 0 ? 0 : stride,
                                          padded_height, format, matrix, range);
    if (stride < 0 || !fv_frame_bytes(&frame) || !frame.planes[0].data)
        fail_argument(&call, SIZE, PyExc_ValueError,
                      "%dx%d, stride_bytes %d or padded_height %d is out of range", width, height,
                      stride, padded_height);
    for (int i = 0; i < FV_MAX_PLANES && frame.planes[i].type && !call.has_failed; i++) {
        const fv_image *plane = &frame.planes[i];
        long long row_bytes = fv_image_bytes(plane) / plane->height;
        long long offset = (ptrdiff_t)((uintptr_t)plane->data - (uintptr_t)data);
        long long end = offset + (plane->height - 1LL) * plane->stride_bytes + row_bytes;
        if (plane->stride_bytes < row_bytes)
            fail_argument(&call, STRIDE, PyExc_ValueError, "is %d, less than a row", stride);
        else if (!plane->data || offset < 0 || end > bytes)
            fail_argument(&call, BUFFER, PyExc_ValueError,
                          "has %d bytes, but plane %d ends at %lld", bytes, i, end);
    }
    if (!call.has_failed)
        add_result(&call, RESULT_OBJECT, retain_reference(&call, export_frame(&frame, buffer)),
                   NULL);
    return finish_call(&call);
}

static PyObject *create_background_model(PyObject *Py_UNUSED(module), PyObject *size)
{
    static const char *const parameters[] = {"size"};
    static const signature function = {"create_background_model", parameters, 1, 1, 1};
    call_state call;
    begin_call(&call, &function, &size, 1, NULL);
    int width = 0, height = 0;
    read_size(&call, 0, &width, &height);
    fv_image model = fv_get_background_model_shape(width, height);
    size_t bytes = fv_image_bytes(&model);
    if (bytes == 0)
        fail_argument(&call, 0, PyExc_ValueError, "%dx%d is too large", width, height);
    PyObject *array = call.has_failed ? NULL : retain_reference(&call, allocate_image(&model));
    if (array)
        memset(model.data, 0, bytes);
    add_result(&call, RESULT_OBJECT, array, NULL);
    return finish_call(&call);
}

static PyMethodDef methods[] = {
    {"create_background_model", create_background_model, METH_O,
     "create_background_model($module, size, /)\n--\n\n"
     "An empty model for subtract_background(), for frames of (width, height)."},
    {"set_thread_count", set_thread_count, METH_O,
     "set_thread_count($module, count, /)\n--\n\n"
     "Shares each later call, and each new pipeline, among `count` threads. The default is 1."},
    {"get_thread_count", get_thread_count, METH_NOARGS,
     "get_thread_count($module, /)\n--\n\nThe count of set_thread_count()."},
    {"get_last_variant", get_last_variant, METH_NOARGS,
     "get_last_variant($module, /)\n--\n\n"
     "The instruction set of this thread's last operation: 'scalar', 'neon' or 'dotprod'."},
    {"_split_contours", split_contours, METH_VARARGS},
    {"_wrap_frame", (PyCFunction)(void (*)(void))wrap_frame, METH_FASTCALL},
    {0}};

PyMODINIT_FUNC PyInit__native(void);
PyMODINIT_FUNC PyInit__native(void)
{
    static PyModuleDef definition = {PyModuleDef_HEAD_INIT, "fovea._native", NULL, -1, methods};
    if (_import_array() < 0)
        return NULL;
    if (pthread_key_create(&thread_key, destroy_thread_state) != 0)
        return PyErr_NoMemory();
    if (!(structures_module = PyImport_ImportModule("fovea._structures")) ||
        !(frame_class = PyObject_GetAttrString(structures_module, "Frame")) ||
        !(parameter_class = PyObject_GetAttrString(structures_module, "Parameter")))
        return NULL;
    PyObject *module = PyModule_Create(&definition);
    if (module && (PyModule_AddFunctions(module, operation_methods) < 0 ||
                   PyModule_AddStringConstant(module, "__version__", FOVEA_VERSION) < 0 ||
                   add_pipeline_classes(module) < 0))
        Py_CLEAR(module);
    return module;
}
