/* From a saved file to a change in the store. */
#include "internal.h"

#include "creaturefs/base/log.h"

void save_put(Save *save, Name resource, const Blob *content)
{
    APPEND(save, save->edits, save->edit_count) = (Edit){resource, object_adopt(save, content)};
}

void save_warn(Save *save, const char *format, ...)
{
    Blob *text = object_adopt(save, blob_new());
    BLOB_PRINT_REST(text, format);
    APPEND(save, save->warnings, save->warning_count) = blob_text(text);
}

static bool holds(Blob *(*read)(Store *, Name, Error *), Store *store, const Edit *edit)
{
    Error absent;
    SCOPED Blob *old = read(store, edit->name, &absent);
    return old && bytes_equal(bytes_of(old), bytes_of(edit->content));
}

/* An INI that is copied back unchanged amid pictures must not end their batch. */
static bool changes_something(Store *store, const Save *save, bool is_picture)
{
    for (size_t i = 0; i < save->edit_count; i++)
        if (!holds(store_read_latest, store, &save->edits[i]) ||
            (!is_picture && !holds(store_read, store, &save->edits[i])))
            return true;
    return false;
}

static bool attempt(Tree *tree, const Node *node, SaveRequest *request, Error *error)
{
    if (!node->kind->save)
        return FAIL(error, EACCES, "it is made from other files, and read only");
    size_t mishaps = file_mishaps();
    SCOPED Save *save = NEW(Save);
    *save =
        (Save){.content = request->content, .path = request->path, .repeated = request->repeated};
    if (!node->kind->save(tree, node, save, error))
        return false;
    if (file_mishaps() != mishaps)
        return FAIL(error, EIO, "one of the game's files could not be read");
    bool is_picture = node->kind->style == SAVED_AS_PICTURE;
    if (request->rehearsal || !changes_something(tree->store, save, is_picture))
        return true;
    if (!is_picture && store_in_batch(tree->store))
        return store_end_batch(tree->store, error) && attempt(tree, node, request, error);
    if (!store_save(tree->store, save->edits, save->edit_count, request->path, is_picture, error))
        return false;
    request->changed = true;
    for (size_t i = 0; i < save->warning_count; i++)
        log_line(LOG_WARNING, "%s: %s", request->path, save->warnings[i]);
    return true;
}

bool tree_save(Tree *tree, const Node *node, SaveRequest *request, Error *error)
{
    return attempt(tree, node, request, error) || FAIL_IN(error, "%s", request->path);
}
