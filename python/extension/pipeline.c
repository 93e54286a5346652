/* Placeholders, and the recorded plan that fovea.Pipeline wraps. That class holds the lock, and
 * flattens frames and tuples. */
#include "binding.h"

PyObject *placeholder_class;

placeholder *create_placeholder(const recording_state *recording, result_kind kind)
{
    placeholder *self = (placeholder *)PyType_GenericAlloc((PyTypeObject *)placeholder_class, 0);
    if (self) {
        self->kind = kind;
        self->pipeline_id = recording->id;
    }
    return self;
}

/* `object` as a placeholder of the call's pipeline, or null if it is another kind of object. */
placeholder *get_placeholder(call_state *call, int index, PyObject *object, result_kind kind)
{
    if (call->has_failed || !Py_IS_TYPE(object, (PyTypeObject *)placeholder_class))
        return NULL;
    placeholder *self = (placeholder *)object;
    if (!call->recording || call->recording->id != self->pipeline_id)
        fail_argument(call, index, PyExc_ValueError,
                      "is a placeholder, and this call is not recorded in its pipeline");
    else if (self->kind != kind)
        fail_argument(call, index, PyExc_TypeError, "is a placeholder of another kind");
    return call->has_failed ? NULL : self;
}

static void free_instance(PyObject *self)
{
    PyObject *type = (PyObject *)Py_TYPE(self);
    PyObject_Free(self);
    Py_DECREF(type);
}

static void destroy_placeholder(PyObject *self)
{
    Py_XDECREF(((placeholder *)self)->array);
    Py_XDECREF(((placeholder *)self)->initial_items);
    free_instance(self);
}

static PyObject *get_placeholder_shape(PyObject *object, void *Py_UNUSED(closure))
{
    const placeholder *self = (placeholder *)object;
    const fv_image *image = &self->image;
    if (self->kind != RESULT_IMAGE)
        return PyErr_Format(PyExc_AttributeError, "only the placeholder of an image has a shape");
    return Py_BuildValue(image->channels > 1 ? "(iii)" : "(ii)", image->height, image->width,
                         image->channels);
}

typedef struct {
    fv_slot slot;
    placeholder *view; /* Borrowed from the plan's references. */
} binding;

enum { MAX_BINDINGS = MAX_REFERENCES / 2 };

typedef struct {
    PyObject base;
    fv_context *context;
    recording_state recording;
    binding bindings[MAX_BINDINGS]; /* The inputs, and then the outputs. */
    int input_count, binding_count;
} plan;

static const char *const run_parameters[] = {"input", "out"};
static const signature run_signature = {"Pipeline", run_parameters, 2, 2, 1, false};

static void destroy_plan(PyObject *object)
{
    plan *self = (plan *)object;
    fv_pipeline_destroy(self->recording.pipeline);
    fv_destroy(self->context);
    Py_XDECREF(self->recording.references);
    Py_XDECREF(self->recording.blocks);
    Py_XDECREF(self->recording.crops);
    Py_XDECREF(self->recording.given_lists);
    free_instance(object);
}

static bool check_status(const plan *self, fv_status status)
{
    if (status != FV_OK)
        raise_status(status, fv_error(self->context));
    return status == FV_OK;
}

static binding *add_binding(plan *self, placeholder *view)
{
    if (self->binding_count == MAX_BINDINGS) {
        PyErr_Format(PyExc_ValueError, "Pipeline: over %d inputs and outputs", MAX_BINDINGS);
        return NULL;
    }
    if (PyList_Append(self->recording.references, (PyObject *)view) < 0)
        return NULL;
    self->bindings[self->binding_count].view = view;
    return &self->bindings[self->binding_count++];
}

/* A tuple of placeholders with the shapes and types of `examples`. */
static PyObject *declare_inputs(plan *self, PyObject *examples)
{
    call_state call;
    begin_call(&call, &run_signature, &examples, 1, NULL);
    fv_image images[MAX_BINDINGS];
    int count = convert_images(&call, 0, examples, images, MAX_BINDINGS, false);
    PyObject *inputs = call.has_failed ? NULL : retain_reference(&call, PyTuple_New(count));
    for (int i = 0; i < count && !call.has_failed; i++) {
        placeholder *input = create_placeholder(&self->recording, RESULT_IMAGE);
        binding *bound = input && PyTuple_SetItem(inputs, i, (PyObject *)input) == 0
                             ? add_binding(self, input)
                             : NULL;
        call.has_failed = !bound;
        if (bound) {
            input->input = input;
            const fv_image *like = &images[i];
            input->image = fv_wrap(NULL, like->width, like->height, 0, like->type, like->channels);
            bound->slot = fv_pipeline_input(self->recording.pipeline, &input->image);
        }
    }
    self->input_count = count;
    add_result(&call, RESULT_OBJECT, inputs, NULL);
    return finish_call(&call);
}

