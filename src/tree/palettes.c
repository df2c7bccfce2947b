/* A sprite's colours: the palette that a creature's files share, fitting one, and palette.gpl. */
#include "internal.h"

#include "creaturefs/image/nearest.h"
#include "creaturefs/image/sprite_patch.h"
#include "creaturefs/tree/paint.h"

/* Squared: a recolouring that moves a nudged entry by less has only shuffled the nudge. */
#define SAME_BUT_FOR_A_NUDGE (3 * 4 * 4)

/* An object: sprite files whose colours change together. */
typedef struct {
    Name *files;
    size_t count;
    const Sprite *first;
} Family;

static void family_add(Family *family, Name file, const Sprite *sprite)
{
    APPEND(family, family->files, family->count) = file;
    if (!family->first)
        family->first = object_adopt(family, hold(sprite));
}

/* A frame of one pixel only stands for "nothing". */
static bool has_art(const Sprite *sprite)
{
    for (size_t i = 0; i < sprite->frame_count; i++)
        if (rect_area(sprite->frames[i].box) > 1)
            return true;
    return false;
}

/* The files of a body that have art, if they have `palette`. Without one, they must all have the
 * same. NULL only if something cannot be read just now. */
static Family *family_of_body(Tree *tree, const Creature *creature, const Palette *palette,
                              Error *error)
{
    SCOPED Family *family = NEW(Family);
    for (size_t i = 0; tree->game->palette_use && i < creature->file_count; i++) {
        Name file = creature->files[i].name;
        if (creature->files[i].role != FILE_SPRITE ||
            tree->game->palette_use(tree, creature, file) == PALETTE_APART)
            continue;
        SCOPED Sprite *sprite = tree_sprite_if_sound(tree, (SpriteName){.file = file}, error);
        if (!sprite && is_unreadable(error))
            return NULL;
        if (!sprite || !has_art(sprite))
            continue;
        const Palette *wanted = family->first ? family->first->palette : palette;
        if (sprite->kind->owns_palette && (!wanted || wanted->digest == sprite->palette->digest))
            family_add(family, file, sprite);
        else if (!palette)
            return NEW(Family);
    }
    return hold(family);
}

static bool patch_family(Tree *tree, const Family *family, const ColourEdit *edits, size_t count,
                         Save *save, Error *error)
{
    SCOPED Blob *patch = blob_new();
    for (size_t i = 0; i < count; i++)
        patch_set_colour(patch, edits[i]);
    for (size_t i = 0; i < family->count; i++)
        if (!save_patch(tree, save, (SpriteName){.file = family->files[i]}, patch, error))
            return false;
    return true;
}

/* Fitting */

/* Of a file whose colours the game replaces by index: a file of the same body that has art. */
static Sprite *find_sibling(Tree *tree, Name file, Error *error)
{
    const Creature *creature;
    Answer answer = tree->game->palette_use ? find_owner(tree, file, &creature, error) : ABSENT;
    if (answer == UNREADABLE)
        return NULL;
    bool inherits =
        answer == FOUND && tree->game->palette_use(tree, creature, file) == PALETTE_REPLACED;
    for (size_t i = 0; inherits && i < creature->file_count; i++) {
        SpriteName name = {.file = creature->files[i].name};
        if (tree->game->palette_use(tree, creature, name.file) != PALETTE_REPLACED)
            continue;
        SCOPED Sprite *sibling = tree_sprite_if_sound(tree, name, error);
        if (!sibling && is_unreadable(error))
            return NULL;
        if (sibling && sibling->kind->owns_palette && has_art(sibling))
            return hold(sibling);
    }
    return FAIL_NULL(error, ENOENT, "%s takes its colours from no other file", file);
}

static bool give_first_colours(Tree *tree, Name file, const Sprite *sprite,
                               const Histogram *histogram, Save *save, Error *error)
{
    SCOPED Sprite *sibling = find_sibling(tree, file, error);
    if (!sibling && is_unreadable(error))
        return false;
    ColourEdit edits[PALETTE_INDEXED_MAX];
    size_t count = 0;
    if (sibling)
        for (; count < MIN(sibling->palette->count, COUNT_OF(edits)); count++)
            edits[count] = (ColourEdit){(Pixel)count, sibling->palette->swatches[count].stored};
    else
        count = histogram_fit(histogram, sprite->palette, edits);
    return patch_family(tree, &(Family){&file, 1, sprite}, edits, count, save, error);
}

