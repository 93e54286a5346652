/* Reads the values of options, strictly. */
#include "program.h"

#include <errno.h>
#include <limits.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

bool cli_is_given(const cli_call *call, const char *name)
{
    const struct cli_setting *setting = cli_find_setting(call, name, strlen(name));
    return setting && setting->given_text;
}

static const char *get_option_text(cli_call *call, const char *name)
{
    struct cli_setting *setting = cli_find_setting(call, name, strlen(name));
    const char *text = NULL;
    if (setting) {
        setting->was_read = true;
        text = setting->given_text ? setting->given_text : setting->option->default_value;
    }
    if (!text)
        cli_fail(call, "%s needs --%s %s", call->command->name, name,
                 setting ? setting->option->value : "in its table of options");
    return text ? text : "";
}

bool cli_get_flag(cli_call *call, const char *name)
{
    return cli_is_given(call, name) && get_option_text(call, name);
}

static int report_value_error(cli_call *call, const char *name, const char *expected)
{
    cli_fail(call, "--%s must be %s, not '%s'", name, expected, get_option_text(call, name));
    return 0;
}

/* The scanners advance `text` past the characters that they consume. */
static bool scan_character(const char **text, char expected)
{
    *text += strspn(*text, " ");
    if (**text != expected)
        return false;
    ++*text;
    return true;
}

static bool scan_integer(const char **text, int min, int max, int *value)
{
    char *end;
    errno = 0;
    long number = strtol(*text, &end, 10);
    if (end == *text || errno || number < min || number > max)
        return false;
    *value = (int)number;
    *text = end;
    return true;
}

static bool scan_real(const char **text, double *value)
{
    char *end;
    *value = strtod(*text, &end);
    bool has_number = end != *text;
    *text = end;
    return has_number;
}

int cli_get_integer(cli_call *call, const char *name)
{
    const char *text = get_option_text(call, name);
    int value;
    if (scan_integer(&text, INT_MIN, INT_MAX, &value) && !*text)
        return value;
    return report_value_error(call, name, "an integer of at most 32 bits");
}

double cli_get_real(cli_call *call, const char *name)
{
    const char *text = get_option_text(call, name);
    double value;
    if (scan_real(&text, &value) && !*text && isfinite(value))
        return value;
    return report_value_error(call, name, "a finite number, such as 0.5");
}

int cli_get_choice(cli_call *call, const char *name)
{
    const char *text = get_option_text(call, name);
    const struct cli_setting *setting = cli_find_setting(call, name, strlen(name));
    const char *choices = setting ? setting->option->value : "", *choice = choices;
    for (int index = 0; *choice; index++) {
        size_t length = strcspn(choice, "|");
        if (strlen(text) == length && strncasecmp(text, choice, length) == 0)
            return index;
        choice += length + (choice[length] == '|');
    }
    return report_value_error(call, name, choices);
}

bool cli_has_any_character(cli_call *call, const char *name, const char *characters)
{
    return strpbrk(get_option_text(call, name), characters) != NULL;
}

cli_dimensions cli_get_size(cli_call *call, const char *name)
{
    const char *text = get_option_text(call, name);
    cli_dimensions size;
    if (scan_integer(&text, 1, FV_MAX_SIDE, &size.width) &&
        (scan_character(&text, 'x') || scan_character(&text, 'X')) &&
        scan_integer(&text, 1, FV_MAX_SIDE, &size.height) && !*text)
        return size;
    report_value_error(call, name, "WxH, with sides from 1 to 65535");
    return (cli_dimensions){0, 0};
}

static int report_length_error(cli_call *call, const char *name, int capacity)
{
    cli_fail(call, "--%s takes at most %d values", name, capacity);
    return 0;
}

int cli_get_numbers(cli_call *call, const char *name, double *numbers, int capacity)
{
    const char *text = get_option_text(call, name);
    memset(numbers, 0, (size_t)capacity * sizeof *numbers);
    for (int count = 0; count < capacity; count++) {
        if (!scan_real(&text, &numbers[count]) || (!scan_character(&text, ',') && *text))
            return report_value_error(call, name, "comma-separated numbers");
        if (!*text && text[-1] != ',')
            return count + 1;
    }
    return report_length_error(call, name, capacity);
}

int cli_get_pairs(cli_call *call, const char *name, int *firsts, int *seconds, int capacity)
{
    const char *text = get_option_text(call, name);
    for (int count = 0; count < capacity; count++) {
        bool is_pair = scan_integer(&text, 0, INT_MAX, &firsts[count]) &&
                       scan_character(&text, ':') &&
                       scan_integer(&text, 0, INT_MAX, &seconds[count]);
        if (is_pair && !*text)
            return count + 1;
        if (!is_pair || !scan_character(&text, ','))
            return report_value_error(call, name, "pairs of counts, such as 1:2,3:4");
    }
    return report_length_error(call, name, capacity);
}

fv_border cli_get_border(cli_call *call)
{
    fv_border border = fv_border_of(FV_BORDER_CONSTANT);
    if (cli_is_given(call, "border") || !cli_is_given(call, "value"))
        border.mode = (fv_border_mode)cli_get_choice(call, "border");
    int count = cli_get_numbers(call, "value", border.value, FV_MAX_CHANNELS);
    if (count != 1 && count != call->in[0].image.channels)
        report_value_error(call, "value", "one number, or one for each channel of an image");
    for (int channel = 1; count == 1 && channel < FV_MAX_CHANNELS; channel++)
        border.value[channel] = border.value[0];
    return border;
}

fv_norm cli_get_norm(cli_call *call)
{
    return cli_get_choice(call, "norm") == 0 ? FV_L1 : FV_L2;
}
