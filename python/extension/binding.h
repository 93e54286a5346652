/* What the generated wrappers call. A wrapper reads its arguments, declares its results, calls the
 * library once for each context from get_next_context(), and returns finish_call().
 *
 * The first error is kept in call_state::has_failed. Later readers then do nothing, and return
 * values that are safe to inspect, so wrappers have no error branches. */
#pragma once

#define PY_ARRAY_UNIQUE_SYMBOL fovea_numpy_api
#define NPY_NO_DEPRECATED_API NPY_1_7_API_VERSION
#define NPY_TARGET_VERSION NPY_1_24_API_VERSION
#ifndef DEFINES_NUMPY_API
#define NO_IMPORT_ARRAY
#endif
#include <Python.h>
#include <numpy/arrayobject.h>

#include <fovea/fovea.h>

#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_PARAMETERS = 24, MAX_RESULTS = 4, MAX_REFERENCES = 64 };

/* A table of these ends with a null name. */
typedef struct {
    const char *name;
    int value;
} enumerator;

/* How items are stored in an array: as rows of `column_count` numbers, as single numbers if that is
 * 0, or as records. */
typedef struct {
    size_t bytes;
    int numpy_type;
    int column_count;
    const char *fields; /* Of a record, as a Python literal; otherwise null. */
    PyArray_Descr *dtype;
    int64_t last_found_count; /* Of the latest growable list; it sets the next one's capacity. */
} item_type;

/* Has the layout of every list of the library. */
typedef struct {
    void *items;
    int capacity;
    int count;
    int64_t found;
} item_list;

typedef struct {
    const char *name;
    const char *const *parameters;
    int parameter_count;
    int positional_count;
    int required_count;
    bool is_recordable;
    PyObject *(*wrapper)(PyObject *module, PyObject *const *arguments, Py_ssize_t count,
                         PyObject *keywords);
} signature;

typedef enum {
    RESULT_OBJECT,
    RESULT_NUMBER,
    RESULT_VALUE,
    RESULT_LIST,
    RESULT_IMAGE,
    RESULT_IMAGES,
    RESULT_FRAME,
    RESULT_TENSOR
} result_kind;

typedef struct {
    result_kind kind;
    PyObject *object; /* Borrowed from the call; null until it is allocated. */
    void *view;
    int image_count;
    item_type *type;
    bool is_growable;
    union {
        int32_t s32;
        uint32_t u32;
        double f64;
    } number; /* Of RESULT_NUMBER, which needs no array. */
} call_result;

typedef struct call_block call_block;

typedef struct {
    fv_pipeline *pipeline;
    fv_context *context; /* The pipeline's recorder, or the context of a block's replay. */
    uint64_t id;
    /* Lists: what the pipeline points to, the blocks' capsules, and two kinds of placeholders. */
    PyObject *references, *blocks, *crops, *given_lists;
    call_block *block; /* Whose call is being made, or null. */
} recording_state;

typedef struct {
    fv_context *runner;
    fv_context *checker;
    int thread_count;
    recording_state *recording;
} thread_state;

/* What a recorded operation returns. */
typedef struct placeholder {
    PyObject base;
    result_kind kind;
    fv_image image;
    fv_tensor tensor;
    item_list list;
    item_type *type;
    PyObject *array;
    PyObject *initial_items; /* Of a list that an argument gave: what each run starts from. */
    uint64_t pipeline_id;
    struct placeholder *input; /* The pipeline input that this is, or is a crop of; or null. */
    int crop_depth;
    bool is_written, is_movable;
} placeholder;

typedef enum { PHASE_START, PHASE_CHECK, PHASE_RUN, PHASE_RECORD } phase_kind;

typedef struct {
    const signature *signature;
    PyObject *arguments[MAX_PARAMETERS]; /* Null where an argument is omitted or None. */
    PyObject *references[MAX_REFERENCES];
    PyArrayObject *writebacks[MAX_REFERENCES];
    call_result results[MAX_RESULTS];
    item_list lists[2 * MAX_RESULTS];
    int reference_count, writeback_count, result_count, list_count;
    thread_state *thread;
    recording_state *recording;
    fv_context *runner, *context;
    PyThreadState *saved_thread;
    phase_kind phase;
    fv_status status;
    bool needs_check, has_failed;
    PyObject *block_result; /* What the wrapper returns if begin_call() sets `has_failed`. */
} call_state;

extern PyMethodDef operation_methods[];
extern const enumerator fv_format_names[], fv_color_matrix_names[], fv_color_range_names[],
    fv_chroma_siting_names[], fv_border_mode_names[], fv_shape_kind_names[], fv_lens_names[];

