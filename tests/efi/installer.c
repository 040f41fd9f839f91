/* Stands in for the next loader: prints its arguments, then powers off unless told to return. */
#include "../../efi/base/uefi.h"

EFI_STATUS EFIAPI efi_main(EFI_HANDLE image, EFI_SYSTEM_TABLE *system);

EFI_STATUS EFIAPI efi_main(EFI_HANDLE image, EFI_SYSTEM_TABLE *system)
{
    hvp_use_firmware(system);
    const EFI_LOADED_IMAGE *self = hvp_loaded_image(image);
    char arguments[HVP_LONG_TEXT_SIZE], line[2 * HVP_LONG_TEXT_SIZE];
    CHAR16 wide[sizeof line];
    hvp_narrow(self->LoadOptions, self->LoadOptionsSize / 2, arguments, sizeof arguments);
    HVP_FORMAT(line, "installer started with [%s]\r\n", arguments);
    hvp_widen(hvp_text(line), wide, HVP_COUNT(wide));
    system->ConOut->OutputString(system->ConOut, wide);
    if (!hvp_matches(hvp_text(arguments), "*return*"))
        system->RuntimeServices->ResetSystem(EfiResetShutdown, EFI_SUCCESS, 0, NULL);
    return EFI_SUCCESS;
}
