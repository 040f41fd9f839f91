#include "walk.h"

#include <errno.h>

#include "../os/files.h"
#include "../read/load.h"
#include "../read/names.h"
#include "progress.h"

enum {
    DEEPEST_FOLDER = 8
};

typedef struct walk {
    hvp_loader *loader;
    hvp_machine_visitor *visit;
    void *context;
    hvp_progress progress;
    bool among_several;
    size_t visited;
} walk;

/* A folder of machines that is being gone through. */
typedef struct level {
    walk *walk;
    const char *path;
    size_t depth;
} level;

static void visit_loaded(walk *state, const char *path, bool refused)
{
    const hvp_visited input = {path, hvp_loaded_facts(state->loader),
                               refused ? state->loader->error : NULL, state->among_several};
    if (refused || state->progress.shares_screen)
        hvp_hide_progress(&state->progress);
    state->visit(state->context, &input);
    state->visited++;
}

static void refuse(walk *state, const char *path, const char *fault)
{
    hvp_refuse_path(state->loader, path, fault);
    visit_loaded(state, path, true);
}

static hvp_entry_visitor visit_entry;

static void visit_folder(walk *state, const char *path, size_t depth)
{
    level folder = {state, path, depth};
    size_t visited = state->visited;
    state->among_several = true;
    state->progress.total += state->loader->entry_count - 1;
    int error = hvp_list_sorted(path, visit_entry, &folder);
    if (error)
        refuse(state, path, hvp_os_error_text(error));
    else if (state->visited == visited)
        refuse(state, path, "nothing in this folder is recognised as a machine's facts");
}

/* `entry` is NULL for a path that the user gave. */
static void visit_path(walk *state, const char *path, const hvp_entry *entry, size_t depth)
{
    size_t index;
    if (entry && entry->kind == HVP_FILE_SPECIAL) { /* a pipe might never end */
        refuse(state, path, "not a regular file");
        hvp_advance_progress(&state->progress);
        return;
    }
    hvp_load_result result = hvp_load_machine(state->loader, path);
    bool may_descend = !entry || (!entry->is_link && depth < DEEPEST_FOLDER);
    if (result == HVP_LOAD_EACH_ENTRY && may_descend) {
        visit_folder(state, path, depth + 1);
        return;
    }
    /* Notes and spreadsheets may lie between the captures. */
    bool is_bystander = entry && result == HVP_LOAD_UNRECOGNISED &&
                        hvp_compare_name(entry->name, &index) == HVP_NAME_UNLIKE;
    if (result == HVP_LOAD_EACH_ENTRY)
        refuse(state, path,
               "a folder of machines that is a link, or lies this deep, is not "
               "entered; give it to --from itself");
    else if (!is_bystander)
        visit_loaded(state, path, result != HVP_LOADED);
    hvp_advance_progress(&state->progress);
}

static int visit_entry(void *context, const hvp_entry *entry)
{
    const level *folder = context;
    if (hvp_is_ignored_name(entry->name))
        return 0;
    hvp_pool pool = {0};
    const char *path = hvp_join_path(&pool, folder->path, entry->name);
    int error = path ? 0 : ENOMEM;
    if (path)
        visit_path(folder->walk, path, entry, folder->depth);
    hvp_pool_free(&pool);
    return error;
}

void hvp_walk_inputs(const char *const *paths, size_t count, bool quiet, hvp_machine_visitor *visit,
                     void *context)
{
    static hvp_loader loader;
    walk state = {&loader, visit, context, .among_several = count > 1};
    hvp_start_progress(&state.progress, count, quiet);
    for (size_t i = 0; i < count; i++)
        visit_path(&state, paths[i], NULL, 0);
    hvp_hide_progress(&state.progress);
    hvp_free_loader(&loader);
}
