#include "loader.h"

enum {
    LARGEST_FILE = 1 << 20
};

void print(const char *format, ...)
{
    char text[HVP_LONG_TEXT_SIZE];
    CHAR16 wide[sizeof text];
    va_list arguments;
    va_start(arguments, format);
    hvp_vformat(text, sizeof text, format, arguments);
    va_end(arguments);
    hvp_widen(hvp_text(text), wide, HVP_COUNT(wide));
    hvp_system->ConOut->OutputString(hvp_system->ConOut, wide);
}

void require(bool done, const char *what)
{
    if (done)
        return;
    print("the loader could not %s\r\n", what);
    hvp_system->RuntimeServices->ResetSystem(EfiResetShutdown, EFI_ABORTED, 0, NULL);
}

hvp_bytes read_whole(EFI_HANDLE loader, CHAR16 *name)
{
    static const EFI_GUID file_system = EFI_SIMPLE_FILE_SYSTEM_PROTOCOL_GUID;
    EFI_HANDLE disk = hvp_loaded_image(loader)->DeviceHandle;
    EFI_FILE_IO_INTERFACE *volume = hvp_protocol(disk, &file_system);
    EFI_FILE_HANDLE root, file;
    UINTN size = LARGEST_FILE;
    void *content = hvp_allocate(size);
    require(content && !volume->OpenVolume(volume, &root) &&
                !root->Open(root, &file, name, EFI_FILE_MODE_READ, 0) &&
                !file->Read(file, &size, content),
            "read a file");
    return hvp_view(content, size);
}
