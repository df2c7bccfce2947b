/* sequence.ini: where a folder's frames are stored, and for some sequences the way to reorder them.
 */
#include "internal.h"

#include "creaturefs/base/hash.h"
#include "creaturefs/base/text.h"
#include "creaturefs/tree/picture_lists.h"

#include <string.h>

enum { FILE_KEY, CYCLE_KEY, MIRRORED_KEY, TIMING_KEY, FRAMES_KEY, KEY_COUNT };

static const char *const keys[KEY_COUNT] = {"file", "cycle", "mirrored", "frame-ms", "frames"};

static void print_files(const Sequence *sequence, Blob *value)
{
    SCOPED Map *seen = map_new();
    for (size_t i = 0; i < sequence->cel_count; i++) {
        Name file = sequence->cels[i].sprite.file;
        if (sequence->cels[i].role != CEL_TWIN && !map_get(seen, key_of(file)))
            blob_printf(value, "%s%s", value->size ? "," : "", file);
        map_put(seen, key_of(file), file);
    }
}

/* One number, unless the steps differ. */
static void print_timing(const Sequence *sequence, Blob *value)
{
    size_t count = MIN(sequence->step_count, 1);
    for (size_t i = 1; i < sequence->step_count; i++)
        if (sequence->steps[i].milliseconds != sequence->steps[0].milliseconds)
            count = sequence->step_count;
    for (size_t i = 0; i < count; i++)
        blob_printf(value, i ? ",%.0f" : "%.0f", sequence->steps[i].milliseconds);
}

static void print_frames(const Sequence *sequence, Blob *value)
{
    for (size_t i = 0; i < sequence->step_count; i++) {
        const Step *step = &sequence->steps[i];
        long long frame = step->cel_count ? (long long)sequence->cels[step->first_cel].frame : -1;
        blob_append_text(value, i ? "," : "");
        blob_decimal(value, frame, 0);
    }
}

static Blob *value_of(const Sequence *sequence, size_t key)
{
    Blob *value = blob_new();
    if (key == FILE_KEY)
        print_files(sequence, value);
    else if (key == CYCLE_KEY)
        blob_printf(value, "%s", sequence->cycle ? sequence->cycle : "");
    else if (key == MIRRORED_KEY)
        blob_printf(value, "%d", sequence->cel_count && sequence->cels[0].mirrored);
    else if (key == TIMING_KEY)
        print_timing(sequence, value);
    else
        print_frames(sequence, value);
    return value;
}

static bool is_editable(const Node *node, const Sequence *sequence)
{
    return sequence->frames_are_editable && node->sequence->find_tracks;
}

static const char *comment_for(const Tree *tree, const Node *node, const Sequence *sequence)
{
    const ResourceType *type = sequence->cel_count
                                   ? resource_type(tree->game->types, sequence->cels[0].sprite.file)
                                   : NULL;
    if (type && !type->is_sprite)
        return "; What these frames are rendered from. Read only.";
    if (!is_editable(node, sequence))
        return "; Where these frames are stored: frames= has their numbers in /_sprites/<file>. "
               "Read only.";
    return "; Where these frames are stored: frames= has their numbers in /_sprites/<file>.\n"
           "; Edit that line to reorder, repeat, add or drop frames. The others are read only.";
}

static Blob *print(const Tree *tree, const Node *node, const Sequence *sequence)
{
    Blob *text = blob_new();
    if (is_editable(node, sequence))
        ini_begin(text);
    blob_printf(text, "%s\n[sequence]\n", comment_for(tree, node, sequence));
    for (size_t key = 0; key < KEY_COUNT; key++) {
        SCOPED Blob *value = value_of(sequence, key);
        ini_put(text, keys[key], "%s", blob_text(value));
    }
    if (is_editable(node, sequence))
        ini_end(text);
    return text;
}

static Blob *read_ini(Tree *tree, const Node *node, Error *error)
{
    SCOPED Sequence *sequence = sequence_of(tree, node, FOR_FRAMES, error);
    return sequence ? print(tree, node, sequence) : NULL;
}

