#include "unit/support/parsing.h"

static hvp_parser parser;
const hvp_options *options = &parser.options;
const char *folders[4];
hvp_bytes site_conf;

static hvp_reading read_site_conf(void *context, const char *path, hvp_bytes *file,
                           char error[HVP_LONG_TEXT_SIZE])
{
    (void)context;
    *file = site_conf;
    hvp_format(error, HVP_LONG_TEXT_SIZE, "not found");
    return same_text(path, "site.conf") ? HVP_SETTINGS_READ : HVP_SETTINGS_MISSING;
}

static hvp_parser *parser_on(hvp_platform platform)
{
    parser.platform = platform;
    parser.read_settings = read_site_conf;
    parser.folders = folders;
    parser.folder_capacity = HVP_COUNT(folders);
    return &parser;
}

const char *parse_on(hvp_platform platform, const char *line)
{
    const char *words[80];
    size_t count = 0;
    for (hvp_bytes rest = hvp_text(line); rest.size;)
        words[count++] = as_string(hvp_cut(&rest, ' '));
    hvp_parse_arguments(parser_on(platform), words, count);
    return options->error;
}

const char *parse_load_options(hvp_bytes bytes)
{
    hvp_parse_load_options(parser_on(HVP_ON_EFI), bytes);
    return options->error;
}

const char *parse_config(hvp_bytes file)
{
    hvp_parse_config(parser_on(HVP_ON_EFI), "hvprobe.conf", file);
    return options->error;
}
