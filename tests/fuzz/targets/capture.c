/* The first byte picks one of a capture's six files, and the rest is that file. */
#include "capture/capture.h"
#include "base/text.h"
#include "fuzz/harness.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static hvp_replay replay;
    hvp_bytes input = hvp_view(data, size);
    hvp_start_replay(&replay);
    if (replay_file(&replay, hvp_u8(input, 0) % HVP_CAPTURE_FILE_COUNT, hvp_skip(input, 1))) {
        require_sound_judgement(&replay.facts);
    } else {
        REQUIRE(replay.fault[0] && is_printable_text(HVP_FIELD(replay.fault)));
        REQUIRE(replay.line <= size);
    }
    free_blocks();
    return 0;
}
