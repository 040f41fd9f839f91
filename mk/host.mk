# The Linux tool and its library.
ifeq ($(origin CC),default)
CC := gcc
endif
OBJCOPY ?= objcopy
CFLAGS ?= -O2 -g
HOST_FLAGS := $(COMMON_FLAGS) -D_GNU_SOURCE -D_FILE_OFFSET_BITS=64
SHARED_HOST_SOURCES := $(CORE_SOURCES) \
    $(filter-out host/linux/% host/windows/%,$(sort $(wildcard host/*/*.c)))
LINUX_SOURCES := $(SHARED_HOST_SOURCES) $(sort $(wildcard host/linux/*.c))
LINUX_OBJECTS := $(LINUX_SOURCES:%.c=$(BUILD)/host/obj/%.o)

# The functions that hvprobe.h declares, less the other platforms' collectors.
PUBLIC_NAMES_SCRIPT := /^typedef/d; s/^[a-z][^(]*[ *]\(hvp_[a-z0-9_]*\)(.*/\1/p
LINUX_PUBLIC_NAMES = $(filter-out hvp_collect_efi% hvp_collect_windows%, \
    $(shell sed -n '$(PUBLIC_NAMES_SCRIPT)' include/hvprobe.h))

.PHONY: host
host: $(BUILD)/host/hvprobe $(BUILD)/host/libhvprobe.a $(BUILD)/host/libinternal.a ## only the Linux tool and the library

# No LTO, as objcopy cannot hide a name inside LTO's bytecode.
$(BUILD)/host/obj/%.o: %.c $(RULES) | $(BUILD)/.tools-host
	mkdir -p $(@D)
	$(CC) $(HOST_FLAGS) $(WARNINGS) $(FRAME_LIMIT) -fPIC -fno-semantic-interposition \
	    -ffile-prefix-map="$(CURDIR)"=. $(CPPFLAGS) $(CFLAGS) -fno-lto -MMD -MP -c $< -o $@

# Everything but the command, with every name visible. It is for tests, and is not installed.
$(BUILD)/host/libinternal.a: $(filter-out $(BUILD)/host/obj/host/tool/%,$(LINUX_OBJECTS))
	rm -f $@
	$(AR) qcsD $@ $^

# One object with all that the public functions need, in which every other name is local. The
# thunks of 32-bit x86 must stay global, since the linker keeps one copy for the whole program.
$(BUILD)/host/libhvprobe.a: $(BUILD)/host/libinternal.a
	$(CC) $(CFLAGS) -fno-lto -r -nostdlib $(LINUX_PUBLIC_NAMES:%=-Wl,-u,%) $< -o $(@D)/hvprobe.o
	$(OBJCOPY) --wildcard $(LINUX_PUBLIC_NAMES:%=-G %) -G '__x86.get_pc_thunk.*' $(@D)/hvprobe.o
	rm -f $@
	$(AR) qcsD $@ $(@D)/hvprobe.o

$(BUILD)/host/hvprobe: $(LINUX_OBJECTS)
	$(CC) $(CFLAGS) $(LDFLAGS) $^ -o $@
	echo "built $@"
