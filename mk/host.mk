# The Linux tool and its library.
ifeq ($(origin CC),default)
CC := gcc
endif
CFLAGS ?= -O2 -g
HOST_FLAGS := $(COMMON_FLAGS) -D_GNU_SOURCE -D_FILE_OFFSET_BITS=64
HOST_LIBRARY_SOURCES := $(CORE_SOURCES) host/files.c host/linux/input.c \
    $(sort $(wildcard host/base/*.c host/os/*.c host/collect/*.c))
HOST_TOOL_SOURCES := $(filter-out $(HOST_LIBRARY_SOURCES) host/windows/%,$(sort $(wildcard host/*/*.c)))

.PHONY: host
host: $(BUILD)/host/hvprobe $(BUILD)/host/libhvprobe.a ## only the Linux tool and the library

$(BUILD)/host/obj/%.o: %.c $(RULES) | $(BUILD)/.tools-host
	mkdir -p $(@D)
	$(CC) $(HOST_FLAGS) $(WARNINGS) $(FRAME_LIMIT) -fPIC -fno-semantic-interposition \
	    -ffile-prefix-map="$(CURDIR)"=. $(CPPFLAGS) $(CFLAGS) -MMD -MP -c $< -o $@

$(BUILD)/host/libhvprobe.a: $(HOST_LIBRARY_SOURCES:%.c=$(BUILD)/host/obj/%.o)
	rm -f $@
	$(AR) qcsD $@ $^

$(BUILD)/host/hvprobe: $(HOST_TOOL_SOURCES:%.c=$(BUILD)/host/obj/%.o) $(BUILD)/host/libhvprobe.a
	$(CC) $(CFLAGS) $(LDFLAGS) $^ -o $@
	echo "built $@"
