/* Recorded calls that take a fovea.Parameter. Each is a parameter block of the pipeline, whose
 * function calls the operation's wrapper again with the parameters' current values. */
#include "binding.h"

struct call_block {
    recording_state *owner;
    const signature *function;
    PyObject *arguments,
        *keywords;          /* Tuples: every value, and the names of the last ones or null. */
    PyObject *placeholders; /* Of the call's lists and values, which each replay reuses. */
    Py_ssize_t reused_count;
    PyObject *references; /* Of the latest replay. */
    PyObject *result;     /* Of the recording; null until then. */
    fv_slot slot;
};

static const char capsule_name[] = "fovea.Block";
/* The values are Python objects, so the library's copy of them is a placeholder byte. */
static const char unused_values;

static bool is_parameter(PyObject *object)
{
    return Py_IS_TYPE(object, (PyTypeObject *)parameter_class);
}

static void destroy_block(PyObject *capsule)
{
    call_block *block = PyCapsule_GetPointer(capsule, capsule_name);
    Py_XDECREF(block->arguments);
    Py_XDECREF(block->keywords);
    Py_XDECREF(block->placeholders);
    Py_XDECREF(block->references);
    Py_XDECREF(block->result);
    PyMem_Free(block);
}

/* Calls the wrapper, with the value of each Parameter in its position. */
static PyObject *call_wrapper(const call_block *block)
{
    PyObject *values[MAX_PARAMETERS], *result = NULL;
    Py_ssize_t total_count = PyTuple_Size(block->arguments), count = 0;
    for (; count < total_count; count++) {
        PyObject *argument = PyTuple_GetItem(block->arguments, count);
        values[count] = is_parameter(argument) ? PyObject_GetAttrString(argument, "value")
                                               : Py_NewRef(argument);
        if (!values[count])
            break;
    }
    if (count == total_count)
        result = block->function->wrapper(
            NULL, values, count - (block->keywords ? PyTuple_Size(block->keywords) : 0),
            block->keywords);
    while (count > 0)
        Py_DECREF(values[--count]);
    return result;
}

/* A run calls this without the GIL if the call also reads an earlier stage's result. */
static fv_status run_block(fv_context *fv, const void *Py_UNUSED(values), void *user)
{
    call_block *block = user;
    PyGILState_STATE gil = PyGILState_Ensure();
    thread_state *thread = get_thread_state();
    recording_state recording = *block->owner;
    recording.context = fv;
    recording.block = block;
    if (block->result) {
        Py_XDECREF(block->references);
        recording.references = block->references = PyList_New(0);
    }
    PyObject *result = NULL;
    if (thread && recording.references) {
        recording_state *outer_recording = thread->recording;
        thread->recording = &recording;
        block->reused_count = 0;
        result = call_wrapper(block);
        thread->recording = outer_recording;
    }
    fv_status status = result ? FV_OK : FV_ERROR_RANGE;
    if (block->result)
        Py_XDECREF(result);
    else
        block->result = result;
    PyGILState_Release(gil);
    return status;
}

static call_block *add_block(call_state *call, PyObject *const *arguments, Py_ssize_t count,
                             PyObject *keywords)
{
    call_block *block = PyMem_Calloc(1, sizeof *block);
    PyObject *capsule =
        block ? PyCapsule_New(block, capsule_name, destroy_block) : PyErr_NoMemory();
    if (!capsule) {
        PyMem_Free(block);
        return NULL;
    }
    *block = (call_block){call->recording, call->signature, PyTuple_New(count),
                          Py_XNewRef(keywords), PyList_New(0)};
    for (Py_ssize_t i = 0; block->arguments && i < count; i++)
        PyTuple_SetItem(block->arguments, i, Py_NewRef(arguments[i]));
    bool is_added = block->arguments && block->placeholders &&
                    PyList_Append(call->recording->blocks, capsule) == 0;
    Py_DECREF(capsule);
    return is_added ? block : NULL;
}

/* If a recorded call takes a Parameter, records it as a block and ends it with `block_result`. */
void record_block(call_state *call, PyObject *const *arguments, Py_ssize_t positional_count,
                  PyObject *keywords)
{
    Py_ssize_t count = positional_count + (keywords ? PyTuple_Size(keywords) : 0), index = 0;
    while (index < count && !is_parameter(arguments[index]))
        index++;
    if (index == count || call->recording->block)
        return;
    call->has_failed = true;
    call_block *block = add_block(call, arguments, count, keywords);
    if (!block)
        return;
    block->slot =
        fv_pipeline_parameters(call->recording->pipeline, run_block, block, &unused_values, 1);
    if (block->slot >= 0)
        call->block_result = Py_NewRef(block->result);
    else
        raise_status(FV_ERROR_PIPELINE, fv_error(call->recording->context));
}

/* The placeholder of a recorded call's next list or value. A new one stores its items in `array`. A
 * replay gets the recorded one, which `array` must fit. */
placeholder *retain_items(call_state *call, result_kind kind, item_type *type, PyObject *array)
{
    call_block *block = call->recording->block;
    if (block && block->result) {
        placeholder *recorded =
            (placeholder *)PyList_GetItem(block->placeholders, block->reused_count++);
        npy_intp bytes = PyArray_NBYTES((PyArrayObject *)array);
        npy_intp capacity_bytes = recorded ? PyArray_NBYTES((PyArrayObject *)recorded->array) : 0;
        if (recorded && recorded->type == type &&
            (recorded->initial_items ? bytes <= capacity_bytes : bytes == capacity_bytes))
            return recorded;
        PyErr_Format(
            PyExc_ValueError,
            "%s: a parameter cannot make a list longer than its example, or resize a result",
            call->signature->name);
        call->has_failed = true;
        return NULL;
    }
    placeholder *recorded = create_placeholder(call->recording, kind);
    if (!retain_reference(call, (PyObject *)recorded))
        return NULL;
    recorded->array = Py_NewRef(array);
    recorded->type = type;
    call->has_failed = block && PyList_Append(block->placeholders, (PyObject *)recorded) < 0;
    return call->has_failed ? NULL : recorded;
}

/* Replays the blocks that take any of the list `parameters`. */
fv_status update_blocks(const recording_state *recording, PyObject *parameters)
{
    fv_status status = FV_OK;
    for (Py_ssize_t i = 0; i < PyList_Size(recording->blocks) && status == FV_OK; i++) {
        const call_block *block =
            PyCapsule_GetPointer(PyList_GetItem(recording->blocks, i), capsule_name);
        bool has_changed = false;
        for (Py_ssize_t k = 0; k < PyTuple_Size(block->arguments) && !has_changed; k++) {
            PyObject *argument = PyTuple_GetItem(block->arguments, k);
            has_changed = is_parameter(argument) && PySequence_Contains(parameters, argument);
        }
        if (has_changed)
            status =
                fv_pipeline_set_parameters(recording->pipeline, block->slot, &unused_values, 1);
    }
    return status;
}
