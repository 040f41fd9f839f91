/* Capturing facts and replaying them, in memory. */
#include <stdio.h>

#include "base/unicode.h"
#include "capture/capture.h"
#include "harness.h"

bool replay_file(hvp_replay *replay, size_t index, hvp_bytes file)
{
    if (hvp_capture_files[index].is_text) {
        recording output = {0};
        hvp_sink sink = record_to(&output);
        hvp_write_decoded(&sink, file);
        REQUIRE(output.size <= file.size / 2 * 3 + 1); /* the room that the tool gives it */
        file = recorded(&output);
    }
    replay->table_capacity = HVP_TABLE_ROOM(file.size);
    replay->table_bytes = take_block(replay->table_capacity);
    return hvp_replay_file(replay, index, file);
}

const hvp_facts *captured_and_replayed(const hvp_facts *facts)
{
    static hvp_replay replay;
    hvp_machine machine;
    hvp_parse_machine(facts, NULL, &machine, NULL);
    hvp_start_replay(&replay);
    for (size_t i = 0; i < HVP_CAPTURE_FILE_COUNT; i++) {
        recording output = {0};
        hvp_sink sink = record_to(&output);
        hvp_capture_files[i].write(&machine, &sink);
        if (!replay_file(&replay, i, recorded(&output)))
            fail(hvp_capture_files[i].name, (int)replay.line, replay.fault);
    }
    return &replay.facts;
}

/* SMBIOS past the last whole structure is not captured, so its warning is lost. */
static hvp_bytes json_without_warnings(hvp_result *result)
{
    recording output = {0};
    hvp_sink sink = record_to(&output);
    result->warnings.count = 0;
    hvp_render_json(result, &sink);
    return recorded(&output);
}

void require_sound_judgement(const hvp_facts *facts)
{
    static hvp_result result;
    hvp_judge(facts, NULL, &result);
    require_sound_reports(&result);
    hvp_bytes live = json_without_warnings(&result);
    hvp_judge(captured_and_replayed(facts), NULL, &result);
    hvp_bytes replayed = json_without_warnings(&result);
    if (!hvp_same(live, replayed))
        (void)fprintf(stderr, "%.*s%.*s", HVP_SPAN(live), HVP_SPAN(replayed));
    REQUIRE(hvp_same(live, replayed));
}