static bool declare_outputs(plan *self, PyObject *outputs)
{
    for (Py_ssize_t i = 0; i < PyList_Size(outputs); i++) {
        placeholder *output = (placeholder *)PyList_GetItem(outputs, i);
        if (!Py_IS_TYPE((PyObject *)output, (PyTypeObject *)placeholder_class) ||
            output->pipeline_id != self->recording.id) {
            PyErr_SetString(PyExc_TypeError,
                            "Pipeline: function must return results of its recorded calls");
            return false;
        }
        if (output->input) {
            PyErr_SetString(PyExc_ValueError, "Pipeline: function must not return an input, which "
                                              "each run changes in place; return None or a copy()");
            return false;
        }
        binding *bound = add_binding(self, output);
        if (!bound)
            return false;
        if (output->kind == RESULT_IMAGE)
            bound->slot = fv_pipeline_output(self->recording.pipeline, &output->image);
        if (output->kind == RESULT_TENSOR)
            bound->slot = fv_pipeline_output_tensor(self->recording.pipeline, &output->tensor);
    }
    return !PyErr_Occurred();
}

static bool record_plan(plan *self, thread_state *thread, PyObject *function, PyObject *examples)
{
    PyObject *inputs = declare_inputs(self, examples);
    if (!inputs)
        return false;
    recording_state *outer_recording = thread->recording;
    thread->recording = &self->recording;
    PyObject *outputs = PyObject_CallObject(function, inputs);
    thread->recording = outer_recording;
    bool is_declared =
        outputs && declare_outputs(self, outputs) && check_movable_crops(&self->recording);
    Py_XDECREF(outputs);
    Py_DECREF(inputs);
    return is_declared && check_status(self, fv_pipeline_finish(self->recording.pipeline));
}

/* Plan(function, examples): `function` takes a placeholder for each example, and returns a list. */
static PyObject *create_plan(PyTypeObject *type, PyObject *arguments, PyObject *Py_UNUSED(keywords))
{
    static uint64_t plan_count;
    PyObject *function, *examples;
    thread_state *thread = get_thread_state();
    if (!thread || !PyArg_ParseTuple(arguments, "OO", &function, &examples))
        return NULL;
    plan *self = (plan *)PyType_GenericAlloc(type, 0);
    if (!self)
        return NULL;
    self->context = fv_create(NULL);
    fv_pipeline *pipeline = self->context ? fv_pipeline_create(self->context) : NULL;
    self->recording = (recording_state){pipeline,      fv_pipeline_recorder(pipeline),
                                        ++plan_count,  PyList_New(0),
                                        PyList_New(0), PyList_New(0),
                                        PyList_New(0)};
    if (!pipeline || PyErr_Occurred())
        PyErr_NoMemory();
    else if (check_status(self, fv_use_threads(self->context, thread->thread_count)) &&
             record_plan(self, thread, function, examples))
        return (PyObject *)self;
    Py_DECREF((PyObject *)self);
    return NULL;
}

/* Binds `array`, or a new array if that is None, and returns it. */
static PyObject *bind_view(plan *self, call_state *call, const binding *bound, PyObject *array,
                           bool is_output)
{
    fv_image image = bound->view->image;
    fv_tensor tensor = bound->view->tensor;
    bool is_image = bound->view->kind == RESULT_IMAGE;
    image.data = NULL;
    if (is_output && array == Py_None)
        array =
            retain_reference(call, is_image ? allocate_image(&image) : allocate_tensor(&tensor));
    else if (is_image)
        convert_image(call, is_output, array, &image, is_output || bound->view->is_written);
    else
        convert_tensor(call, is_output, array, &tensor, is_output);
    fv_pipeline *pipeline = self->recording.pipeline;
    if (!call->has_failed)
        call->has_failed =
            !check_status(self, is_image ? fv_pipeline_bind(pipeline, bound->slot, &image)
                                         : fv_pipeline_bind_tensor(pipeline, bound->slot, &tensor));
    return array;
}

static PyObject *copy_items(const placeholder *view)
{
    PyObject *copy = PyArray_NewCopy((PyArrayObject *)view->array, NPY_CORDER);
    PyObject *items =
        copy ? export_items(copy, view->kind == RESULT_LIST ? &view->list : NULL) : NULL;
    Py_XDECREF(copy);
    return items;
}

