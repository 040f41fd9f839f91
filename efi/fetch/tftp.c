/* Reading a file through the PXE client that loaded hvprobe. */
#include "origin.h"

enum {
    FIRST_GUESS = 4 << 20,
    BLOCK_SIZE = 1432, /* fits an Ethernet frame, with room for a tunnel's header */
    FILLER = 0xA5,
    TFTP_FILE_NOT_FOUND = 1,
};

/* edk2 keeps the wrong byte of the error code, which is then always 0. That leaves the text. */
static bool says_not_found(const EFI_PXE_BASE_CODE_MODE *mode)
{
    static const char *const phrases[] = {"*not found*", "*no such file*", "*cannot find*",
                                          "*not exist*"};
    char text[sizeof mode->TftpError.ErrorString];
    for (size_t i = 0; i < sizeof text; i++)
        text[i] = (char)hvp_lower((uint8_t)mode->TftpError.ErrorString[i]);
    bool missing = mode->TftpError.ErrorCode == TFTP_FILE_NOT_FOUND;
    for (size_t i = 0; i < HVP_COUNT(phrases); i++)
        missing = missing || hvp_matches(HVP_FIELD(text), phrases[i]);
    return mode->TftpErrorReceived && missing;
}

static EFI_STATUS transfer(const origin *from, EFI_PXE_BASE_CODE_TFTP_OPCODE operation,
                           fetched *file, UINT64 *size)
{
    EFI_PXE_BASE_CODE *pxe = hvp_protocol(from->device, &hvp_pxe_guid);
    EFI_IP_ADDRESS server = from->server;
    UINTN block_size = BLOCK_SIZE;
    EFI_STATUS status = pxe->Mtftp(pxe, operation, file->data, FALSE, size, &block_size, &server,
                                   (UINT8 *)file->path, NULL, FALSE);
    return status == EFI_TFTP_ERROR && says_not_found(pxe->Mode) ? EFI_NOT_FOUND : status;
}

/* Older iPXE does not say how much it read, so the end is where the filler starts. */
static size_t size_before_filler(const fetched *file, size_t capacity)
{
    size_t size = capacity;
    while (size && file->data[size - 1] == FILLER)
        size--;
    /* A signature is padded to 8 bytes, and its last ones may equal the filler. */
    bool is_image = hvp_starts_with(hvp_view(file->data, size), "MZ");
    return is_image ? hvp_min(capacity, (size + 7) & ~(size_t)7) : size;
}

static EFI_STATUS download(const origin *from, size_t capacity, fetched *file)
{
    UINT64 size = capacity;
    file->data = hvp_allocate(capacity);
    if (!file->data)
        return EFI_OUT_OF_RESOURCES;
    if (from->by_ipxe)
        hvp_boot->SetMem(file->data, capacity, FILLER);
    EFI_STATUS status = transfer(from, EFI_PXE_BASE_CODE_TFTP_READ_FILE, file, &size);
    if (EFI_ERROR(status)) {
        hvp_free(file->data);
        file->data = NULL;
        /* edk2 records what the server said only when it asks for a size. */
        bool missing =
            status == EFI_TFTP_ERROR && !from->by_ipxe &&
            transfer(from, EFI_PXE_BASE_CODE_TFTP_GET_FILE_SIZE, file, &size) == EFI_NOT_FOUND;
        return missing ? EFI_NOT_FOUND : status;
    }
    bool untold = from->by_ipxe && size == capacity;
    file->size = untold ? size_before_filler(file, capacity) : hvp_min((size_t)size, capacity);
    return status;
}

EFI_STATUS fetch_by_tftp(const origin *from, size_t limit, fetched *file)
{
    for (char *c = file->path; *c; c++)
        *c = (char)(*c == '\\' ? '/' : *c);

    /* Asking for the size is an extension that a server may lack, and a small file needs none. */
    size_t capacity = hvp_min(limit, FIRST_GUESS);
    UINT64 size = 0;
    if (limit > FIRST_GUESS && !from->by_ipxe) {
        EFI_STATUS status = transfer(from, EFI_PXE_BASE_CODE_TFTP_GET_FILE_SIZE, file, &size);
        if (status == EFI_NOT_FOUND || status == EFI_TIMEOUT)
            return status;
        if (!EFI_ERROR(status) && size)
            capacity = size < limit ? (size_t)size : limit;
    }
    for (;; capacity = hvp_min(limit, 4 * capacity)) {
        EFI_STATUS status = download(from, capacity, file);
        bool overflowed =
            status == EFI_BUFFER_TOO_SMALL || (from->by_ipxe && status == EFI_OUT_OF_RESOURCES);
        if (!overflowed || capacity == limit)
            return status;
    }
}
