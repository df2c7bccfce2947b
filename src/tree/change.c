/* From a path and its content to the working copies, and from those to the store. */
#include "internal.h"

#include "creaturefs/base/log.h"
#include "creaturefs/base/path.h"
#include "creaturefs/base/text.h"
#include "creaturefs/tree/change.h"

#include <string.h>

static void destroy(void *change)
{
    drop(((Change *)change)->shown);
}

Change *change_begin(Tree *shown)
{
    Change *change = NEW(Change);
    SCOPED Store *fork = store_fork(shown->store);
    change->working = object_adopt(change, tree_view(shown, fork, fork));
    change_compare_with(change, shown);
    object_on_destroy(change, destroy);
    return change;
}

Tree *change_snapshot(const Change *change)
{
    SCOPED Store *fork = store_fork(change->working->store);
    return tree_view(change->working, fork, fork);
}

void change_compare_with(Change *change, Tree *shown)
{
    if (change->shown && change->shown->store == shown->store)
        return;
    drop(change->shown);
    change->shown = tree_view(shown, shown->store, change->working->store);
}

/* A save of a whole folder may have named a file in it already. */
static char *behind_path(const char *path, const char *warning)
{
    if (path_is_within(warning, path))
        return text_format("%s", warning);
    return text_format("%s: %s", path, warning);
}

bool change_edit(Change *change, SaveRequest *request, ChangeEdit edit, void *context, Error *error)
{
    Store *working = change->working->store;
    SCOPED Save *save = NEW(Save);
    *save = (Save){request->content,
                   request->path,
                   change->shown,
                   change->working,
                   .repeated = request->repeated,
                   .watcher = change->watcher};
    request->changed = false;
    if (!edit(save, context, error)) {
        store_roll_back(working, 0);
        return FAIL_IN(error, "%s", request->path);
    }
    request->changed = store_mark(working) != 0;
    request->difference = save->difference;
    request->is_worth_keeping = save->is_worth_keeping;
    store_forget_marks(working);
    for (size_t i = 0; (request->changed || save->has_remarks) && i < save->warning_count; i++)
        APPEND(change, change->warnings, change->warning_count) =
            object_adopt(change, behind_path(request->path, save->warnings[i]));
    return true;
}

/* Finding what a path means */

Answer tree_find_target(Tree *tree, const Node *folder, const char *name, NodeType type,
                        Node *target, Error *error)
{
    Answer answer = tree_lookup(tree, folder, name, target, error);
    if (answer == ABSENT && folder->kind->admit)
        answer = folder->kind->admit(tree, folder, name, type, target, error);
    if (answer == UNREADABLE)
        return UNREADABLE;
    return answer == FOUND && target->kind->type == type ? FOUND : ABSENT;
}

static Answer find_path(Tree *tree, SaveRequest *request, Error *error)
{
    const char *name = path_base(request->path);
    SCOPED char *above =
        text_copy((Bytes){(const uint8_t *)request->path, (size_t)(name - request->path)});
    Node folder;
    Answer answer = tree_find(tree, above, &folder, error);
    if (answer != FOUND)
        return answer;
    return tree_find_target(tree, &folder, name, request->type, &request->node, error);
}

/* Sets the request's node, and returns the tree that it is saved in. Borrowed. */
static Tree *find_node(const Change *change, SaveRequest *request, Error *error)
{
    Answer answer = find_path(change->shown, request, error);
    if (answer == FOUND && holds_pictures(request->node.kind))
        return change->shown;
    if (answer != UNREADABLE)
        answer = find_path(change->working, request, error);
    if (answer == FOUND)
        return change->working;
    if (answer != UNREADABLE)
        error_set(error, ENOENT, "the game has nothing that is saved under this name");
    return NULL;
}

Answer tree_next_in_turn(Tree *tree, const Node *folder, const Strings *waiting, size_t *next,
                         Error *error)
{
    size_t lowest = SIZE_MAX;
    for (size_t i = 0; i < waiting->count; i++) {
        size_t number;
        Node target;
        if (!is_frame_name(waiting->items[i], &number) || number >= lowest)
            continue;
        Answer answer =
            tree_find_target(tree, folder, waiting->items[i], NODE_FILE, &target, error);
        if (answer == UNREADABLE)
            return UNREADABLE;
        if (answer == FOUND) {
            lowest = number;
            *next = i;
        }
    }
    return lowest == SIZE_MAX ? ABSENT : FOUND;
}

/* Saving */

Proof tree_prove(const Node *node, Bytes content)
{
    return node->kind->prove ? node->kind->prove(content) : PROOF_NONE;
}

static bool check_proof(const Node *node, Bytes content, Error *error)
{
    if (tree_prove(node, content) != PROOF_CUT_SHORT)
        return true;
    const char *how_known =
        node->kind->style == SAVED_AS_TEXT
            ? ": it has the comment \"creaturefs: begin\" and lacks \"creaturefs: end\""
            : "";
    return FAIL(error, EINVAL, "it is cut short after %zu bytes%s", content.size, how_known);
}

typedef struct {
    const Change *change;
    SaveRequest *request;
} PathSave;

static bool save_path(Save *save, void *context, Error *error)
{
    const PathSave *path = context;
    Tree *tree = find_node(path->change, path->request, error);
    if (!tree)
        return false;
    const Node *node = &path->request->node;
    if (!check_proof(node, save->content, error))
        return false;
    if (!node->kind->save)
        return FAIL(error, EACCES, "it is made from other files, and read only");
    return node->kind->save(tree, node, save, error);
}

bool change_save(Change *change, SaveRequest *request, Error *error)
{
    return change_edit(change, request, save_path, &(PathSave){change, request}, error);
}

bool change_forecast(Change *change, Error *error)
{
    Tree *working = change->working;
    Store *latest = store_latest(working->store);
    SCOPED Tree *before = tree_view(working, latest, latest);
    SCOPED Strings *changed = store_differences(working->store, error);
    Strings *found = object_adopt(change, NEW(Strings));
    if (!changed || !forecast_change(before, working, changed, found, error))
        return false;
    for (size_t i = 0; i < found->count; i++)
        APPEND(change, change->warnings, change->warning_count) = found->items[i];
    return true;
}

void change_log_warnings(const Change *change)
{
    for (size_t i = 0; i < change->warning_count; i++)
        log_line(LOG_WARNING, "%s", change->warnings[i]);
}

bool change_store(Change *change, const char *title, CommitMode mode, Error *error)
{
    if (mode == COMMIT_ALONE && !change_forecast(change, error))
        return false;
    if (!store_commit(change->working->store, title, mode, error))
        return false;
    change_log_warnings(change);
    return true;
}
