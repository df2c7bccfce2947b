#include "mount/saving/stray.h"

#include "creaturefs/base/log.h"
#include "creaturefs/base/text.h"
#include "creaturefs/tree/animation_files.h"
#include "creaturefs/tree/burst.h"
#include "mount/inodes/content.h"
#include "mount/inodes/scratch.h"
#include "mount/saving/refusal.h"

#include <string.h>

/* Says what to do about a file, or returns NULL if it has no cause to suspect it. */
typedef char *(*Advice)(Mount *mount, const Inode *inode);

typedef struct {
    size_t count;
    bool is_animation;
} Frames;

static bool has_saveable_frame(Mount *mount, const Listing *listing)
{
    const Entry *first = listing_find(listing, "000.png");
    Facts facts;
    Error error;
    return first && tree_stat(mount->tree, &first->node, &facts, &error) && facts.writable;
}

static Frames frames_in(Mount *mount, const Inode *folder)
{
    Error error;
    SCOPED Listing *listing = tree_list(mount->tree, &folder->node, &error);
    Frames frames = {.is_animation = listing && listing_find(listing, "sequence.ini") &&
                                     has_saveable_frame(mount, listing)};
    for (size_t i = 0, number; listing && i < listing->count; i++)
        frames.count += is_frame_name(listing->entries[i].name, &number);
    return frames;
}

/* A file manager calls a duplicate "003 (copy 1).png" or the like. */
static char *advise_on_frame(Mount *mount, const Inode *inode)
{
    if (!inode_bytes(inode).size || !has_extension(inode->name, "png") || *inode->name == '.')
        return NULL;
    Frames frames = frames_in(mount, inode->parent);
    if (frames.is_animation)
        return text_format("To add a step at the end, save it as %03zu.png. To put one elsewhere, "
                           "edit frames= in sequence.ini, or use ../animation.aseprite. Stored "
                           "frames are added in /_sprites/<FILE>/.",
                           frames.count);
    size_t number;
    if (!frames.count && !is_frame_name(inode->name, &number))
        return NULL;
    return text_format(
        "Stored frames are added in /_sprites/<FILE>/, under the next unused number. "
        "An animation plays one once sequence.ini lists that number.");
}

/* The real name that differs only in letter case, or by the ".txt" that Notepad adds. */
static Name find_near_name(Mount *mount, const Inode *inode)
{
    const char *bare = has_extension(inode->name, "txt") ? name_stem(inode->name) : inode->name;
    Error error;
    SCOPED Listing *listing = tree_list(mount->tree, &inode->parent->node, &error);
    for (size_t i = 0; listing && i < listing->count; i++) {
        const Entry *entry = &listing->entries[i];
        if (entry->node.kind->type == NODE_FILE &&
            (strcasecmp(entry->name, inode->name) == 0 || strcasecmp(entry->name, bare) == 0))
            return entry->name;
    }
    /* Some real names are not listed. */
    SCOPED char *lower = text_lower(bare);
    Node node;
    bool is_found = tree_lookup(mount->tree, &inode->parent->node, lower, &node, &error) == FOUND;
    return is_found && node.kind->save ? name_of(lower) : NULL;
}

static char *advise_on_spelling(Mount *mount, const Inode *inode)
{
    Name real = find_near_name(mount, inode);
    if (!real)
        return NULL;
    return text_format("The game's file is called %s, in just these letters. Rename yours to that "
                       "to save it.",
                       real);
}

/* Aseprite also saves under the ending ".ase". */
static char *advise_on_animation(Mount *mount, const Inode *inode)
{
    (void)mount;
    static const char *const names[] = {ASEPRITE_NAME, "animation.ase", SHEET_NAME};
    for (size_t i = 0; i < COUNT_OF(names); i++)
        if (strcasecmp(inode->name, names[i]) == 0)
            return text_format("To change a whole animation, save over an " ASEPRITE_NAME
                               " or " SHEET_NAME " that is there already, such as an action's "
                               "under default/.");
    return NULL;
}

