/* The table of all commands. meson.build defines CLI_GROUPS from its list of files. */
#include "program.h"

#define GROUP(name) extern const cli_command cli_##name##_commands[];
CLI_GROUPS
#undef GROUP

#define GROUP(name) cli_##name##_commands,
const cli_command *const cli_groups[] = {CLI_GROUPS NULL};
