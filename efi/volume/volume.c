#include "volume.h"

#define READ   EFI_FILE_MODE_READ
#define WRITE  (READ | EFI_FILE_MODE_WRITE)
#define CREATE (WRITE | EFI_FILE_MODE_CREATE)
#define DRAFT  ".part"

enum {
    NAME_UNITS = 264,
    WRITE_BUFFER_SIZE = 16 << 10,
};

static const EFI_GUID file_system_guid = EFI_SIMPLE_FILE_SYSTEM_PROTOCOL_GUID;
static const EFI_GUID file_info_guid = EFI_FILE_INFO_ID;

typedef struct file_info {
    EFI_FILE_INFO about;
    CHAR16 rest_of_name[NAME_UNITS];
} file_info;

bool has_volume(EFI_HANDLE device)
{
    return hvp_protocol(device, &file_system_guid);
}

static EFI_STATUS open_root(EFI_HANDLE device, EFI_FILE **root)
{
    EFI_SIMPLE_FILE_SYSTEM_PROTOCOL *volume = hvp_protocol(device, &file_system_guid);
    return volume ? volume->OpenVolume(volume, root) : EFI_NO_MEDIA;
}

static EFI_STATUS open_in(EFI_FILE *folder, hvp_bytes path, const char *suffix, UINT64 mode,
                          UINT64 attributes, EFI_FILE **file)
{
    CHAR16 wide[NAME_UNITS];
    size_t length = hvp_widen(path, wide, NAME_UNITS);
    if (length == SIZE_MAX ||
        hvp_widen(hvp_text(suffix), wide + length, NAME_UNITS - length) == SIZE_MAX)
        return EFI_INVALID_PARAMETER;
    for (size_t i = 0; i < length; i++)
        wide[i] = wide[i] == '/' ? '\\' : wide[i];
    return folder->Open(folder, file, wide, mode, attributes);
}

/* HVP_IS_A_FOLDER for anything but a file. */
static EFI_STATUS get_info(EFI_FILE *file, file_info *info)
{
    UINTN size = sizeof *info;
    EFI_STATUS status = file->GetInfo(file, (EFI_GUID *)&file_info_guid, &size, info);
    return !EFI_ERROR(status) && info->about.Attribute & EFI_FILE_DIRECTORY ? HVP_IS_A_FOLDER
                                                                            : status;
}

static EFI_STATUS read_open_file(EFI_FILE *file, size_t limit, uint8_t **data, size_t *size)
{
    file_info info;
    EFI_STATUS status = get_info(file, &info);
    if (EFI_ERROR(status))
        return status;
    if (info.about.FileSize > limit)
        return EFI_BUFFER_TOO_SMALL;
    UINTN count = *size = (size_t)info.about.FileSize;
    *data = hvp_allocate(*size + 1);
    if (!*data)
        return EFI_OUT_OF_RESOURCES;
    status = file->Read(file, &count, *data);
    if (!EFI_ERROR(status) && count == *size)
        return EFI_SUCCESS;
    hvp_free(*data);
    *data = NULL;
    return EFI_ERROR(status) ? status : EFI_VOLUME_CORRUPTED;
}

EFI_STATUS read_whole_file(EFI_HANDLE device, const char *path, size_t limit, uint8_t **data,
                           size_t *size)
{
    EFI_FILE *root, *file;
    EFI_STATUS status = open_root(device, &root);
    if (EFI_ERROR(status))
        return status;
    status = open_in(root, hvp_text(path), "", READ, 0, &file);
    if (!EFI_ERROR(status)) {
        status = read_open_file(file, limit, data, size);
        file->Close(file);
    }
    root->Close(root);
    return status;
}

EFI_STATUS make_folder(EFI_HANDLE device, hvp_bytes path, EFI_FILE **folder)
{
    EFI_STATUS status = open_root(device, folder);
    while (!EFI_ERROR(status) && path.size) {
        hvp_bytes name = hvp_head(path, hvp_min(hvp_find(path, '/'), hvp_find(path, '\\')));
        path = hvp_skip(path, name.size + 1);
        if (!name.size || hvp_equals(name, "."))
            continue;
        EFI_FILE *parent = *folder;
        status = open_in(parent, name, "", CREATE, EFI_FILE_DIRECTORY, folder);
        parent->Close(parent);
        file_info info; /* firmware opens an existing file even when asked for a folder */
        if (!EFI_ERROR(status) && !EFI_ERROR(get_info(*folder, &info))) {
            (*folder)->Close(*folder);
            return HVP_NOT_A_FOLDER;
        }
    }
    return status;
}

