# The UEFI application. clang and lld-link make PE files directly, with gnu-efi's headers only:
# its linker scripts and start files cannot give all three architectures NX_COMPAT and a .sbat.
CLANG ?= clang
LLD_LINK ?= lld-link
GNU_EFI ?= $(patsubst %/efi.h,%,$(firstword \
    $(wildcard /usr/include/efi/efi.h /usr/local/include/efi/efi.h) /usr/include/efi))

EFI_FLAGS := $(COMMON_FLAGS) -isystem $(GNU_EFI) -idirafter efi/compat -ffreestanding \
    -fshort-wchar -fno-stack-protector -fno-strict-aliasing -mno-stack-arg-probe \
    -mgeneral-regs-only -fno-ms-compatibility -Oz -ffunction-sections -fdata-sections -fno-ident \
    -fno-asynchronous-unwind-tables -fno-unwind-tables
EFI_FLAGS_x64 := --target=x86_64-unknown-windows -mno-red-zone
EFI_FLAGS_ia32 := --target=i686-unknown-windows
EFI_FLAGS_aa64 := --target=aarch64-unknown-windows -mstrict-align
EFI_LINK := /subsystem:efi_application /entry:efi_main /nodefaultlib /nxcompat /dynamicbase \
    /Brepro /opt:ref /opt:icf /opt:lldtailmerge /base:0
EFI_LINK_ia32 := /safeseh:no

EFI_LIBRARY_SOURCES := $(CORE_SOURCES) $(sort $(wildcard efi/base/*.c efi/collect/*.c))
EFI_APP_SOURCES := $(filter-out $(EFI_LIBRARY_SOURCES) efi/arch/%,$(sort $(wildcard efi/*/*.c)))
ARCH_SOURCE_x64 := efi/arch/x86.c
ARCH_SOURCE_ia32 := efi/arch/x86.c
ARCH_SOURCE_aa64 := efi/arch/aa64.c
ALL_EFI := $(ARCHES:%=$(BUILD)/%/hvprobe.efi)

.PHONY: efi
efi: $(BUILD)/$(ARCH)/hvprobe.efi ## only the .efi for ARCH

define efi_rules
$(BUILD)/$(1)/obj/%.o: %.c $(RULES) | $(BUILD)/.tools-efi
	mkdir -p $$(@D)
	$(CLANG) $(EFI_FLAGS) $(EFI_FLAGS_$(1)) $(WARNINGS) $(FRAME_LIMIT) -MMD -MP -c $$< -o $$@

$(BUILD)/$(1)/libhvprobe.a: $(patsubst %.c,$(BUILD)/$(1)/obj/%.o,$(EFI_LIBRARY_SOURCES) $(ARCH_SOURCE_$(1)))
	$(LLD_LINK) /lib $$^ /out:$$@

$(BUILD)/$(1)/hvprobe.efi: $(EFI_APP_SOURCES:%.c=$(BUILD)/$(1)/obj/%.o) $(BUILD)/$(1)/libhvprobe.a
	$(LLD_LINK) $(EFI_LINK) $(EFI_LINK_$(1)) $$^ /out:$$@
	echo "built $$@"

# Any other UEFI program of one source file: build/x64/tests/efi/empty.efi, for example.
$(BUILD)/$(1)/%.efi: $(BUILD)/$(1)/obj/%.o $(BUILD)/$(1)/libhvprobe.a
	mkdir -p $$(@D)
	$(LLD_LINK) $(EFI_LINK) $(EFI_LINK_$(1)) $$^ /out:$$@
endef
$(foreach arch,$(ARCHES),$(eval $(call efi_rules,$(arch))))
