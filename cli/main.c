/* The fovea command: finds the operation, checks it, runs it, and reports the first error. */
#include "program.h"

#include <ctype.h>
#include <errno.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static bool check_status(cli_call *call, const fv_context *fv, fv_status status)
{
    if (status != FV_OK)
        cli_fail(call, "%s%s", fv_error(fv),
                 status == FV_ERROR_TYPE ? call->conversions.message : "");
    return !call->has_failed;
}

static bool apply_common_options(fv_context *fv, cli_call *call)
{
    static const unsigned allowed[] = {0, FV_CPU_NEON, ~0u};
    unsigned features = allowed[cli_get_choice(call, "cpu")];
    if (fv_restrict_features(fv, features) == 0 && features == FV_CPU_NEON)
        cli_fail(call, "--cpu neon: this CPU has no NEON");
    int threads = cli_get_integer(call, "threads");
    return check_status(call, fv, threads == 1 ? FV_OK : fv_use_threads(fv, threads));
}

static bool check_options_applied(cli_call *call)
{
    for (const struct cli_setting *setting = call->settings; setting->option; setting++)
        if (setting->given_text && !setting->was_read)
            cli_fail(call, "--%s does not apply with these inputs and options",
                     setting->option->name);
    return !call->has_failed;
}

static bool run_pass(fv_context *fv, cli_call *call, bool is_checking)
{
    call->is_checking = is_checking;
    return check_status(call, fv, call->command->run(fv, call));
}

static void run_command(cli_call *call)
{
    fv_context *fv = fv_create(NULL), *checker = fv_create_checker(NULL);
    bool verbose = cli_get_flag(call, "verbose");
    if (!fv || !checker)
        cli_fail(call, "not enough memory");
    else if (apply_common_options(fv, call) && cli_read_inputs(call) &&
             run_pass(checker, call, true) && check_options_applied(call) &&
             cli_allocate_outputs(call) && run_pass(fv, call, false) && verbose)
        fprintf(stderr, "%s ran on the %s path\n", call->command->name, fv_last_variant(fv));
    /* The pool's threads end here, so that none receives a signal while files are written. */
    fv_destroy(checker);
    fv_destroy(fv);
    if (!call->has_failed)
        cli_write_outputs(call);
}

static const cli_command *find_command(const char *name)
{
    for (const cli_command *const *group = cli_groups; *group; group++)
        for (const cli_command *command = *group; command->name; command++)
            if (strcmp(command->name, name) == 0)
                return command;
    return NULL;
}

static bool has_help_option(char **arguments)
{
    for (; *arguments && strcmp(*arguments, "--") != 0; arguments++)
        if (strcmp(*arguments, "--help") == 0 || strcmp(*arguments, "-h") == 0)
            return true;
    return false;
}

static void print_info(cli_call *call, char **arguments)
{
    static const cli_command info = {.name = "info"};
    call->command = &info;
    fv_context *fv = fv_create(NULL);
    if (!fv) {
        cli_fail(call, "not enough memory");
    } else if (cli_parse_arguments(call, arguments) && apply_common_options(fv, call)) {
        unsigned features = fv_cpu_features();
        printf("fovea %s\nfeatures:%s%s%s\n", CLI_VERSION, features ? "" : " none",
               features & FV_CPU_NEON ? " neon" : "", features & FV_CPU_DOTPROD ? " dotprod" : "");
    }
    fv_destroy(fv);
}

static void dispatch_command(cli_call *call, char **arguments)
{
    call->command = find_command(arguments[0]);
    if (call->command && has_help_option(arguments))
        cli_print_help(call->command);
    else if (has_help_option(arguments) || strcmp(arguments[0], "help") == 0)
        cli_print_overview();
    else if (strcmp(arguments[0], "--version") == 0)
        puts("fovea " CLI_VERSION);
    else if (strcmp(arguments[0], "info") == 0)
        print_info(call, arguments + 1);
    else if (!call->command)
        cli_fail(call, "'%s' is not an operation; see 'fovea --help'", arguments[0]);
    else if (cli_parse_arguments(call, arguments + 1))
        run_command(call);
}

int main(int argc, char **argv)
{
    /* A file size limit then gives an error, and no half-written temporary file stays. */
    signal(SIGXFSZ, SIG_IGN);

    cli_call call = {0};
    if (argc < 2)
        cli_fail(&call, "name an operation; see 'fovea --help'");
    else
        dispatch_command(&call, argv + 1);
    cli_release(&call);
    if (fflush(stdout) != 0)
        cli_fail(&call, "standard output: %s", strerror(errno));
    if (!call.has_failed)
        return EXIT_SUCCESS;

    /* A file name may contain control characters, and the error must be one line. */
    for (char *character = call.error.message; *character; character++)
        if (iscntrl((unsigned char)*character))
            *character = '?';
    fprintf(stderr, "fovea: %s\n", call.error.message);
    return EXIT_FAILURE;
}
