/* Crops of placeholders, which may move between runs. */
#include "binding.h"

static recording_state *get_recording(const placeholder *view)
{
    const thread_state *thread = get_thread_state();
    if (thread && thread->recording && thread->recording->id == view->pipeline_id)
        return thread->recording;
    if (thread)
        PyErr_SetString(PyExc_ValueError,
                        "a placeholder can be cropped only while its pipeline is recorded");
    return NULL;
}

/* placeholder[top:bottom, left:right] */
PyObject *crop_placeholder(PyObject *object, PyObject *key)
{
    const placeholder *self = (placeholder *)object;
    Py_ssize_t starts[2] = {0, 0}, sides[2] = {self->image.height, self->image.width};
    Py_ssize_t slice_count = PyTuple_Check(key) ? PyTuple_Size(key) : 1;
    for (Py_ssize_t i = 0; i < slice_count; i++) {
        PyObject *slice = PyTuple_Check(key) ? PyTuple_GetItem(key, i) : key;
        Py_ssize_t stop, step;
        if (self->kind != RESULT_IMAGE || i > 1 || !PySlice_Check(slice) ||
            PySlice_Unpack(slice, &starts[i], &stop, &step) < 0 || step != 1)
            return PyErr_Format(PyExc_TypeError, "the index of a placeholder must be slices of an "
                                                 "image's rows and columns, without a step");
        sides[i] = PySlice_AdjustIndices(sides[i], &starts[i], &stop, step);
    }
    if (self->is_movable)
        return PyErr_Format(PyExc_ValueError, "a crop that moves cannot be cropped");
    const recording_state *recording = get_recording(self);
    placeholder *crop = recording ? create_placeholder(recording, RESULT_IMAGE) : NULL;
    if (!crop)
        return NULL;
    crop->input = self->input;
    crop->crop_depth = self->crop_depth + 1;
    crop->image =
        fv_crop(&self->image, (int)starts[1], (int)starts[0], (int)sides[1], (int)sides[0]);
    if (PyList_Append(recording->crops, (PyObject *)crop) < 0)
        Py_CLEAR(crop);
    return (PyObject *)crop;
}

/* Returns the slot by which a new crop moves. Its position is in the uncropped image. */
PyObject *declare_movable_crop(PyObject *object, PyObject *Py_UNUSED(arguments))
{
    placeholder *self = (placeholder *)object;
    const recording_state *recording = get_recording(self);
    if (!recording)
        return NULL;
    if (self->crop_depth != 1)
        return PyErr_Format(PyExc_ValueError, "a crop that moves must be of an uncropped image");
    fv_slot slot = fv_pipeline_crop(recording->pipeline, &self->image);
    self->is_movable = slot >= 0;
    if (slot < 0)
        raise_status(FV_ERROR_PIPELINE, fv_error(recording->context));
    return slot < 0 ? NULL : PyLong_FromLong(slot);
}

/* To the library equal crops are one crop, so one that moves would take the others with it. */
bool check_movable_crops(const recording_state *recording)
{
    Py_ssize_t count = PyList_Size(recording->crops);
    for (Py_ssize_t i = 0; i < count; i++) {
        const placeholder *crop = (placeholder *)PyList_GetItem(recording->crops, i);
        for (Py_ssize_t k = 0; crop->is_movable && k < count; k++) {
            const fv_image *other = &((placeholder *)PyList_GetItem(recording->crops, k))->image;
            if (k != i && other->data == crop->image.data && other->id == crop->image.id &&
                other->width == crop->image.width && other->height == crop->image.height) {
                PyErr_SetString(PyExc_ValueError,
                                "Pipeline: a crop that moves equals another crop; "
                                "give its parameters other examples");
                return false;
            }
        }
    }
    return true;
}
