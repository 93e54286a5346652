/* The phases of a call: binding its arguments, checking, allocating results, and running. */
#include "binding.h"

void fail_argument(call_state *call, int index, PyObject *exception, const char *format, ...)
{
    if (call->has_failed)
        return;
    call->has_failed = true;
    if (PyErr_Occurred() && !PyErr_ExceptionMatches(PyExc_TypeError) &&
        !PyErr_ExceptionMatches(PyExc_ValueError) && !PyErr_ExceptionMatches(PyExc_OverflowError))
        return;
    PyErr_Clear();
    va_list values;
    va_start(values, format);
    PyObject *rule = PyUnicode_FromFormatV(format, values);
    va_end(values);
    if (rule)
        PyErr_Format(exception, "%s: %s %U", call->signature->name,
                     call->signature->parameters[index], rule);
    Py_XDECREF(rule);
}

/* Takes a new reference until the call ends. Null means that an exception is set. */
PyObject *retain_reference(call_state *call, PyObject *object)
{
    if (object && call->reference_count < MAX_REFERENCES) {
        call->references[call->reference_count++] = object;
        return object;
    }
    if (object)
        PyErr_Format(PyExc_ValueError, "%s: over %d arrays", call->signature->name, MAX_REFERENCES);
    Py_XDECREF(object);
    call->has_failed = true;
    return NULL;
}

static bool bind_keyword(call_state *call, PyObject *keyword, PyObject *value)
{
    const signature *function = call->signature;
    const char *name = PyUnicode_AsUTF8AndSize(keyword, NULL);
    if (!name)
        return false;
    for (int i = function->parameter_count - 1; i >= 0; i--) {
        if (strcmp(name, function->parameters[i]) != 0)
            continue;
        if (call->arguments[i]) {
            fail_argument(call, i, PyExc_TypeError, "is given twice");
            return false;
        }
        call->arguments[i] = value;
        return true;
    }
    PyErr_Format(PyExc_TypeError, "%s: unexpected keyword argument %R", function->name, keyword);
    return false;
}

static bool bind_arguments(call_state *call, PyObject *const *arguments, Py_ssize_t count,
                           PyObject *keywords)
{
    const signature *function = call->signature;
    for (int i = 0; i < function->parameter_count; i++)
        call->arguments[i] = i < count ? arguments[i] : NULL;
    if (count > function->positional_count) {
        PyErr_Format(PyExc_TypeError, "%s: takes at most %d positional arguments, not %zd",
                     function->name, function->positional_count, count);
        return false;
    }
    Py_ssize_t keyword_count = keywords ? PyTuple_Size(keywords) : 0;
    for (Py_ssize_t i = 0; i < keyword_count; i++)
        if (!bind_keyword(call, PyTuple_GetItem(keywords, i), arguments[count + i]))
            return false;
    for (int i = 0; i < function->parameter_count; i++) {
        if (call->arguments[i] == Py_None)
            call->arguments[i] = NULL;
        if (!call->arguments[i] && i < function->required_count)
            fail_argument(call, i, PyExc_TypeError, "is required");
    }
    return !call->has_failed;
}

void begin_call(call_state *call, const signature *function, PyObject *const *arguments,
                Py_ssize_t count, PyObject *keywords)
{
    call->signature = function;
    call->reference_count = call->writeback_count = call->result_count = call->list_count = 0;
    call->phase = PHASE_START;
    call->status = FV_OK;
    call->needs_check = call->has_failed = false;
    call->has_failed = !bind_arguments(call, arguments, count, keywords);
    call->thread = call->has_failed ? NULL : get_thread_state();
    call->has_failed = !call->thread;
    call->runner = call->thread ? call->thread->runner : NULL;
    call->recording = call->thread && function->is_recordable ? call->thread->recording : NULL;
    call->block_result = NULL;
    if (call->recording)
        record_block(call, arguments, count, keywords);
}

static void create_results(call_state *call)
{
    for (int i = 0; i < call->result_count && !call->has_failed; i++)
        if (!call->results[i].object)
            call->results[i].object =
                retain_reference(call, create_view_result(call, &call->results[i]));
}

static bool grow_lists(call_state *call)
{
    bool has_grown = false;
    for (int i = 0; i < call->result_count && !call->has_failed; i++)
        has_grown |= grow_list(call, &call->results[i]);
    return has_grown;
}

/* The context for the next library call, or null after the last. The GIL is released from when this
 * returns a running context until it is called again. */
fv_context *get_next_context(call_state *call)
{
    if (call->phase == PHASE_RUN)
        PyEval_RestoreThread(call->saved_thread);
    if (call->status != FV_OK) {
        raise_status(call->status, fv_error(call->context));
        call->has_failed = true;
    }
    if (call->has_failed)
        return NULL;
    if (call->phase == PHASE_START && call->recording) {
        call->phase = PHASE_RECORD;
        return call->context = call->recording->context;
    }
    if (call->phase == PHASE_START && call->needs_check) {
        call->phase = PHASE_CHECK;
        return call->context = call->thread->checker;
    }
    create_results(call);
    if (call->phase == PHASE_RECORD || (call->phase == PHASE_RUN && !grow_lists(call)) ||
        call->has_failed)
        return NULL;
    call->phase = PHASE_RUN;
    call->saved_thread = PyEval_SaveThread();
    return call->context = call->runner;
}

static PyObject *export_result(const call_state *call, const call_result *result)
{
    if (!call->recording && (result->kind == RESULT_VALUE || result->kind == RESULT_LIST))
        return export_items(result->object, result->view);
    return result->kind == RESULT_NUMBER ? export_number(result) : Py_NewRef(result->object);
}

static PyObject *export_results(const call_state *call)
{
    if (call->result_count == 1)
        return export_result(call, &call->results[0]);
    PyObject *results = PyTuple_New(call->result_count);
    for (int i = 0; results && i < call->result_count; i++) {
        PyObject *result = export_result(call, &call->results[i]);
        if (!result || PyTuple_SetItem(results, i, result) < 0)
            Py_CLEAR(results);
    }
    return results;
}

/* A pipeline points to the arguments' memory, and to that of the call's own arrays. */
static bool keep_references(const call_state *call)
{
    PyObject *references = call->recording->references;
    for (int i = 0; i < call->signature->parameter_count; i++)
        if (call->arguments[i] && PyList_Append(references, call->arguments[i]) < 0)
            return false;
    for (int i = 0; i < call->reference_count; i++)
        if (PyList_Append(references, call->references[i]) < 0)
            return false;
    return true;
}

PyObject *finish_call(call_state *call)
{
    for (int i = 0; i < call->writeback_count; i++) {
        if (call->has_failed)
            PyArray_DiscardWritebackIfCopy(call->writebacks[i]);
        else
            call->has_failed = PyArray_ResolveWritebackIfCopy(call->writebacks[i]) < 0;
    }
    if (!call->has_failed && call->recording)
        call->has_failed = !keep_references(call);
    PyObject *results = call->has_failed ? NULL : export_results(call);
    for (int i = 0; i < call->reference_count; i++)
        Py_DECREF(call->references[i]);
    return results;
}