bool file_exists(EFI_FILE *folder, const char *name)
{
    EFI_FILE *file;
    if (EFI_ERROR(open_in(folder, hvp_text(name), "", READ, 0, &file)))
        return false;
    file->Close(file);
    return true;
}

static EFI_STATUS remove_with_suffix(EFI_FILE *folder, const char *name, const char *suffix)
{
    EFI_FILE *file;
    file_info info;
    EFI_STATUS status = open_in(folder, hvp_text(name), suffix, WRITE, 0, &file);
    if (EFI_ERROR(status))
        return status == EFI_NOT_FOUND ? EFI_SUCCESS : status;
    status = get_info(file, &info);
    if (EFI_ERROR(status)) {
        file->Close(file);
        return status;
    }
    return file->Delete(file) == EFI_SUCCESS ? EFI_SUCCESS : EFI_ACCESS_DENIED;
}

EFI_STATUS remove_file(EFI_FILE *folder, const char *name)
{
    return remove_with_suffix(folder, name, "");
}

void discard_draft(EFI_FILE *folder, const char *name)
{
    remove_with_suffix(folder, name, DRAFT);
}

typedef struct output {
    EFI_FILE *file;
    EFI_STATUS status; /* the first failure */
    size_t size, pending;
    char *buffer;
} output;

static void drain(output *out)
{
    UINTN count = out->pending;
    if (count && !EFI_ERROR(out->status))
        out->status = out->file->Write(out->file, &count, out->buffer);
    if (count != out->pending && !EFI_ERROR(out->status))
        out->status = EFI_VOLUME_FULL;
    out->pending = 0;
}

/* Closes the file, or deletes it if it is not whole. */
static void finish_output(output *out)
{
    drain(out);
    if (!EFI_ERROR(out->status))
        out->status = out->file->Flush(out->file);
    (EFI_ERROR(out->status) ? out->file->Delete : out->file->Close)(out->file);
}

static void write_output(void *context, const char *text, size_t length)
{
    output *out = context;
    out->size += length;
    for (size_t i = 0; i < length; i++) {
        out->buffer[out->pending++] = text[i];
        if (out->pending == WRITE_BUFFER_SIZE)
            drain(out);
    }
}

EFI_STATUS write_draft(EFI_FILE *folder, const char *name, content_writer *write,
                       const void *subject, size_t *size)
{
    output out = {.buffer = hvp_allocate(WRITE_BUFFER_SIZE), .status = EFI_OUT_OF_RESOURCES};
    discard_draft(folder, name); /* one that a power cut left would not be truncated */
    if (out.buffer)
        out.status = open_in(folder, hvp_text(name), DRAFT, CREATE, 0, &out.file);
    if (!EFI_ERROR(out.status)) {
        write(subject, &(hvp_sink){.write = write_output, .context = &out});
        finish_output(&out);
    }
    hvp_free(out.buffer);
    *size = out.size;
    return out.status;
}

static EFI_STATUS rename_file(EFI_FILE *file, const char *name)
{
    file_info info;
    EFI_STATUS status = get_info(file, &info);
    if (EFI_ERROR(status))
        return status;
    size_t name_offset = offsetof(EFI_FILE_INFO, FileName);
    size_t length = hvp_widen(hvp_text(name), (void *)((char *)&info + name_offset), NAME_UNITS);
    info.about.Size = name_offset + 2 * (length + 1);
    return file->SetInfo(file, (EFI_GUID *)&file_info_guid, (UINTN)info.about.Size, &info);
}

static EFI_STATUS copy_file(EFI_FILE *file, EFI_FILE *folder, const char *name)
{
    output out = {0};
    out.status = read_open_file(file, SIZE_MAX - 1, (uint8_t **)&out.buffer, &out.pending);
    if (!EFI_ERROR(out.status))
        out.status = open_in(folder, hvp_text(name), "", CREATE, 0, &out.file);
    if (!EFI_ERROR(out.status))
        finish_output(&out);
    hvp_free(out.buffer);
    return out.status;
}

EFI_STATUS publish_draft(EFI_FILE *folder, const char *name)
{
    EFI_FILE *draft;
    EFI_STATUS status = remove_file(folder, name); /* FAT cannot rename over a file */
    if (EFI_ERROR(status)) {
        discard_draft(folder, name);
        return status;
    }
    status = open_in(folder, hvp_text(name), DRAFT, WRITE, 0, &draft);
    if (EFI_ERROR(status))
        return status;
    /* U-Boot cannot rename at all. If the copy fails too, the draft is the one whole file left. */
    bool renamed = !EFI_ERROR(rename_file(draft, name));
    status = renamed ? EFI_SUCCESS : copy_file(draft, folder, name);
    (renamed || EFI_ERROR(status) ? draft->Close : draft->Delete)(draft);
    return status;
}
