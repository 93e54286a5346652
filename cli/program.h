/* The parts of the program that commands do not use. On failure they call cli_fail(). */
#ifndef FOVEA_CLI_PROGRAM_H
#define FOVEA_CLI_PROGRAM_H

#include "command.h"

/* Each group's commands end with an entry that has no name, and the groups with null. */
extern const cli_command *const cli_groups[];

/* The options of every command, ending with one that has no name. */
extern const cli_option cli_common_options[];

int cli_count_inputs(const cli_command *command);
int cli_count_outputs(const cli_command *command);

/* Parses the arguments after the command's name into paths and settings. */
bool cli_parse_arguments(cli_call *call, char **arguments);

/* The setting of an option, or null if the command has none of that name. */
struct cli_setting *cli_find_setting(const cli_call *call, const char *name, size_t length);

bool cli_read_inputs(cli_call *call);
bool cli_allocate_outputs(cli_call *call);
bool cli_write_outputs(cli_call *call);

/* Transfers memory from malloc() to the call, which frees it in cli_release(). */
bool cli_register_allocation(cli_call *call, void *memory);
void cli_release(cli_call *call);

void cli_print_overview(void);
void cli_print_help(const cli_command *command);

#endif
