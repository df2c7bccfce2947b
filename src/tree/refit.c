/* A new sprite file's palette is fitted to all the pictures of the batch that fills it. Each has to
 * be stored as it arrives, so they are kept, and the batch's last save makes the file anew. */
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
} NewFrame;

struct Refit {
    NewFrame **list; /* in the order of their saves */
    size_t count;
    size_t size;
};

Refit *refit_new(void)
{
    return NEW(Refit);
}

static bool has_file(const Refit *refit, Name file)
{
    for (size_t i = refit ? refit->count : 0; i--;)
        if (refit->list[i]->file == file)
            return true;
    return false;
}

bool refit_wants(const Refit *refit, Tree *tree, const SaveRequest *request)
{
    SpriteName name = {.file = request->node.key.subject};
    if (request->node.kind != &new_frame_file)
        return false;
    if (has_file(refit, name.file))
        return true;
    Error stays_as_stored;
    SCOPED Sprite *shown = tree_sprite(tree, name, &stays_as_stored);
    SCOPED Sprite *latest = tree_sprite_latest(tree, name, &stays_as_stored);
    return shown && latest && shown->palette_is_stock && latest->palette_is_stock;
}

void refit_add(Refit *refit, const SaveRequest *request)
{
    NewFrame *frame = NEW(NewFrame);
    *frame = (NewFrame){request->node.key.subject, request->node.index,
                        object_adopt(frame, text_format("%s", request->path)),
                        object_adopt(frame, blob_copy(request->content))};
    APPEND(refit, refit->list, refit->count) = object_adopt(refit, frame);
    refit->size += request->content.size;
}

bool refit_must_finish(const Refit *refit, const SaveRequest *request, const Change *change)
{
    if (request->node.kind == &new_frame_file)
        return refit->size > LIMIT_RESOURCE;
    if (!request->node.kind || request->node.kind->style != SAVED_AS_PICTURE)
        return true;
    SCOPED Strings *written = store_written(change->working->store);
    for (size_t i = 0; i < written->count; i++)
        if (has_file(refit, written->items[i]))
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

static bool count_colours(Tree *tree, const NewFrame *frame, Map *histograms, Error *error)
{
    Histogram *histogram = histogram_for(tree, histograms, frame->file, error);
    if (!histogram)
        return false;
    SCOPED Picture *picture = picture_read(bytes_of(frame->content), error);
    if (picture)
        histogram_add(histogram, picture);
    return picture != NULL;
}

typedef struct {
    const NewFrame *frame;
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
    Cel cel = {.sprite.file = job->frame->file, .frame = job->frame->frame};
    if (!map_get(job->restarted, key_of(cel.sprite.file)) &&
        !restart(save, cel.sprite.file, job->histograms, error))
        return false;
    map_put(job->restarted, key_of(cel.sprite.file), job->frame);
    SCOPED Picture *picture = picture_read(save->content, error);
    if (!picture)
        return false;
    SCOPED Painting *painting = match_new_frame(save->shown, cel, picture, error);
    return painting && put_painting(save->shown, painting, save, error);
}

bool refit_finish(const Refit *refit, Tree *tree, Error *error)
{
    if (!refit->count || !store_in_batch(tree->store))
        return true;
    SCOPED Map *histograms = map_new(), *restarted = map_new();
    for (size_t i = 0; i < refit->count; i++)
        if (!count_colours(tree, refit->list[i], histograms, error))
            return false;
    SCOPED Change *change = change_begin(tree);
    for (size_t i = 0; i < refit->count; i++) {
        const NewFrame *frame = refit->list[i];
        SaveRequest request = {.path = frame->path, .content = bytes_of(frame->content)};
        Redraw job = {frame, histograms, restarted};
        if (!change_edit(change, &request, redraw, &job, error))
            return false;
    }
    return change_store(change, refit->list[0]->path, COMMIT_IN_BATCH, error);
}
