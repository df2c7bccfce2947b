/* How a save writes into the working copies of its change. */
#include "internal.h"

#include "creaturefs/image/sprite_patch.h"
#include "creaturefs/store/working.h"

bool save_put(Save *save, Name resource, const Blob *content, Error *error)
{
    return save_put_part(save, resource, 0, content, error);
}

bool save_put_part(Save *save, Name resource, size_t part, const Blob *content, Error *error)
{
    SCOPED const Blob *given = content;
    Store *working = save->working->store;
    size_t mark = store_mark(working);
    if (!store_put(working, resource, given, error))
        return false;
    if (save->watcher && store_mark(working) != mark)
        save->watcher->hear_put(save->watcher->context, resource, part);
    return true;
}

bool save_patch(Tree *tree, Save *save, SpriteName name, const Blob *patch, Error *error)
{
    Store *working = save->working->store;
    if (!patch->size)
        return true;
    if (!store_patch(working, name.file, bytes_of(patch), error))
        return false;
    SCOPED SpriteEdits *edits = latest_edits(tree, name, error);
    if (!edits)
        return false;
    const SpriteKind *kind = edits->sprite->kind;
    if (kind->check && !kind->check(edits->sprite, edits, error))
        return FAIL_IN(error, "%s", name.file);
    if (save->watcher)
        save->watcher->hear_patch(save->watcher->context, name.file, edits,
                                  store_copy_of(working, name.file)->patch_size - patch->size);
    /* Only the format knows what new colours or flags mean for the frames that later saves add. */
    if (edits->colour_count || edits->has_flags)
        return store_apply_patch(working, name.file, error);
    return true;
}

void save_warn(Save *save, const char *format, ...)
{
    Blob *text = object_adopt(save, blob_new());
    BLOB_PRINT_REST(text, format);
    APPEND(save, save->warnings, save->warning_count) = blob_text(text);
}
