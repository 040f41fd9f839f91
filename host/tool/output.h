/* --output: the reports stream into a draft, which replaces the file at the end if it is whole. */
#ifndef HVP_HOST_TOOL_OUTPUT_H
#define HVP_HOST_TOOL_OUTPUT_H

#include "judged.h"
#include "paths.h"

/* Start it zeroed. Its pool must outlive hvp_os_finish. */
typedef struct output_files {
    path_table paths;
    struct output_file *newest, *open;
    const char *why_incomplete; /* set it if a report is missing; then no file is replaced */
} output_files;

/* Adds a line to the file that the machine's options name. A failure is told at the end. */
void add_to_output(output_files *files, const judged_machine *machine);

hvp_exit finish_output(output_files *files);

#endif
