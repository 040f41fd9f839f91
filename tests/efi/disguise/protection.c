/* Reading a loaded image's PE headers, and protecting its sections. */
#include "disguise.h"

HVP_GUID(cpu_guid, 0x26baccb1, 0x6f42, 0x11d4, 0xbc, 0xe7, 0x00, 0x80, 0xc7, 0x3c, 0x88, 0x81);

enum {
    PE_HEADER_POINTER = 0x3C,
    PE_SECTION_COUNT = 6,
    PE_OPTIONAL_SIZE = 20,
    PE_OPTIONAL_HEADER = 24,
    PE_ENTRY_POINT = 40,
    SECTION_HEADER_SIZE = 40,
    SECTION_SIZE = 8,
    SECTION_ADDRESS = 12,
    SECTION_FLAGS = 36,
    SECTION_EXECUTABLE = 0x20000000,
    NOT_EXECUTABLE = 0x4000,
    READ_ONLY = 0x20000,
};

/* The start of EFI_CPU_ARCH_PROTOCOL. */
typedef struct cpu_protocol {
    void *others[7];
    EFI_STATUS(EFIAPI *set_attributes)
    (struct cpu_protocol *self, UINT64 at, UINT64 size, UINT64 to);
} cpu_protocol;

static hvp_bytes pe_header(const EFI_LOADED_IMAGE *image)
{
    hvp_bytes all = hvp_view(image->ImageBase, (size_t)image->ImageSize);
    return hvp_skip(all, hvp_le32(all, PE_HEADER_POINTER));
}

EFI_IMAGE_ENTRY_POINT entry_point_of(const EFI_LOADED_IMAGE *image)
{
    void *entry = (char *)image->ImageBase + hvp_le32(pe_header(image), PE_ENTRY_POINT);
    return (EFI_IMAGE_ENTRY_POINT)entry;
}

bool protect_image(const EFI_LOADED_IMAGE *image, bool strictly)
{
    cpu_protocol *cpu = hvp_any_protocol(&cpu_guid);
    hvp_bytes header = pe_header(image);
    hvp_bytes section = hvp_skip(header, PE_OPTIONAL_HEADER + hvp_le16(header, PE_OPTIONAL_SIZE));
    bool done = cpu != NULL;
    for (size_t i = 0; done && i < hvp_le16(header, PE_SECTION_COUNT); i++) {
        UINT64 at = (uintptr_t)image->ImageBase + hvp_le32(section, SECTION_ADDRESS);
        UINT64 size = (hvp_le32(section, SECTION_SIZE) + EFI_PAGE_MASK) & ~(UINT64)EFI_PAGE_MASK;
        bool is_code = hvp_le32(section, SECTION_FLAGS) & SECTION_EXECUTABLE;
        UINT64 attribute = is_code ? READ_ONLY : NOT_EXECUTABLE;
        done = !EFI_ERROR(cpu->set_attributes(cpu, at, size, strictly ? attribute : 0));
        section = hvp_skip(section, SECTION_HEADER_SIZE);
    }
    return done;
}
