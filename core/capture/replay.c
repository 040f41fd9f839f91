#include "capture/replay.h"

#include "base/text.h"
#include "base/unicode.h"

void hvp_start_replay(hvp_replay *replay)
{
    static const hvp_facts none;
    replay->facts = none;
    replay->facts.acpi = replay->tables;
    replay->facts.pci = replay->functions;
    replay->facts.modules = replay->modules;
    replay->last_disk = NULL;
    replay->table_bytes = NULL;
    replay->table_capacity = 0;
}

bool hvp_refuse(hvp_replay *replay, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    hvp_vformat(replay->fault, sizeof replay->fault, format, arguments);
    va_end(arguments);
    return false;
}

hvp_bytes hvp_next_line(hvp_replay *replay, hvp_bytes *text)
{
    hvp_bytes line = {0};
    for (; text->size && !line.size; replay->line++)
        line = hvp_take_line(text);
    return line;
}

hvp_bytes hvp_take_token(hvp_bytes *line)
{
    size_t length = 0;
    while (length < line->size && !hvp_is_space(line->data[length]))
        length++;
    hvp_bytes token = hvp_head(*line, length);
    *line = hvp_trim(hvp_skip(*line, length));
    return token;
}

bool hvp_refuse_unless_blank(hvp_replay *replay, hvp_bytes file, const char *command)
{
    replay->line = 0;
    hvp_bytes line = hvp_next_line(replay, &file);
    return !line.size || hvp_refuse(replay, "\"%.*s\" is not what `%s` prints; run that instead",
                                    HVP_SPAN(hvp_head(line, 40)), command);
}
