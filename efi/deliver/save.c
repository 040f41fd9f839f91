/* Reports and captures, on the volume that hvprobe came from. */
#include "save.h"
#include "../volume/volume.h"
#include "capture/capture.h"
#include "report/file_name.h"

#define SURVEY_FOLDER "hvprobe"
#define JSON_NAME     "report.json"
#define TEXT_NAME     "report.txt"

enum {
    MOST_SURVEYS_OF_A_MACHINE = 999
};

static void write_json(const void *result, const hvp_sink *sink)
{
    hvp_render_json(result, sink);
}

static void write_text(const void *result, const hvp_sink *sink)
{
    hvp_render_text(result, true, sink);
}

typedef struct capture_part {
    const hvp_capture_file *kind;
    const hvp_machine *machine;
} capture_part;

static void write_capture_part(const void *subject, const hvp_sink *sink)
{
    const capture_part *part = subject;
    part->kind->write(part->machine, sink);
}

static EFI_STATUS put_file(EFI_FILE *folder, const char *name, content_writer *write,
                           const void *subject)
{
    size_t size;
    EFI_STATUS status = write_draft(folder, name, write, subject, &size);
    return EFI_ERROR(status) ? status : publish_draft(folder, name);
}

/* All drafts come first, so that a full disk leaves an earlier capture as it was. */
static EFI_STATUS put_capture(EFI_FILE *folder, const run *state)
{
    hvp_machine machine;
    hvp_parse_machine(state->facts, &state->options->settings, &machine, NULL);
    size_t sizes[HVP_CAPTURE_FILE_COUNT] = {0};
    EFI_STATUS status = EFI_SUCCESS;
    for (size_t i = 0; i < HVP_CAPTURE_FILE_COUNT && !EFI_ERROR(status); i++) {
        capture_part part = {&hvp_capture_files[i], &machine};
        status = write_draft(folder, part.kind->name, write_capture_part, &part, &sizes[i]);
    }
    for (size_t i = 0; i < HVP_CAPTURE_FILE_COUNT; i++) {
        const char *name = hvp_capture_files[i].name;
        if (EFI_ERROR(status) || !sizes[i])
            discard_draft(folder, name);
        /* An earlier capture's file would mix two machines in one folder. */
        if (!EFI_ERROR(status))
            status = sizes[i] ? publish_draft(folder, name) : remove_file(folder, name);
    }
    return status;
}

static bool conclude(const run *state, const char *path, EFI_STATUS status)
{
    if (!state->from.on_disk)
        return say("cannot write %s: hvprobe was not started from a disk", path);
    if (status == EFI_WRITE_PROTECTED)
        return say("cannot write %s: the disk is read-only", path);
    return !EFI_ERROR(status) || say("cannot write %s: %s", path, describe_status(status));
}

static EFI_STATUS open_folder(const run *state, hvp_bytes path, EFI_FILE **folder)
{
    return state->from.on_disk ? make_folder(state->from.device, path, folder) : EFI_NO_MEDIA;
}

bool save_report(const run *state, const char *path)
{
    hvp_bytes parent = folder_of(hvp_text(path));
    if (!path[parent.size])
        return say("cannot write %s: it names a folder", path);
    EFI_FILE *folder;
    EFI_STATUS status = open_folder(state, parent, &folder);
    if (!EFI_ERROR(status)) {
        status = put_file(folder, path + parent.size, write_json, &state->result);
        folder->Close(folder);
    }
    return conclude(state, path, status);
}

bool save_capture(const run *state, const char *path)
{
    EFI_FILE *folder;
    EFI_STATUS status = open_folder(state, hvp_text(path), &folder);
    if (!EFI_ERROR(status)) {
        status = put_capture(folder, state);
        folder->Close(folder);
    }
    return conclude(state, path, status);
}

static EFI_STATUS choose_survey_path(const run *state, char path[PATH_SIZE])
{
    EFI_FILE *surveys;
    hvp_format(path, PATH_SIZE, "the report");
    EFI_STATUS status = open_folder(state, hvp_text(SURVEY_FOLDER), &surveys);
    if (EFI_ERROR(status))
        return status;
    char stem[HVP_STEM_SIZE], name[HVP_STEM_SIZE + 8];
    hvp_format_file_stem(&state->result.machine, stem);
    HVP_STORE(name, hvp_text(stem));
    for (unsigned number = 2; !EFI_ERROR(status) && file_exists(surveys, name); number++) {
        HVP_FORMAT(name, "%s-%u", stem, number);
        status = number > MOST_SURVEYS_OF_A_MACHINE ? EFI_VOLUME_FULL : EFI_SUCCESS;
    }
    surveys->Close(surveys);
    hvp_format(path, PATH_SIZE, "\\" SURVEY_FOLDER "\\%s", name);
    return status;
}

static EFI_STATUS fill_survey(EFI_FILE *folder, const run *state)
{
    EFI_STATUS status = put_file(folder, JSON_NAME, write_json, &state->result);
    if (!EFI_ERROR(status))
        status = put_file(folder, TEXT_NAME, write_text, &state->result);
    if (!EFI_ERROR(status))
        status = put_capture(folder, state);
    if (!EFI_ERROR(status))
        return folder->Close(folder);
    remove_file(folder, JSON_NAME);
    remove_file(folder, TEXT_NAME);
    folder->Delete(folder);
    return status;
}

bool save_survey(const run *state)
{
    char path[PATH_SIZE];
    EFI_FILE *folder;
    EFI_STATUS status = choose_survey_path(state, path);
    if (!EFI_ERROR(status))
        status = open_folder(state, hvp_text(path), &folder);
    if (!EFI_ERROR(status))
        status = fill_survey(folder, state);
    if (!EFI_ERROR(status))
        say("saved in %s", path);
    return conclude(state, path, status);
}
