/* animation.aseprite: a reel with a tag for each animation. */
#include "files.h"
#include "reel.h"

#include "creaturefs/base/hash.h"
#include "creaturefs/base/limits.h"
#include "creaturefs/image/aseprite.h"
#include "creaturefs/tree/picture_lists.h"

#include <math.h>
#include <string.h>
#include <strings.h>

/* Serving */

/* An object. */
typedef struct {
    Tree *tree;
    const Reel *reel;
    AsepriteOutline outline;
    size_t size;
    uint64_t stamp;
} ServedAseprite;

static unsigned duration_of(const Step *step)
{
    return (unsigned)fmin(fmax(nearbyint(step->milliseconds), 1), UINT16_MAX);
}

/* Equal for steps that show the same stored frames in the same places. */
static uint64_t step_key(const Sequence *sequence, const Step *step)
{
    uint64_t key = 0;
    for (size_t i = step->first_cel; i < step->first_cel + step->cel_count; i++) {
        const Cel *cel = &sequence->cels[i];
        if (cel->role != CEL_TWIN)
            key = hash_mix(hash_pointer(hash_mix(key, cel->frame), cel->sprite.file),
                           (uint64_t)(uint32_t)cel->dx << 32 | (uint32_t)cel->dy);
    }
    return key;
}

static void add_animation(ServedAseprite *served, const ReelAnimation *animation, Map *originals)
{
    AsepriteOutline *outline = &served->outline;
    const Sequence *sequence = animation->sequence;
    outline->tags[outline->tag_count++] =
        (AsepriteTag){animation->name, outline->frame_count, sequence->step_count, true};
    for (const Step *step = sequence->steps; step < sequence->steps + sequence->step_count;
         step++) {
        AsepriteFrame *frame = &outline->frames[outline->frame_count++];
        uint64_t key = step_key(sequence, step);
        const AsepriteFrame *original = map_get(originals, key);
        if (!original) {
            original = frame;
            map_put(originals, key, frame);
        }
        *frame =
            (AsepriteFrame){step->box, duration_of(step), (size_t)(original - outline->frames)};
        served->stamp = hash_mix(served->stamp, frame->milliseconds);
    }
}

static ServedAseprite *lay_out(Tree *tree, const Node *node, Error *error)
{
    SCOPED ServedAseprite *served = NEW(ServedAseprite);
    const Reel *reel = object_adopt(served, reel_of(tree, node, error));
    if (!reel)
        return NULL;
    AsepriteOutline outline = {reel->canvas, reel->palette, reel->is_indexed,
                               object_alloc(served, reel->step_count, sizeof(AsepriteFrame)),
                               .tags = object_alloc(served, reel->count, sizeof(AsepriteTag))};
    *served = (ServedAseprite){tree, reel, outline, .stamp = reel->stamp};
    SCOPED Map *originals = map_new();
    for (size_t i = 0; i < reel->count; i++)
        add_animation(served, &reel->animations[i], originals);
    served->size = aseprite_size(&served->outline);
    if (served->size > LIMIT_RESOURCE || reel->step_count > LIMIT_ASEPRITE_FRAMES)
        return FAIL_NULL(error, EFBIG,
                         "%s: an Aseprite file of %zu frames and %zu bytes is over the limits",
                         node->key.subject, reel->step_count, served->size);
    return hold(served);
}

static bool stat_aseprite(Tree *tree, const Node *node, Facts *facts, Error *error)
{
    SCOPED ServedAseprite *served = lay_out(tree, node, error);
    if (served)
        *facts = (Facts){served->size, served->stamp, true};
    return served != NULL;
}

static Bitmap *draw_frame(const void *context, size_t frame, Error *error)
{
    const ServedAseprite *served = context;
    const AsepriteTag *tag = served->outline.tags;
    while (frame >= tag->first + tag->count)
        tag++;
    const Sequence *sequence = served->reel->animations[tag - served->outline.tags].sequence;
    return step_draw(served->tree, sequence, &sequence->steps[frame - tag->first], FOR_FRAMES,
                     error);
}

static Blob *read_aseprite(Tree *tree, const Node *node, Error *error)
{
    SCOPED ServedAseprite *served = lay_out(tree, node, error);
    return served ? aseprite_write(&served->outline, draw_frame, served, error) : NULL;
}

/* Saving */

typedef struct {
    const Aseprite *file;
    AsepriteTag tag;
    const ReelAnimation *animation;
} TagRun;

static Picture *picture_of_run(void *context, size_t step, Error *error)
{
    const TagRun *run = context;
    return aseprite_picture(run->file, run->tag.first + step, error);
}

/* The length of "walk/" in "walk/sw", or 0. */
static size_t action_length(const char *name)
{
    const char *slash = strchr(name, '/');
    return slash ? (size_t)(slash + 1 - name) : 0;
}

/* The names that would do. A body has too many to print, so only the tag's own action is given in
 * full, and the others by their first. */
