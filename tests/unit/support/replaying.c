#include "unit/support/replaying.h"

#include "capture/capture.h"

static hvp_replay replay;

static size_t index_of(const char *name)
{
    size_t index = 0;
    while (!same_text(hvp_capture_files[index].name, name))
        assert_true(++index < HVP_CAPTURE_FILE_COUNT);
    return index;
}

static const char *add_to_replay(size_t index, hvp_bytes file)
{
    replay.table_capacity = HVP_TABLE_ROOM(file.size);
    replay.table_bytes = allocate(replay.table_capacity);
    if (hvp_replay_file(&replay, index, file))
        return "";
    hvp_print(to_output(), "%zu: %s", replay.line, replay.fault);
    return output;
}

const char *replay_file(const char *name, hvp_bytes file)
{
    hvp_start_replay(&replay);
    const char *fault = add_to_replay(index_of(name), file);
    facts = replay.facts;
    return fault;
}

hvp_bytes save_file(const char *name)
{
    hvp_machine machine;
    hvp_parse_machine(&facts, &settings, &machine, NULL);
    hvp_capture_files[index_of(name)].write(&machine, to_output());
    return output_bytes();
}

void save_and_replay(void)
{
    hvp_bytes files[HVP_CAPTURE_FILE_COUNT];
    for (size_t i = 0; i < HVP_CAPTURE_FILE_COUNT; i++)
        files[i] = save_file(hvp_capture_files[i].name);
    hvp_start_replay(&replay);
    for (size_t i = 0; i < HVP_CAPTURE_FILE_COUNT; i++)
        assert_string_equal(add_to_replay(i, files[i]), "");
    facts = replay.facts;
}