/* module.c */
extern PyObject *structures_module, *frame_class, *parameter_class;
thread_state *get_thread_state(void);
void raise_status(fv_status status, const char *message);

/* call.c */
void begin_call(call_state *call, const signature *function, PyObject *const *arguments,
                Py_ssize_t count, PyObject *keywords);
void fail_argument(call_state *call, int index, PyObject *exception, const char *format, ...);
PyObject *retain_reference(call_state *call, PyObject *object);
fv_context *get_next_context(call_state *call);
PyObject *finish_call(call_state *call);

/* parameters.c */
int read_int(call_state *call, int index, int default_value);
double read_double(call_state *call, int index, double default_value);
bool read_bool(call_state *call, int index, bool default_value);
int convert_enum(call_state *call, int index, PyObject *object, const enumerator *names);
int read_enum(call_state *call, int index, const enumerator *names, int default_value);
fv_type read_dtype(call_state *call, int index);
int convert_numbers(call_state *call, int index, PyObject *object, double *values, int min_count,
                    int max_count);
void read_channels(call_state *call, int index, double *values, int capacity, int channel_count);
int convert_to_int(call_state *call, int index, double value);
void read_size(call_state *call, int index, int *width, int *height);
void read_tensor_shape(call_state *call, int index, fv_tensor *tensor);
fv_shape read_kernel(call_state *call, int index, fv_shape_kind kind);
void convert_calibration(call_state *call, int index, PyObject *object, fv_calibration *result);
const char *convert_text(call_state *call, int index, PyObject *object);
const char *const *read_names(call_state *call, int index, int *count);
void *read_capsule(call_state *call, int index, const char *name);

/* items.c */
PyObject *allocate_items(item_type *type, int rank, const npy_intp *shape);
void *read_array(call_state *call, int index, item_type *type, int rank, int *shape);
void *read_list(call_state *call, int index, item_type *type, bool is_updated);
fv_polygon read_polygon(call_state *call, int index);
void restore_given_lists(const recording_state *recording);
PyObject *export_number(const call_result *result);
void *add_value_result(call_state *call, item_type *type, int rank, const npy_intp *shape);
void *add_list_result(call_state *call, item_type *type, int capacity);
bool grow_list(call_state *call, call_result *result);
PyObject *export_items(PyObject *array, const item_list *list);

/* views.c */
fv_type get_fovea_type(const PyArray_Descr *dtype);
int get_numpy_type(fv_type type);
void convert_image(call_state *call, int index, PyObject *object, fv_image *image, bool is_output);
void convert_tensor(call_state *call, int index, PyObject *object, fv_tensor *tensor,
                    bool is_output);
void convert_frame(call_state *call, int index, PyObject *object, fv_frame *frame, bool is_output);
int convert_images(call_state *call, int index, PyObject *object, fv_image *images, int capacity,
                   bool is_output);
fv_canvas read_canvas(call_state *call, int index, fv_frame *frame);
fv_operand read_operand(call_state *call, int index, fv_image *image, int channel_count);

/* results.c */
call_result *add_result(call_state *call, result_kind kind, PyObject *object, void *view);
PyObject *get_output(call_state *call, int index, int position, int count);
void add_view_result(call_state *call, int index, PyObject *output, result_kind kind, void *view,
                     int image_count);
PyObject *allocate_image(fv_image *image);
PyObject *allocate_tensor(fv_tensor *tensor);
PyObject *export_frame(const fv_frame *frame, PyObject *buffer);
PyObject *create_view_result(call_state *call, call_result *result);
fv_map_source *add_map_source_result(call_state *call);
fv_map **add_map_result(call_state *call);
const fv_map *read_map(call_state *call, int index);

/* pipeline.c */
extern PyObject *placeholder_class;
int add_pipeline_classes(PyObject *module);
placeholder *create_placeholder(const recording_state *recording, result_kind kind);
placeholder *get_placeholder(call_state *call, int index, PyObject *object, result_kind kind);

/* blocks.c */
void record_block(call_state *call, PyObject *const *arguments, Py_ssize_t positional_count,
                  PyObject *keywords);
placeholder *retain_items(call_state *call, result_kind kind, item_type *type, PyObject *array);
fv_status update_blocks(const recording_state *recording, PyObject *parameters);

/* crops.c */
PyObject *crop_placeholder(PyObject *object, PyObject *key);
PyObject *declare_movable_crop(PyObject *object, PyObject *arguments);
bool check_movable_crops(const recording_state *recording);

/* features.c */
PyObject *split_contours(PyObject *module, PyObject *arguments);
const fv_orb_pattern *read_orb_pattern(call_state *call, int index);
int get_match_capacity(int query_count, int neighbor_count);
void read_guesses(call_state *call, int index, fv_tracks *tracks);