static Blob *list_names(const Reel *reel, const char *tag)
{
    Blob *names = blob_new();
    for (size_t i = 0; i < reel->count; i++) {
        const char *name = reel->animations[i].name;
        size_t action = action_length(name);
        bool is_first = !i || strncmp(name, reel->animations[i - 1].name, action) != 0;
        if (is_first || strncasecmp(name, tag, action) == 0)
            blob_printf(names, "%s%s", i ? ", " : "", name);
        else if (names->data[names->size - 1] != '.')
            blob_printf(names, " ...");
    }
    return names;
}

static bool refuse_tag(const Reel *reel, const char *tag, const char *fault, Error *error)
{
    SCOPED Blob *names = list_names(reel, tag);
    return FAIL(error, EINVAL, "the tag \"%.60s\" %s. Each of these can be a tag, once: %s", tag,
                fault, blob_text(names));
}

static const ReelAnimation *animation_named(const Reel *reel, const char *name)
{
    for (size_t i = 0; i < reel->count; i++)
        if (strcasecmp(reel->animations[i].name, name) == 0)
            return &reel->animations[i];
    return NULL;
}

/* An object: a saved file, cut into its animations. */
typedef struct {
    TagRun *runs;
    size_t count;
} Runs;

static bool add_run(Runs *runs, const Reel *reel, const Aseprite *file, AsepriteTag tag,
                    Error *error)
{
    const ReelAnimation *animation = animation_named(reel, tag.name);
    if (!animation)
        return refuse_tag(reel, tag.name, "names no animation of this file", error);
    for (size_t i = 0; i < runs->count; i++)
        if (runs->runs[i].animation == animation)
            return refuse_tag(reel, tag.name, "is there twice", error);
    APPEND(runs, runs->runs, runs->count) = (TagRun){file, tag, animation};
    return true;
}

static Runs *find_runs(const Reel *reel, const Aseprite *file, Error *error)
{
    SCOPED Runs *runs = NEW(Runs);
    for (size_t i = 0; i < file->tag_count; i++)
        if (!add_run(runs, reel, file, file->tags[i], error))
            return NULL;
    if (file->tag_count)
        return hold(runs);
    if (reel->count > 1) {
        SCOPED Blob *names = list_names(reel, "");
        return FAIL_NULL(error, EINVAL,
                         "it has no tags to say which animation each frame is in. They are: %s",
                         blob_text(names));
    }
    AsepriteTag all = {reel->animations->name, 0, file->frame_count, true};
    APPEND(runs, runs->runs, runs->count) = (TagRun){file, all, reel->animations};
    return hold(runs);
}

static void remark_on_durations(const Runs *runs, Save *save)
{
    for (const TagRun *run = runs->runs; run < runs->runs + runs->count; run++) {
        const Sequence *sequence = run->animation->sequence;
        for (size_t step = 0; step < run->tag.count; step++) {
            size_t frame = run->tag.first + step;
            unsigned given = run->file->milliseconds[frame];
            unsigned games = duration_of(&sequence->steps[MIN(step, sequence->step_count - 1)]);
            if (given == games)
                continue;
            save_remark(
                save,
                "durations are ignored, since the game sets the pace: frame %zu lasts %u ms "
                "there, not %u",
                frame + 1, games, given);
            return;
        }
    }
}

static void remark_on_tags(const Runs *runs, const Aseprite *file, Save *save)
{
    SCOPED bool *is_tagged = object_new(file->frame_count * sizeof *is_tagged);
    for (const TagRun *run = runs->runs; run < runs->runs + runs->count; run++) {
        memset(&is_tagged[run->tag.first], true, run->tag.count);
        if (!run->tag.plays_forward)
            save_remark(save,
                        "the direction and repeats of the tag \"%s\" are ignored, since the "
                        "game plays its frames once, from the first",
                        run->animation->name);
    }
    size_t first = 0, count = 0;
    for (size_t frame = file->frame_count; frame--;) {
        if (!is_tagged[frame]) {
            first = frame;
            count++;
        }
    }
    if (count)
        save_remark(save, "frames that are in no tag are left out: %zu, from frame %zu on", count,
                    first + 1);
}

static bool save_aseprite(Tree *tree, const Node *node, Save *save, Error *error)
{
    SCOPED Reel *reel = reel_of(tree, node, error);
    if (!reel)
        return false;
    SCOPED Aseprite *file = aseprite_read(save->content, error);
    if (!file)
        return false;
    SCOPED Runs *runs = find_runs(reel, file, error);
    if (!runs)
        return false;
    PictureLists lists = {object_alloc(runs, runs->count, sizeof(PictureList)),
                          .count = runs->count};
    for (size_t i = 0; i < runs->count; i++) {
        TagRun *run = &runs->runs[i];
        lists.lists[i] =
            (PictureList){run->animation->folder, run->animation->name, run->tag.count,
                          picture_of_run,         .context = run,       .served = reel->canvas};
    }
    remark_on_durations(runs, save);
    remark_on_tags(runs, file, save);
    save->is_worth_keeping = file->layer_count > 1;
    return save_picture_lists(tree, &lists, save, error);
}

const NodeKind aseprite_file = {.stat = stat_aseprite,
                                .read = read_aseprite,
                                .exporting = EXPORTED_BY_NAME,
                                .save = save_aseprite,
                                .prove = aseprite_prove,
                                .style = SAVED_AS_DOCUMENT};
