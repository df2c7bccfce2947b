#include "mount/requests/look_ahead.h"

#include "mount/inodes/content.h"

/* So many listings, each so soon after the last, are taken for a walk. */
#define WALK_LENGTH 3
#define WALK_PAUSE (50 * MILLISECOND)
/* A program needs a few microseconds for each entry that it was given. */
#define TIME_FOR_LISTING MILLISECOND
/* How many subfolders, and how many later folders beside a listed one, are got ready. */
#define SUBFOLDERS_AHEAD 32
#define SIBLINGS_AHEAD 2
#define MOST_WAITING 256
/* A request waits for the step that is running, and a guess may be wrong. */
#define ENTRIES_PER_STEP 4
#define MOST_ENTRIES 2048
#define LARGEST_FILE (256 * 1024)

/* Inodes are named by their ids, since they may be gone by the time that their turn comes. */
struct LookAhead {
    size_t walk_length;
    int64_t last_listing;
    struct {
        uint64_t id;
        size_t entries_done;
    } folders[MOST_WAITING]; /* the last is the most urgent */
    size_t folder_count;
    uint64_t expected_file; /* the one after the last that was opened */
    uint64_t file_to_load, loaded_file;
};

LookAhead *look_ahead_new(void)
{
    return NEW(LookAhead);
}

/* Folders */

static void wait_in_line(LookAhead *ahead, Inode *folder)
{
    if (!folder || type_of(folder) != NODE_FOLDER || folder->foreseen ||
        ahead->folder_count == MOST_WAITING)
        return;
    folder->foreseen = true;
    ahead->folders[ahead->folder_count].id = folder->id;
    ahead->folders[ahead->folder_count++].entries_done = 0;
}

void look_ahead_after_listing(Mount *mount, const Inode *folder)
{
    LookAhead *ahead = mount->look_ahead;
    int64_t now = clock_steady();
    if (now - ahead->last_listing > WALK_PAUSE)
        ahead->walk_length = ahead->folder_count = 0;
    ahead->last_listing = now;
    if (++ahead->walk_length < WALK_LENGTH)
        return;
    /* Children are linked newest first, so `previous` is the one that was listed next. */
    Inode *sibling = folder->previous;
    for (size_t i = 0; sibling && i < SIBLINGS_AHEAD; i++, sibling = sibling->previous)
        wait_in_line(ahead, sibling);
    size_t subfolders = 0;
    for (const Inode *child = folder->children; child; child = child->next)
        subfolders += type_of(child) == NODE_FOLDER;
    for (Inode *child = folder->children; child; child = child->next)
        if (type_of(child) == NODE_FOLDER && subfolders-- <= SUBFOLDERS_AHEAD)
            wait_in_line(ahead, child);
}

static bool is_walking(const LookAhead *ahead, int64_t now, int64_t longest_pause)
{
    return ahead->walk_length >= WALK_LENGTH && now - ahead->last_listing <= longest_pause;
}

bool look_ahead_expects_request(const Mount *mount, int64_t now)
{
    return is_walking(mount->look_ahead, now, TIME_FOR_LISTING);
}

/* Returns whether entries are left. What fails here fails again when the kernel asks for it. */
static bool prepare_entries(Mount *mount, Inode *folder, size_t *done)
{
    if (!folder || folder->standing != ATTACHED)
        return false;
    Error error;
    SCOPED Listing *listing = tree_list(mount->tree, &folder->node, &error);
    if (!listing)
        return false;
    size_t count = MIN(listing->count, MOST_ENTRIES);
    for (size_t end = MIN(*done + ENTRIES_PER_STEP, count); *done < end; ++*done) {
        const Entry *entry = &listing->entries[*done];
        if (!inode_child(mount, folder, entry->name) &&
            !inode_new_served(mount, folder, entry->name, &entry->node))
            return false;
    }
    return *done < count;
}

/* Files */

static const Inode *file_after(const Inode *file)
{
    const Inode *next = file->previous;
    while (next && type_of(next) != NODE_FILE)
        next = next->previous;
    return next;
}

/* A walk enters each folder that it comes to, and goes on behind a folder that it has finished. */
static const Inode *file_after_in_walk(const Inode *file)
{
    const Inode *done = file;
    while (!done->previous && done->parent)
        done = done->parent;
    const Inode *next = done->standing == ATTACHED ? done->previous : NULL;
    return next && type_of(next) == NODE_FILE ? next : NULL;
}

void look_ahead_after_opening(Mount *mount, const Inode *file)
{
    LookAhead *ahead = mount->look_ahead;
    bool is_in_walk = is_walking(ahead, clock_steady(), WALK_PAUSE);
    bool is_in_order = is_in_walk || file->id == ahead->expected_file;
    const Inode *next = NULL;
    if (file->standing == ATTACHED)
        next = is_in_walk ? file_after_in_walk(file) : file_after(file);
    ahead->expected_file = next ? next->id : 0;
    ahead->file_to_load = is_in_order ? ahead->expected_file : 0;
}

static void load_file(Mount *mount, LookAhead *ahead)
{
    /* One that was loaded in vain gives its content back. */
    Inode *last = inode_by_id(mount, ahead->loaded_file);
    if (last)
        inode_tidy(mount, last);
    Inode *file = inode_by_id(mount, ahead->file_to_load);
    ahead->loaded_file = ahead->file_to_load;
    ahead->file_to_load = 0;
    if (!file || file->standing != ATTACHED || file->state != FILE_SERVED || file->activity ||
        !file->lookups || is_live(file) || file->size > LARGEST_FILE)
        return;
    SCOPED Drawing *slow = inode_slow_drawing(mount, file);
    Error error;
    if (!slow && inode_load(mount, file, &error))
        inode_push_pages(mount, file);
}

bool look_ahead_step(Mount *mount)
{
    LookAhead *ahead = mount->look_ahead;
    if (ahead->file_to_load) {
        load_file(mount, ahead);
        return true;
    }
    if (!ahead->folder_count)
        return false;
    size_t last = ahead->folder_count - 1;
    if (!prepare_entries(mount, inode_by_id(mount, ahead->folders[last].id),
                         &ahead->folders[last].entries_done))
        ahead->folder_count--;
    return true;
}