static bool is_in_files(const Mount *mount, const Inode *inode)
{
    return inode->parent->parent == mount->root && strcmp(inode->parent->name, "_files") == 0;
}

static char *advise_on_files(Mount *mount, const Inode *inode)
{
    if (!is_in_files(mount, inode))
        return NULL;
    SCOPED Blob *kinds = blob_new();
    for (const ResourceType *type = mount->tree->game->types; type->extension; type++)
        blob_printf(kinds, " .%s", type->extension);
    return text_format("_files takes a file that is not empty, does not begin with a dot, and ends "
                       "in one of:%s. Put any other into the game's folder yourself.",
                       blob_text(kinds));
}

static char *advise_on_resource(Mount *mount, const Inode *inode)
{
    const ResourceType *type = resource_type(mount->tree->game->types, inode->name);
    if (!type || *inode->name == '.')
        return NULL;
    Name name = name_of_resource(bytes_of_text(inode->name));
    if (!type->is_sprite && !store_version(mount->tree->store, name))
        return NULL;
    return text_format("To put it into the game, move it into /_files/.");
}

/* The first that has something to say is heard. */
static const Advice advisers[] = {advise_on_spelling, advise_on_files, advise_on_animation,
                                  advise_on_frame, advise_on_resource};

static void put_advice(Mount *mount, Inode *inode, const char *advice)
{
    SCOPED char *path = inode_path(inode->parent, inode->name);
    SCOPED char *text =
        text_format("%s: this is only a scratch file, and not in the game.\n\n%s\n", path, advice);
    log_line(LOG_WARNING, "%s: only a scratch file. %s", path, advice);
    note_put(mount, inode->parent, inode->name, text);
    /* An editor's backup or swap file is nothing to wake the user for. */
    SCOPED char *title = text_format("%s is not in the game", inode->name);
    if (inode->state != FILE_BACKUP && *inode->name != '.')
        alert_user(mount, title, advice);
}

static void note_if_meant_for_game(Mount *mount, Inode *inode)
{
    /* One that is still being written may yet become a save. */
    if (has_writers(inode) || draft_of(inode)->is_advised)
        return;
    draft_of(inode)->is_advised = true;
    for (size_t i = 0; i < COUNT_OF(advisers); i++) {
        SCOPED char *advice = advisers[i](mount, inode);
        if (advice) {
            put_advice(mount, inode, advice);
            return;
        }
    }
}

void stray_finished(Mount *mount, Inode *inode)
{
    draft_of(inode)->is_advised = false;
    mount->strays_settle = clock_steady() + BURST_PAUSE;
    /* No editor gives a temporary file a frame's name, so that note need not wait. */
    size_t number;
    if (is_frame_name(inode->name, &number) && inode_bytes(inode).size)
        note_if_meant_for_game(mount, inode);
}

void note_if_frame_came_back(Mount *mount, Inode *inode)
{
    size_t number;
    if (!is_frame_name(inode->name, &number) || note_of(mount, inode->parent, inode->name) ||
        !frames_in(mount, inode->parent).is_animation)
        return;
    static const char advice[] = "To drop a step, take its number out of frames= in sequence.ini, "
                                 "or delete the frame in ../animation.aseprite.";
    SCOPED char *path = inode_path(inode->parent, inode->name);
    SCOPED char *text = text_format(
        "%s: deleting this file changed nothing, so it came back.\n\n%s\n", path, advice);
    log_line(LOG_WARNING, "%s: deleting it changed nothing. %s", path, advice);
    note_put(mount, inode->parent, inode->name, text);
}

bool strays_settle(Mount *mount, Error *error)
{
    mount->strays_settle = NEVER;
    bool is_settled = true;
    SCOPED Inodes *inodes = inodes_active(mount);
    for (size_t i = 0; i < inodes->count; i++) {
        Inode *inode = inodes->items[i];
        if (!is_scratch(inode) || inode->standing != ATTACHED)
            continue;
        note_if_meant_for_game(mount, inode);
        is_settled &= scratch_back(mount, inode, error);
    }
    return is_settled;
}
