/* A command's descriptor, and the helpers for its `run` function.
 *
 * To add a command, write a `run` function and a table entry in commands/GROUP.c. `run` is called
 * twice: on a checking context, which shapes the empty outputs so that they can be allocated, and
 * then on a running context.
 *
 * The helpers need no error handling. The first failure is kept and reported after the check, and
 * meanwhile they return zeros. An option that was given but that `run` did not read is rejected as
 * inapplicable. */
#ifndef FOVEA_CLI_COMMAND_H
#define FOVEA_CLI_COMMAND_H

#include "io/io.h"

#include <fovea/fovea.h>

enum { CLI_MAX_INPUTS = 4, CLI_MAX_OUTPUTS = 3, CLI_MAX_OPTIONS = 24 };

typedef enum cli_input_kind {
    CLI_IMAGE,    /* `image`, with the channels that the file has. */
    CLI_GRAY,     /* `image`, with colour converted to luma and alpha dropped. */
    CLI_GRADIENT, /* `image`, whose int64 stays S32 even if no value is negative. */
    CLI_TENSOR,   /* `tensor`, of any rank; also `image` if the file is an image. */
    CLI_FRAME,    /* `bytes` if --format is given; otherwise `image`. */
    CLI_POINTS    /* `tensor`: packed F32 rows of x and y, perhaps none. */
} cli_input_kind;

typedef struct cli_input {
    const char *name;
    cli_input_kind kind;
    /* The type that NumPy's int64 and float64 become if every value fits. Otherwise float64 is F32,
     * and int64 is S32, or for an image the first of U8, U16 and S32 that holds it. */
    fv_type type;
} cli_input;

typedef struct cli_option {
    const char *name;  /* Without the dashes. */
    const char *value; /* Its form, such as "N", "WxH" or "l1|l2"; null for a flag. */
    /* As text. If it is null, the option is required whenever it is read. */
    const char *default_value;
    const char *help;
} cli_option;

/* An input or an output. The members that do not hold it are empty. */
typedef struct cli_data {
    fv_image image;
    fv_tensor tensor;
    io_bytes bytes;
} cli_data;

typedef struct cli_call cli_call;

typedef struct cli_command {
    const char *name;
    const char *summary;
    fv_status (*run)(fv_context *fv, cli_call *call);
    cli_input inputs[CLI_MAX_INPUTS];
    const char *outputs[CLI_MAX_OUTPUTS];
    cli_option options[CLI_MAX_OPTIONS];
} cli_command;

struct cli_call {
    cli_data in[CLI_MAX_INPUTS];
    /* An output without memory after the check is allocated. To work in place, assign an input
     * to it. To shorten a list, lower its `tensor.shape[0]`. */
    cli_data out[CLI_MAX_OUTPUTS];
    bool is_checking; /* True in the first call, when operations compute nothing. */

    /* Commands do not write the members below. */
    const cli_command *command;
    io_error conversions; /* Which inputs changed type, to explain an error about types. */
    const char *input_paths[CLI_MAX_INPUTS], *output_paths[CLI_MAX_OUTPUTS];
    struct cli_setting {
        const cli_option *option;
        const char *given_text;
        bool was_read;
    } settings[2 * CLI_MAX_OPTIONS];
    struct cli_allocation *allocations;
    bool has_failed;
    io_error error;
};

/* Options, by name. */
bool cli_is_given(const cli_call *call, const char *name);
/* Whether the value has one of `characters`, for an option with two forms. */
bool cli_has_any_character(cli_call *call, const char *name, const char *characters);
bool cli_get_flag(cli_call *call, const char *name);
int cli_get_integer(cli_call *call, const char *name);
double cli_get_real(cli_call *call, const char *name);

/* The index of the value among the "a|b|c" of the option's form. */
int cli_get_choice(cli_call *call, const char *name);

typedef struct cli_dimensions {
    int width, height;
} cli_dimensions;

/* WxH, each from 1 to FV_MAX_SIDE. */
cli_dimensions cli_get_size(cli_call *call, const char *name);

/* Up to `capacity` comma-separated numbers. Returns their count. */
int cli_get_numbers(cli_call *call, const char *name, double *numbers, int capacity);

/* Up to `capacity` pairs of counts, as in "1:2,3:4". Returns the number of pairs. */
int cli_get_pairs(cli_call *call, const char *name, int *firsts, int *seconds, int capacity);

/* --border and --value: one number for all channels, or one for each of the first input's.
 * --value alone means a constant border. */
fv_border cli_get_border(cli_call *call);
fv_norm cli_get_norm(cli_call *call);

// clang-format off
#define CLI_BORDER_OPTIONS(default_value) CLI_BORDERS("constant|replicate|reflect|symmetric|wrap", default_value)
#define CLI_FILTER_BORDER_OPTIONS CLI_BORDERS("constant|replicate|reflect|symmetric", "reflect")
#define CLI_BORDERS(modes, default_value) \
    {"border", modes, default_value, "the border mode"}, \
    {"value", "V[,V...]", "0", "a constant border's value, for all channels or for each"}
#define CLI_NORM_OPTION(default_value) {"norm", "l1|l2", default_value, "the norm of the gradient"}
// clang-format on

/* Makes output `index` a list. Both calls get the same zeroed memory. With 0 columns it has one
 * dimension. */
void *cli_create_output_list(cli_call *call, int index, fv_type type, int rows, int columns);

/* Zeroed memory that lasts until the program ends, or null. */
void *cli_allocate(cli_call *call, size_t count, size_t element_bytes);

/* Fails the command with a message of its own. Returns an error status, for `run` to return. */
__attribute__((format(printf, 2, 3))) fv_status cli_fail(cli_call *call, const char *format, ...);

#endif
