# The program through which ovmf-run.sh asks hvprobe's parser about the options.
.PHONY: runner
runner: $(BUILD)/host/plan-boot

test-programs: runner

$(BUILD)/host/plan-boot: $(patsubst %.c,$(BUILD)/host/obj/%.o,scripts/runner/plan-boot.c $(CORE_SOURCES))
	$(CC) $(CFLAGS) $(LDFLAGS) $^ -o $@