static bool stat_ini(Tree *tree, const Node *node, Facts *facts, Error *error)
{
    SCOPED Sequence *sequence = sequence_of(tree, node, FOR_FRAMES, error);
    if (!sequence)
        return false;
    SCOPED Blob *text = print(tree, node, sequence);
    *facts = (Facts){text->size, hash_bytes(0, bytes_of(text)), is_editable(node, sequence)};
    return true;
}

/* An object. */
typedef struct {
    const Sequence *sequence;
    unsigned lines[KEY_COUNT];
    uint32_t *frames;
    size_t count;
} TypedSequence;

static bool read_frames(TypedSequence *typed, char *list, Error *error)
{
    while (list) {
        const char *item = text_trim(text_split(&list, ','));
        long long frame;
        if (!text_to_integer(item, &frame) || frame < -1 || frame >= NO_FRAME)
            return FAIL(error, EINVAL, "frames: \"%.40s\" is not a frame number", item);
        APPEND(typed, typed->frames, typed->count) = frame < 0 ? NO_FRAME : (uint32_t)frame;
    }
    return true;
}

static bool read_entry(void *context, const IniEntry *entry, Error *error)
{
    TypedSequence *typed = context;
    if (!entry->key)
        return strcasecmp(entry->section, "sequence") == 0 ||
               FAIL(error, EINVAL, "[%.40s] is unknown: the only section is [sequence]",
                    entry->section);
    size_t key = 0;
    while (key < KEY_COUNT && strcasecmp(entry->key, keys[key]) != 0)
        key++;
    if (key == KEY_COUNT)
        return FAIL(error, EINVAL, "%.40s is an unknown key; did you mean frames?", entry->key);
    if (typed->lines[key])
        return FAIL(error, EINVAL, "%s is given twice, first on line %u", keys[key],
                    typed->lines[key]);
    typed->lines[key] = entry->line;
    if (key == FRAMES_KEY)
        return read_frames(typed, entry->value, error);
    SCOPED Blob *value = value_of(typed->sequence, key);
    return strcasecmp(text_unescape(entry->value), text_unescape(blob_text(value))) == 0 ||
           FAIL(error, EINVAL, "%s is read only, and must stay %s", keys[key],
                (const char *)value->data);
}

/* A step that shows nothing is printed as -1, whatever its list has. */
static bool is_unchanged(const TypedSequence *typed)
{
    const Sequence *sequence = typed->sequence;
    bool same = typed->count == sequence->step_count;
    for (size_t i = 0; same && i < typed->count; i++) {
        const Step *step = &sequence->steps[i];
        same = typed->frames[i] ==
               (step->cel_count ? sequence->cels[step->first_cel].frame : NO_FRAME);
    }
    return same;
}

static bool save_ini(Tree *tree, const Node *node, Save *save, Error *error)
{
    SCOPED Sequence *sequence = sequence_of(tree, node, FOR_FRAMES, error);
    if (!sequence)
        return false;
    if (!is_editable(node, sequence))
        return FAIL(error, EACCES, "the order of these frames cannot be edited here");
    SCOPED TypedSequence *typed = NEW(TypedSequence);
    typed->sequence = sequence;
    if (!ini_read(save->content, INI_STRICT, read_entry, typed, error))
        return false;
    if (!typed->count)
        return FAIL_LINE(error, 1, "the line frames= is missing");
    if (is_unchanged(typed) ||
        save_frame_numbers(tree, node, (Numbers){typed->frames, typed->count}, save, error))
        return true;
    error_prefix(error, "%s", keys[FRAMES_KEY]);
    error->line = typed->lines[FRAMES_KEY];
    return false;
}

const NodeKind sequence_ini_file = {.stat = stat_ini,
                                    .read = read_ini,
                                    .save = save_ini,
                                    .prove = ini_prove,
                                    .style = SAVED_AS_TEXT};
