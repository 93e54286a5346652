/* Matches a command line against a command's description. */
#include "program.h"

#include <string.h>

const cli_option cli_common_options[] = {
    {"cpu", "scalar|neon|best", "best", "the highest instruction set to use"},
    {"threads", "N", "1", "the thread count"},
    {"verbose", NULL, NULL, "print the CPU path that ran to standard error"},
    {0},
};

int cli_count_inputs(const cli_command *command)
{
    int count = 0;
    while (count < CLI_MAX_INPUTS && command->inputs[count].name)
        count++;
    return count;
}

int cli_count_outputs(const cli_command *command)
{
    int count = 0;
    while (count < CLI_MAX_OUTPUTS && command->outputs[count])
        count++;
    return count;
}

struct cli_setting *cli_find_setting(const cli_call *call, const char *name, size_t length)
{
    for (const struct cli_setting *setting = call->settings; setting->option; setting++)
        if (strncmp(setting->option->name, name, length) == 0 && !setting->option->name[length])
            return (struct cli_setting *)setting;
    return NULL;
}

/* Parses "--name", "--name=value" or "--name value". Returns the count of arguments consumed. */
static int parse_option(cli_call *call, char **arguments)
{
    const char *argument = arguments[0], *command = call->command->name;
    size_t length = strcspn(argument, "=");
    struct cli_setting *setting =
        argument[1] == '-' ? cli_find_setting(call, argument + 2, length - 2) : NULL;
    if (!setting) {
        cli_fail(call, "%s has no option %.*s; see 'fovea %s --help'", command, (int)length,
                 argument, command);
        return 1;
    }
    const cli_option *option = setting->option;
    if (setting->given_text)
        cli_fail(call, "--%s is given twice", option->name);
    if (!option->value) {
        if (argument[length])
            cli_fail(call, "--%s takes no value", option->name);
        setting->given_text = "";
        return 1;
    }
    setting->given_text = argument[length] ? argument + length + 1 : arguments[1];
    if (!setting->given_text)
        cli_fail(call, "--%s needs a value: %s", option->name, option->value);
    return argument[length] || !arguments[1] ? 1 : 2;
}

static void append_path(const char **paths, int capacity, int *count, const char *path)
{
    if (*count < capacity)
        paths[*count] = path;
    ++*count;
}

static void check_count(cli_call *call, const char *noun, int expected, int actual)
{
    const char *command = call->command->name;
    if (actual != expected)
        cli_fail(call, "%s takes %d %s%s, not %d; see 'fovea %s --help'", command, expected, noun,
                 expected == 1 ? "" : "s", actual, command);
}

bool cli_parse_arguments(cli_call *call, char **arguments)
{
    const cli_command *command = call->command;
    struct cli_setting *setting = call->settings;
    for (int i = 0; i < CLI_MAX_OPTIONS && command->options[i].name; i++)
        setting++->option = &command->options[i];
    for (const cli_option *option = cli_common_options; option->name; option++)
        setting++->option = option;

    int input_count = 0, output_count = 0;
    bool options_ended = false;
    while (*arguments && !call->has_failed) {
        if (options_ended || arguments[0][0] != '-') {
            append_path(call->input_paths, CLI_MAX_INPUTS, &input_count, *arguments++);
        } else if (strcmp(*arguments, "--") == 0) {
            options_ended = true;
            arguments++;
        } else if (strcmp(*arguments, "-o") != 0) {
            arguments += parse_option(call, arguments);
        } else if (arguments[1]) {
            append_path(call->output_paths, CLI_MAX_OUTPUTS, &output_count, arguments[1]);
            arguments += 2;
        } else {
            cli_fail(call, "-o needs a file name");
        }
    }
    check_count(call, "input", cli_count_inputs(command), input_count);
    check_count(call, "-o output", cli_count_outputs(command), output_count);
    return !call->has_failed;
}