/* Takes a tuple with an array for each input, and then an array or None for each output. */
static PyObject *run_plan(PyObject *object, PyObject *arrays)
{
    plan *self = (plan *)object;
    if (PyTuple_Size(arrays) != self->binding_count)
        return PyErr_Format(PyExc_TypeError, "Pipeline: expected %d input and %d output arrays",
                            self->input_count, self->binding_count - self->input_count);
    call_state call;
    begin_call(&call, &run_signature, &arrays, 1, NULL);
    PyObject *views[MAX_BINDINGS] = {0};
    for (int i = 0; i < self->binding_count && !call.has_failed; i++) {
        PyObject *array = PyTuple_GetItem(arrays, i);
        if (!self->bindings[i].view->array)
            views[i] = bind_view(self, &call, &self->bindings[i], array, i >= self->input_count);
        else if (array != Py_None)
            fail_argument(&call, 1, PyExc_TypeError, "must be None for a list or a number");
    }
    restore_given_lists(&self->recording);
    call.runner = self->context;
    while (get_next_context(&call))
        call.status = fv_pipeline_run(self->recording.pipeline);
    PyObject *results = call.has_failed ? NULL : retain_reference(&call, PyList_New(0));
    for (int i = self->input_count; i < self->binding_count && !call.has_failed; i++) {
        PyObject *result = views[i] ? Py_NewRef(views[i]) : copy_items(self->bindings[i].view);
        call.has_failed = !result || PyList_Append(results, result) < 0;
        Py_XDECREF(result);
    }
    add_result(&call, RESULT_OBJECT, results, NULL);
    return finish_call(&call);
}

/* Takes a list of the Parameters whose values have changed. */
static PyObject *update_plan(PyObject *object, PyObject *parameters)
{
    const plan *self = (plan *)object;
    return check_status(self, update_blocks(&self->recording, parameters)) ? Py_NewRef(Py_None)
                                                                           : NULL;
}

static PyObject *move_crop(PyObject *object, PyObject *arguments)
{
    const plan *self = (plan *)object;
    int slot, x, y;
    return PyArg_ParseTuple(arguments, "iii", &slot, &x, &y) &&
                   check_status(self, fv_pipeline_move_crop(self->recording.pipeline, slot, x, y))
               ? Py_NewRef(Py_None)
               : NULL;
}

static PyObject *describe_plan(PyObject *object, PyObject *Py_UNUSED(arguments))
{
    const fv_pipeline *pipeline = ((plan *)object)->recording.pipeline;
    size_t capacity = fv_pipeline_describe(pipeline, NULL, 0) + 1;
    char *text = PyMem_Malloc(capacity);
    if (!text)
        return PyErr_NoMemory();
    fv_pipeline_describe(pipeline, text, capacity);
    PyObject *description = PyUnicode_FromString(text);
    PyMem_Free(text);
    return description;
}

int add_pipeline_classes(PyObject *module)
{
    static PyGetSetDef placeholder_properties[] = {{"shape", get_placeholder_shape}, {0}};
    static PyMethodDef placeholder_methods[] = {
        {"_declare_movable", declare_movable_crop, METH_NOARGS}, {0}};
    static PyType_Slot placeholder_slots[] = {
        {Py_tp_methods, placeholder_methods},
        {Py_tp_getset, placeholder_properties},
        {Py_mp_subscript, crop_placeholder},
        {Py_tp_dealloc, destroy_placeholder},
        {Py_tp_doc, "An input or a result of a pipeline that is being recorded."},
        {0}};
    static PyType_Spec placeholder_spec = {"fovea.Placeholder", sizeof(placeholder), 0,
                                           Py_TPFLAGS_DISALLOW_INSTANTIATION, placeholder_slots};
    static PyMethodDef plan_methods[] = {{"run", run_plan, METH_O},
                                         {"update", update_plan, METH_O},
                                         {"move_crop", move_crop, METH_VARARGS},
                                         {"describe", describe_plan, METH_NOARGS},
                                         {0}};
    static PyType_Slot plan_slots[] = {{Py_tp_new, create_plan},
                                       {Py_tp_dealloc, destroy_plan},
                                       {Py_tp_methods, plan_methods},
                                       {0}};
    static PyType_Spec plan_spec = {"fovea._Plan", sizeof(plan), 0, 0, plan_slots};
    if (!(placeholder_class = PyType_FromSpec(&placeholder_spec)))
        return -1;
    PyObject *plan_class = PyType_FromSpec(&plan_spec);
    int status = PyModule_AddObjectRef(module, "_Plan", plan_class);
    Py_XDECREF(plan_class);
    return status;
}
