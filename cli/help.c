/* Prints help from the commands' descriptions. */
#include "program.h"

#include <stdio.h>

enum { HELP_COLUMN = 26 };

static void print_options(const cli_option *options)
{
    for (int i = 0; i < CLI_MAX_OPTIONS && options[i].name; i++) {
        const cli_option *option = &options[i];
        int width = printf("  --%s %s", option->name, option->value ? option->value : "");
        if (width >= HELP_COLUMN) {
            putchar('\n');
            width = 0;
        }
        printf("%*s%s", HELP_COLUMN - width, "", option->help);
        if (option->default_value)
            printf(" (default: %s)", option->default_value);
        putchar('\n');
    }
}

void cli_print_overview(void)
{
    puts("usage: fovea OPERATION INPUT... [--option VALUE]... -o OUTPUT [-o OUTPUT]\n"
         "       fovea OPERATION --help | info | --version\n\n"
         "Files are PNG, JPEG, PGM/PPM or NumPy's .npy.\n\nOperations:");
    for (const cli_command *const *group = cli_groups; *group; group++)
        for (const cli_command *command = *group; command->name; command++)
            printf("  %-*s%s\n", HELP_COLUMN - 2, command->name, command->summary);
    puts("\nOptions of every operation:");
    print_options(cli_common_options);
}

void cli_print_help(const cli_command *command)
{
    printf("usage: fovea %s", command->name);
    for (int i = 0; i < cli_count_inputs(command); i++)
        printf(" %s", command->inputs[i].name);
    printf(" [OPTION]...");
    for (int i = 0; i < cli_count_outputs(command); i++)
        printf(" -o %s", command->outputs[i]);
    printf("\n\n%s.\n", command->summary);
    for (int i = 0; i < cli_count_inputs(command); i++)
        if (command->inputs[i].kind == CLI_GRAY)
            printf("A colour %s is converted to grey first.\n", command->inputs[i].name);
    puts("\nOptions:");
    print_options(command->options);
    print_options(cli_common_options);
}