/* The file, and those of its creature that have its palette and should go on having it. */
static Family *family_of_file(Tree *tree, Name file, const Sprite *sprite, Error *error)
{
    const Creature *creature;
    Answer answer = find_owner(tree, file, &creature, error);
    if (answer == UNREADABLE)
        return NULL;
    Family *family =
        answer == FOUND ? family_of_body(tree, creature, sprite->palette, error) : NEW(Family);
    for (size_t i = 0; family && i < family->count; i++)
        if (family->files[i] == file)
            return family;
    if (family)
        family_add(family, file, sprite);
    return family;
}

/* An indexed picture may have been painted with an entry that is marked as spare. */
static bool withdraw_used_entries(Tree *tree, Name file, Palette *palette, Error *error)
{
    SCOPED Sprite *sprite = tree_sprite_latest(tree, (SpriteName){.file = file}, error);
    for (size_t i = 0; sprite && i < sprite->frame_count; i++) {
        SCOPED Bitmap *frame = sprite_decode(sprite, i, error);
        if (!frame)
            return FAIL_IN(error, "%s", file);
        for (size_t at = 0, area = rect_area(frame->box); at < area; at++)
            palette->swatches[frame->pixels[at]].use = USE_PLAIN;
    }
    return sprite != NULL;
}

static bool give_more_colours(Tree *tree, Name file, const Sprite *sprite,
                              const Histogram *histogram, Save *save, Error *error)
{
    ColourEdit edits[PALETTE_INDEXED_MAX];
    if (!histogram_fit(histogram, sprite->palette, edits))
        return true;
    SCOPED Family *family = family_of_file(save->working, file, sprite, error);
    if (!family)
        return false;
    SCOPED Palette *palette = palette_copy(sprite->palette);
    for (size_t i = 0; i < family->count; i++)
        if (!withdraw_used_entries(tree, family->files[i], palette, error))
            return false;
    return patch_family(tree, family, edits, histogram_fit(histogram, palette, edits), save, error);
}

bool fit_palette(Tree *tree, SpriteName name, const Histogram *histogram, Save *save, Error *error)
{
    SCOPED Sprite *sprite = tree_sprite_latest(tree, name, error);
    if (!sprite)
        return false;
    if (!sprite->palette || !sprite->palette->spare_count)
        return true;
    if (sprite->palette_is_stock)
        return give_first_colours(tree, name.file, sprite, histogram, save, error);
    return give_more_colours(tree, name.file, sprite, histogram, save, error);
}

/* Saving a palette.gpl */

static bool is_near(Colour a, Colour b)
{
    return colour_distance(a, b) <= SAME_BUT_FOR_A_NUDGE;
}

/* What to store for a line. A file with no frames yet takes a stranger's palette as it is. */
static Colour colour_meant(const GplEntry *entry, const Swatch *old, bool has_frames)
{
    bool is_shadow = old->role == ROLE_SHADOW;
    if (is_shadow && same_rgb(entry->colour, (Colour){0}))
        return entry->colour;
    if (entry->has_stored && (is_shadow || is_near(entry->colour, entry->stored)))
        return entry->stored;
    bool is_nudged = !same_rgb(old->colour, old->stored);
    if (has_frames && (is_shadow || (is_nudged && is_near(entry->colour, old->colour))))
        return old->stored;
    return entry->colour;
}

static void warn_of_shadow(const GplEntry *entries, const Palette *old, const Palette *now,
                           Save *save)
{
    Pixel index = now->shadow;
    const Swatch *shadow = &now->swatches[index];
    if (shadow->role != ROLE_SHADOW)
        return;
    Colour stored = shadow->stored;
    if (!same_rgb(stored, old->swatches[index].stored) && !same_rgb(stored, (Colour){0}))
        save_warn(save, "entry %u, the shadow, is now %u %u %u; the game needs it exactly black",
                  index, stored.r, stored.g, stored.b);
    else if (!is_near(entries[index].colour, shadow->colour) &&
             !same_rgb(entries[index].colour, stored))
        save_warn(save, "entry %u is the shadow, which the game needs black, so it was not changed",
                  index);
}

