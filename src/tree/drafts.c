/* A new sprite file's palette is fitted to all the pictures of the batch that fills it. Each has to
 * be stored as it arrives, so those are drafts, and the batch's last save makes the file anew. */
#include "internal.h"

#include "creaturefs/base/limits.h"
#include "creaturefs/base/text.h"
#include "creaturefs/image/picture_file.h"
#include "creaturefs/tree/paint.h"

/* An object. */
typedef struct {
    Name file;
    uint32_t frame;
    const char *path;
    const Blob *content;
} Draft;

struct Drafts {
    Draft **list; /* in the order of their saves */
    size_t count;
    size_t size;
};

Drafts *drafts_new(void)
{
    return NEW(Drafts);
}

static bool has_file(const Drafts *drafts, Name file)
{
    for (size_t i = drafts ? drafts->count : 0; i--;)
        if (drafts->list[i]->file == file)
            return true;
    return false;
}

bool is_draft(const Drafts *drafts, Tree *tree, const SaveRequest *request)
{
    SpriteName name = {.file = request->node.key.subject};
    if (request->node.kind != &new_frame_file)
        return false;
    if (has_file(drafts, name.file))
        return true;
    Error stays_as_stored;
    SCOPED Sprite *shown = tree_sprite(tree, name, &stays_as_stored);
    SCOPED Sprite *latest = tree_sprite_latest(tree, name, &stays_as_stored);
    return shown && latest && shown->palette_is_stock && latest->palette_is_stock;
}

void drafts_add(Drafts *drafts, const SaveRequest *request)
{
    Draft *draft = NEW(Draft);
    *draft = (Draft){request->node.key.subject, request->node.index,
                     object_adopt(draft, text_format("%s", request->path)),
                     object_adopt(draft, blob_copy(request->content))};
    APPEND(drafts, drafts->list, drafts->count) = object_adopt(drafts, draft);
    drafts->size += request->content.size;
}

bool drafts_must_finish(const Drafts *drafts, const SaveRequest *request, const Change *change)
{
    if (request->node.kind == &new_frame_file)
        return drafts->size > LIMIT_RESOURCE;
    if (!request->node.kind || request->node.kind->style != SAVED_AS_PICTURE)
        return true;
    SCOPED Strings *written = store_written(change->working->store);
    for (size_t i = 0; i < written->count; i++)
        if (has_file(drafts, written->items[i]))
            return true;
    return false;
}

/* The files of one creature get one palette. */
static Histogram *histogram_for(Tree *tree, Map *histograms, Name file, Error *error)
{
    const Creature *creature;
    Answer answer = find_owner(tree, file, &creature, error);
    if (answer == UNREADABLE)
        return NULL;
    uint64_t key = key_of(answer == FOUND ? creature->id : file);
    if (!map_get(histograms, key))
        map_put(histograms, key, object_adopt(histograms, histogram_new()));
    return map_get(histograms, key);
}

static bool count_colours(Tree *tree, const Draft *draft, Map *histograms, Error *error)
{
    Histogram *histogram = histogram_for(tree, histograms, draft->file, error);
    if (!histogram)
        return false;
    SCOPED Picture *picture = picture_read(bytes_of(draft->content), error);
    if (picture)
        histogram_add(histogram, picture);
    return picture != NULL;
}

typedef struct {
    const Draft *draft;
    Map *histograms, *restarted;
} Redraw;

static bool restart(Save *save, Name file, Map *histograms, Error *error)
{
    /* The batch goes on showing the file as it was before. */
    Blob *blank = store_read(save->shown->store, file, error);
    if (!blank || !save_put(save, file, blank, error))
        return false;
    const Histogram *histogram = histogram_for(save->shown, histograms, file, error);
    return histogram &&
           fit_palette(save->shown, (SpriteName){.file = file}, histogram, save, error);
}

static bool redraw(Save *save, void *context, Error *error)
{
    const Redraw *job = context;
    Cel cel = {.sprite.file = job->draft->file, .frame = job->draft->frame};
    if (!map_get(job->restarted, key_of(cel.sprite.file)) &&
        !restart(save, cel.sprite.file, job->histograms, error))
        return false;
    map_put(job->restarted, key_of(cel.sprite.file), job->draft);
    SCOPED Picture *picture = picture_read(save->content, error);
    if (!picture)
        return false;
    SCOPED Painting *painting = match_new_frame(save->shown, cel, picture, error);
    return painting && put_painting(save->shown, painting, save, error);
}

bool drafts_finish(const Drafts *drafts, Tree *tree, Error *error)
{
    if (!drafts->count || !store_in_batch(tree->store))
        return true;
    SCOPED Map *histograms = map_new(), *restarted = map_new();
    for (size_t i = 0; i < drafts->count; i++)
        if (!count_colours(tree, drafts->list[i], histograms, error))
            return false;
    SCOPED Change *change = change_begin(tree);
    for (size_t i = 0; i < drafts->count; i++) {
        const Draft *draft = drafts->list[i];
        SaveRequest request = {.path = draft->path, .content = bytes_of(draft->content)};
        Redraw job = {draft, histograms, restarted};
        if (!change_edit(change, &request, redraw, &job, error))
            return false;
    }
    return change_store(change, drafts->list[0]->path, COMMIT_IN_BATCH, error);
}
