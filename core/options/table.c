#include "options/table.h"

#include "base/text.h"
#include "judge/catalog.h"
#include "net/http.h"
#include "options/gate.h"
#include "report/json.h"

enum {
    BOTH = HVP_ON_LINUX | HVP_ON_EFI,
    LINUX = HVP_ON_LINUX,
    EFI = HVP_ON_EFI,
    HIGHEST_THRESHOLD = 1000000,
    LONGEST_WAIT = 86400,
};

#define WORDS(function, ...)                                                                       \
    static const char *function(size_t index)                                                      \
    {                                                                                              \
        static const char *const words[] = {__VA_ARGS__};                                          \
        return index < HVP_COUNT(words) ? words[index] : NULL;                                     \
    }

/* In the order of their enumerations, which start with a member for "not given". */
WORDS(then_words, "return", "next", "menu", "shutdown", "reboot")
WORDS(storage_words, "volatile", "persistent")
WORDS(list_words, "techniques", "brands", "clouds")

size_t hvp_require_word(hvp_parser *parser, const char *what, hvp_vocabulary *vocabulary,
                        hvp_bytes word)
{
    size_t index = hvp_find_word(vocabulary, word);
    if (index == HVP_NOT_A_WORD)
        hvp_reject(parser, "\"%.*s\" is not valid for --%s; did you mean \"%s\"?",
                   HVP_SPAN(hvp_head(word, 64)), what, hvp_nearest_word(vocabulary, word));
    return index;
}

static void *field_of(hvp_parser *parser, const hvp_option *option)
{
    return (char *)&parser->options + option->field;
}

static void set_flag(hvp_parser *parser, const hvp_option *option, const char *value)
{
    (void)value;
    *(bool *)field_of(parser, option) = true;
}

static void set_text(hvp_parser *parser, const hvp_option *option, const char *value)
{
    *(const char **)field_of(parser, option) = value;
}

static void set_choice(hvp_parser *parser, const hvp_option *option, const char *value)
{
    size_t index = 0;
    if (value)
        index = hvp_require_word(parser, option->name, option->vocabulary, hvp_text(value));
    if (index != HVP_NOT_A_WORD)
        *(int *)field_of(parser, option) = (int)index + 1;
}

static void set_json(hvp_parser *parser, const hvp_option *option, const char *value)
{
    set_flag(parser, option, value);
    parser->options.print = NULL;
}

static void set_print(hvp_parser *parser, const hvp_option *option, const char *value)
{
    hvp_require_word(parser, option->name, hvp_json_key, hvp_text(value));
    set_text(parser, option, value);
}

static void set_check(hvp_parser *parser, const hvp_option *option, const char *value)
{
    const char *earlier = parser->options.check;
    if (hvp_is_id(hvp_text(value), "multiple"))
        hvp_reject(parser, "\"%s\" is a setting, not a technique; use --multiple", value);
    if (earlier && !hvp_is_id(hvp_text(value), earlier))
        hvp_reject(parser, "--check runs one technique, but got \"%s\" and \"%s\"", earlier, value);
    hvp_require_word(parser, option->name, hvp_technique_words, hvp_text(value));
    set_text(parser, option, value);
}

static void add_expectation(hvp_parser *parser, const hvp_option *option, const char *value)
{
    (void)option;
    hvp_add_expectation(parser, value);
}

static void disable(hvp_parser *parser, const hvp_option *option, const char *value)
{
    for (hvp_bytes rest = hvp_text(value); rest.size;) {
        hvp_bytes id = hvp_trim(hvp_cut(&rest, ','));
        if (!hvp_disable_id(&parser->options.settings, id))
            hvp_require_word(parser, option->name, hvp_technique_or_source_words, id);
    }
}

static bool read_number(hvp_parser *parser, const hvp_option *option, const char *value,
                        uint32_t least, uint32_t most, uint32_t *number)
{
    if (hvp_parse_decimal(hvp_text(value), number) && *number >= least && *number <= most)
        return true;
    hvp_reject(parser, "--%s needs a whole number from %u to %u, not \"%s\"", option->name, least,
               most, value);
    return false;
}

static void set_threshold(hvp_parser *parser, const hvp_option *option, const char *value)
{
    uint32_t number;
    if (read_number(parser, option, value, 1, HIGHEST_THRESHOLD, &number))
        parser->options.settings.threshold = number;
}

static void set_seconds(hvp_parser *parser, const hvp_option *option, const char *value)
{
    hvp_number *field = field_of(parser, option);
    uint32_t number, least = field == &parser->options.pause ? 0 : 1;
    if (read_number(parser, option, value, least, LONGEST_WAIT, &number))
        *field = (hvp_number){true, number};
}

static void set_hostname(hvp_parser *parser, const hvp_option *option, const char *value)
{
    if (value[0] && !hvp_is_hostname(hvp_text(value)))
        hvp_reject(parser, "--%s takes up to 253 letters, digits, '-' and '.', not \"%s\"",
                   option->name, value);
    set_text(parser, option, value);
}

static void set_url(hvp_parser *parser, const hvp_option *option, const char *value)
{
    hvp_url url;
    const char *fault = hvp_parse_url(hvp_text(value), &url);
    if (fault)
        hvp_reject(parser, "--%s: %s: \"%s\"", option->name, fault, value);
    set_text(parser, option, value);
}