static bool recolour(Tree *tree, const Family *family, Save *save, Error *error)
{
    const Palette *old = family->first->palette;
    SCOPED GplEntry *entries = object_new(old->count * sizeof *entries);
    if (!gpl_read(save->content, entries, old->count, error))
        return false;
    SCOPED ColourEdit *edits = object_new(old->count * sizeof *edits);
    size_t count = 0;
    bool is_ignored = false;
    for (Pixel i = 0; i < old->count; i++) {
        Colour colour = colour_meant(&entries[i], &old->swatches[i], family->first->frame_count);
        if (same_rgb(colour, old->swatches[i].stored))
            continue;
        edits[count++] = (ColourEdit){i, colour};
        is_ignored |= old->swatches[i].range && family->first->frame_count;
    }
    /* A save that changes nothing but the shadow is no recolouring, and means what it says. */
    Colour shadow = entries[old->shadow].colour;
    if (!count && old->swatches[old->shadow].role == ROLE_SHADOW &&
        !is_near(shadow, old->swatches[old->shadow].colour))
        edits[count++] = (ColourEdit){old->shadow, shadow};
    if (is_ignored)
        save_warn(save, "these are false colours, which the game replaces by each creature's own, "
                        "so it will look as it did");
    if (!patch_family(tree, family, edits, count, save, error))
        return false;
    SCOPED Sprite *now = tree_sprite_latest(tree, (SpriteName){.file = family->files[0]}, error);
    if (now && now->palette)
        warn_of_shadow(entries, old, now->palette, save);
    return now != NULL;
}

/* _sprites/<FILE>/palette.gpl */

static Blob *read_sprite_palette(Tree *tree, const Node *node, Error *error)
{
    SCOPED Sprite *sprite = tree_sprite(tree, (SpriteName){.file = node->key.subject}, error);
    return sprite ? gpl_write(sprite->palette, node->key.subject) : NULL;
}

static bool save_sprite_palette(Tree *tree, const Node *node, Save *save, Error *error)
{
    Name file = node->key.subject;
    SCOPED Sprite *sprite = tree_sprite(tree, (SpriteName){.file = file}, error);
    if (!sprite)
        return false;
    if (!sprite->kind->owns_palette || !sprite->palette)
        return FAIL(error, EACCES, "this palette is not the sprite's own, so it is read only");
    return recolour(tree, &(Family){&file, 1, sprite}, save, error);
}

void list_sprite_palette(const Sprite *sprite, Key key, Listing *listing)
{
    static const NodeKind fixed = {.read = read_sprite_palette};
    static const NodeKind own = {
        .read = read_sprite_palette, .save = save_sprite_palette, .style = SAVED_AS_TEXT};
    if (sprite->palette)
        listing_add(listing, "palette.gpl",
                    (Node){sprite->kind->owns_palette ? &own : &fixed, .key = key});
}

/* <creature>/palette.gpl */

static Family *shared_palette(Tree *tree, const Key *key, Error *error)
{
    const Creature *creature = tree_creature(tree, key, error);
    if (!creature)
        return NULL;
    SCOPED Family *family = family_of_body(tree, creature, NULL, error);
    if (family && !family->count)
        return FAIL_NULL(error, ENOENT, "the files of %s share no palette", key->subject);
    return hold(family);
}

static Blob *read_creature_palette(Tree *tree, const Node *node, Error *error)
{
    SCOPED Family *family = shared_palette(tree, &node->key, error);
    return family ? gpl_write(family->first->palette, node->key.subject) : NULL;
}

static bool save_creature_palette(Tree *tree, const Node *node, Save *save, Error *error)
{
    SCOPED Family *family = shared_palette(tree, &node->key, error);
    return family && recolour(tree, family, save, error);
}

bool list_creature_palette(Tree *tree, const Key *key, Listing *listing, Error *error)
{
    static const NodeKind kind = {
        .read = read_creature_palette, .save = save_creature_palette, .style = SAVED_AS_TEXT};
    if (key->variant)
        return true;
    SCOPED Family *family = shared_palette(tree, key, error);
    if (family)
        listing_add(listing, "palette.gpl", (Node){&kind, .key = *key});
    return family || !is_unreadable(error);
}
