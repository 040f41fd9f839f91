# The UEFI application and its library. clang and lld make the PE files, with gnu-efi's headers only:
# gnu-efi's linker scripts and start files cannot give every architecture NX_COMPAT and a .sbat.
CLANG ?= clang
LLD_LINK ?= lld-link
LD_LLD ?= ld.lld
GNU_EFI ?= $(patsubst %/efi.h,%,$(firstword \
    $(wildcard /usr/include/efi/efi.h /usr/local/include/efi/efi.h) /usr/include/efi))

EFI_FLAGS := $(COMMON_FLAGS) -isystem $(GNU_EFI) -idirafter efi/compat -ffreestanding \
    -fshort-wchar -fno-stack-protector -fno-strict-aliasing -fno-ms-compatibility -Oz \
    -ffunction-sections -fdata-sections -fno-ident -fno-asynchronous-unwind-tables -fno-unwind-tables
COFF_FLAGS := -mno-stack-arg-probe -mgeneral-regs-only
ARCH_FLAGS_x64 := $(COFF_FLAGS) -mno-red-zone
ARCH_FLAGS_ia32 := $(COFF_FLAGS)
ARCH_FLAGS_aa64 := $(COFF_FLAGS) -mstrict-align
ARCH_FLAGS_riscv64 := -march=rv64imac -mabi=lp64 -mno-relax -fpie
EFI_LINK := /subsystem:efi_application /entry:efi_main /nodefaultlib /nxcompat /dynamicbase \
    /Brepro /opt:ref /opt:icf /opt:lldtailmerge /base:0
EFI_LINK_ia32 := /safeseh:no
SYMBOL_PREFIX_ia32 := _

EFI_LIBRARY_SOURCES := $(CORE_SOURCES) $(sort $(wildcard efi/base/*.c efi/collect/*.c))
EFI_APP_SOURCES := $(filter-out $(EFI_LIBRARY_SOURCES) efi/arch/%,$(sort $(wildcard efi/*/*.c)))
ALL_EFI := $(ARCHES:%=$(BUILD)/%/hvprobe.efi)
ALL_EFI_LIBRARIES := $(ARCHES:%=$(BUILD)/%/libhvprobe.a)
# The functions of hvprobe.h, without those that collect from an operating system.
EFI_PUBLIC_NAMES = $(filter-out hvp_collect_linux% hvp_collect_windows%, \
    $(shell grep -oP '^(?!typedef)[a-z].*?\b\Khvp_\w+(?=\x28)' include/hvprobe.h))

.PHONY: efi
efi: $(BUILD)/$(ARCH)/hvprobe.efi ## only the .efi for ARCH

# The three steps that differ with the object format; $(1) is the architecture.
# "merge" optimises the library's parts into one object, in which only the public names are global.
coff_archive = $(LLD_LINK) /lib $^ /out:$@
coff_link = $(LLD_LINK) $(EFI_LINK) $(EFI_LINK_$(1)) $^ /out:$@
coff_merge = $(LLD_LINK) /dll /noentry /nodefaultlib $(EFI_LINK_$(1)) $^ /out:$@.unused \
    /thinlto-index-only /lto-obj-path:$@ $(EFI_PUBLIC_NAMES:%=/include:$(SYMBOL_PREFIX_$(1))%)

# lld-link knows no RISC-V, so that is linked as ELF and then converted.
elf_archive = rm -f $@ && $(AR) qcsD $@ $^
elf_link = scripts/setup.sh elf-to-pe && \
    $(LD_LLD) -pie --no-dynamic-linker -z norelro -z text --gc-sections --icf=all -O2 \
    -T efi/compat/pe.lds $(filter %.o %.a,$^) -o $@.elf && \
    $(PYTHON) scripts/elf-to-pe.py $@.elf $@
elf_merge = echo '{ global: $(EFI_PUBLIC_NAMES:%=%;) local: *; };' >$@.names && \
    $(LD_LLD) -shared --version-script $@.names $^ --lto-obj-path=$@ -o $@.unused

arch_column = $(shell awk '$$1 == "$(1)" { print $$$(2) }' scripts/architectures.txt)
efi_objects = $(patsubst %.c,$(BUILD)/$(1)/obj/%.o,$(2))

define efi_rules
EFI_FLAGS_$(1) := --target=$(call arch_column,$(1),4) $(ARCH_FLAGS_$(1)) -DHVP_ARCH='"$(1)"'
ARCH_SOURCE_$(1) := $(sort $(wildcard efi/arch/$(call arch_column,$(1),3)))
FORMAT_$(1) := $$(if $$(filter %-elf,$$(EFI_FLAGS_$(1))),elf,coff)
LIBRARY_OBJECTS_$(1) := $$(call efi_objects,$(1),$(EFI_LIBRARY_SOURCES) $$(ARCH_SOURCE_$(1)))
# The compiler calls memcpy and memset. They stay a member of their own, so a program's own win.
STRING_OBJECT_$(1) := $(BUILD)/$(1)/obj/efi/base/string.o

$(BUILD)/$(1)/obj/%.o: %.c $(RULES) | $(BUILD)/.tools-efi
	mkdir -p $$(@D)
	$(CLANG) $(EFI_FLAGS) $$(EFI_FLAGS_$(1)) $(WARNINGS) $(FRAME_LIMIT) -MMD -MP -c $$< -o $$@

# The object beside it stands for the headers that the source includes.
$(BUILD)/$(1)/obj/%.bc: %.c $(BUILD)/$(1)/obj/%.o
	$(CLANG) $(EFI_FLAGS) $$(EFI_FLAGS_$(1)) -flto -c $$< -o $$@

# The project's own programs link this one, in which every name is visible.
$(BUILD)/$(1)/internal.a: $$(LIBRARY_OBJECTS_$(1))
	$$($$(FORMAT_$(1))_archive)

$(BUILD)/$(1)/public.o: $$(STRING_OBJECT_$(1)) \
    $$(patsubst %.o,%.bc,$$(filter-out $$(STRING_OBJECT_$(1)),$$(LIBRARY_OBJECTS_$(1))))
	$$(call $$(FORMAT_$(1))_merge,$(1))

$(BUILD)/$(1)/libhvprobe.a: $(BUILD)/$(1)/public.o $$(STRING_OBJECT_$(1))
	$$($$(FORMAT_$(1))_archive)

$(BUILD)/$(1)/hvprobe.efi: $(call efi_objects,$(1),$(EFI_APP_SOURCES)) $(BUILD)/$(1)/internal.a
	$$(call $$(FORMAT_$(1))_link,$(1))
	echo "built $$@"

# Any other UEFI program of one source file: build/x64/tests/efi/installer.efi, for example.
$(BUILD)/$(1)/%.efi: $(BUILD)/$(1)/obj/%.o $(BUILD)/$(1)/internal.a
	mkdir -p $$(@D)
	$$(call $$(FORMAT_$(1))_link,$(1))
endef
$(foreach arch,$(ARCHES),$(eval $(call efi_rules,$(arch))))

$(BUILD)/riscv64/hvprobe.efi: efi/compat/pe.lds scripts/elf-to-pe.py