static void add_folder(hvp_parser *parser, const hvp_option *option, const char *value)
{
    if (parser->options.folder_count < parser->folder_capacity)
        parser->folders[parser->options.folder_count++] = value;
    else
        hvp_reject(parser, "--%s has too many folders", option->name);
}

#define AT(name)   offsetof(hvp_options, name)
#define FLAG(name) TAKES_NOTHING, AT(name), set_flag, NULL
#define TEXT(name) TAKES_VALUE, AT(name), set_text, NULL

_Static_assert(sizeof(hvp_then) == sizeof(int), "set_choice stores an int");

// clang-format off
const hvp_option hvp_option_table[] = {
    {"all", NULL, "list every technique", BOTH, FLAG(all)},
    {"json", NULL, "print the report as one line of JSON", BOTH, TAKES_NOTHING, AT(json), set_json, NULL},
    {"print", "KEY", "print one value of the JSON report, such as brand", BOTH, TAKES_VALUE, AT(print), set_print, NULL},
    {"quiet", NULL, "print no report", BOTH, FLAG(quiet)},
    {"check", "ID", "run one technique; status 1 unless it is detected", BOTH, TAKES_VALUE, AT(check), set_check, NULL},
    {"expect", "[KEY=]ID[,ID]", "status 1 unless the verdict, or the brand, hypervisor, cloud or confidential KEY, is one of the IDs", BOTH, TAKES_VALUE, 0, add_expectation, NULL},
    {"disable", "ID[,ID]", "leave out techniques or whole sources", BOTH, TAKES_VALUE, 0, disable, NULL},
    {"threshold", "N", "the score from which a machine is virtual (100)", BOTH, TAKES_VALUE, 0, set_threshold, NULL},
    {"multiple", NULL, "name all tied brands in brand_name", BOTH, FLAG(settings.multiple)},
    {"hostname", "NAME", "judge with this hostname", BOTH, TAKES_VALUE, AT(settings.hostname), set_hostname, NULL},
    {"no-color", NULL, "never use colour", BOTH, FLAG(no_color)},
    {"config", "FILE", "read options from a file first", BOTH, TEXT(config)},
    {"output", "FILE", "also write the JSON report", BOTH, TEXT(output)},
    {"capture", "DIR", "save the facts, for --from or a bug report", BOTH, TEXT(capture)},
    {"from", "DIR...", "judge captures instead of this machine", LINUX, TAKES_SEVERAL, 0, add_folder, NULL},
    {"read-variable", NULL, "print what hvprobe.efi left in the EFI variables", LINUX, FLAG(read_variable)},
    {"set-variable", "[=KIND]", "write the result variables: volatile or persistent", EFI, TAKES_OPTIONAL, AT(set_variable), set_choice, storage_words},
    {"clear-variable", NULL, "remove the result variables", EFI, FLAG(clear_variable)},
    {"set-hostname", "NAME", "store a hostname; an empty one removes it", EFI, TAKES_TEXT, AT(set_hostname), set_hostname, NULL},
    {"post", "URL", "POST the JSON report to an http:// URL", EFI, TAKES_VALUE, AT(post), set_url, NULL},
    {"post-timeout", "SECONDS", "give up on the POST after this long (15)", EFI, TAKES_VALUE, AT(post_timeout), set_seconds, NULL},
    {"chain", "FILE", "start this loader if all checks hold", EFI, TEXT(chain)},
    {"chain-args", "TEXT", "its arguments", EFI, TAKES_TEXT, AT(chain_args), set_text, NULL},
    {"then", "ACTION", "return, next, menu, shutdown or reboot", EFI, TAKES_VALUE, AT(then), set_choice, then_words},
    {"pause", "SECONDS", "count down first; a key opens the menu", EFI, TAKES_VALUE, AT(pause), set_seconds, NULL},
    {"mark", NULL, "print a first and a last line for scripts to find", EFI, FLAG(mark)},
    {"list", "WHAT", "list the techniques, brands or clouds", BOTH, TAKES_VALUE, AT(list), set_choice, list_words},
    {"help", NULL, "print this help", BOTH, FLAG(help)},
    {"version", NULL, "print the version", BOTH, FLAG(version)},
    {0},
};
// clang-format on

const hvp_option *hvp_find_option(hvp_bytes name)
{
    for (const hvp_option *option = hvp_option_table; option->name; option++)
        if (hvp_is_id(name, option->name))
            return option;
    return NULL;
}

/* Another platform's option stands in as "help", so that it is never suggested. */
static const char *name_on(hvp_platform platform, size_t index)
{
    const hvp_option *option = &hvp_option_table[index];
    return !option->name || option->platforms & platform ? option->name : "help";
}

static const char *linux_names(size_t index)
{
    return name_on(HVP_ON_LINUX, index);
}

static const char *efi_names(size_t index)
{
    return name_on(HVP_ON_EFI, index);
}

const char *hvp_nearest_option(hvp_platform platform, hvp_bytes name)
{
    return hvp_nearest_word(platform == HVP_ON_EFI ? efi_names : linux_names, name);
}
