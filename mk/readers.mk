# The fuzz target `content` also needs the readers of host/read that touch no file.
PURE_READERS := host/base/pool.c $(wildcard host/rebuild/*.c) $(filter-out \
    $(addprefix host/read/,folder.c listing.c load.c loader.c sosreport.c),$(wildcard host/read/*.c))

$(BUILD)/fuzz/bin/content: $(PURE_READERS:%.c=$(BUILD)/fuzz/obj/%.o)
$(BUILD)/property/bin/content: $(PURE_READERS:%.c=$(BUILD)/property/obj/%.o)
