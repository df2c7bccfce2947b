/* Whole .creaturefs folders, as they come with a stranger's mod, given to a mount's start and to
 * undo and redo. Nothing outside the sources may change.
 *
 * An input is a run of files in the mod. Each begins with a line "== file PATH" or "== link PATH".
 * A line "end ?" gets the checksum that a journal needs there.
 * Seeds: */
#include "support.h"

#include "creaturefs/base/hash.h"
#include "creaturefs/base/limits.h"
#include "creaturefs/base/path.h"
#include "creaturefs/base/text.h"
#include "creaturefs/heroes2/agg.h"
#include "creaturefs/heroes2/game.h"
#include "creaturefs/store/changes.h"

#include <ftw.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#include <zlib.h>

/* All lies this deep, and an input may not climb further, so even a fault harms no real file. */
#define NEST "1/2/3/4/5/6/7/8/9/10/11/12/13/14/15/16/"
#define MOST_CLIMBS 16
/* A link with the name of this resource may be followed to it. */
#define HOME_RESOURCE "MINE.82M"

typedef enum { MOUNT_OF_MOD, MOUNT_WITH_EDITS, NO_MOUNT, WAY_COUNT } Way;

static struct {
    Name root, mod, game, refuge;
    bool may_change_game;
    uint64_t hash;
} world;

static size_t count_in(Bytes input, const char *text)
{
    size_t count = 0;
    for (size_t at = 0; at < input.size; at++)
        count += bytes_begin_with((Bytes){input.data + at, input.size - at}, text);
    return count;
}

static int remove_one(const char *path, const struct stat *status, int type, struct FTW *walk)
{
    (void)status, (void)type, (void)walk;
    return remove(path);
}

static Name folder_of(const char *file)
{
    SCOPED char *folder = path_parent(file);
    return name_of(folder);
}

static void lay_out_world(void)
{
    Error error;
    if (world.root) {
        nftw(world.mod, remove_one, 16, FTW_DEPTH | FTW_PHYS);
        nftw(world.game, remove_one, 16, FTW_DEPTH | FTW_PHYS);
        nftw(world.refuge, remove_one, 16, FTW_DEPTH | FTW_PHYS);
    }
    SCOPED Blob *sound = blob_copy(bytes_of_text("mine\n"));
    SCOPED Blob *archive = agg_build(&(AggChange){name_of("G.82M"), .content = sound}, 1, &error);
    world.root = folder_of(fuzz_file("top", bytes_of(sound)));
    world.refuge = folder_of(fuzz_file("refuge/top", bytes_of(sound)));
    world.mod = folder_of(fuzz_file(NEST "mod/A.82M", bytes_of(sound)));
    world.game = folder_of(fuzz_file(NEST "game/G.AGG", bytes_of(archive)));
    fuzz_file(NEST "home/notes.txt", bytes_of(sound));
    fuzz_file(NEST "home/" HOME_RESOURCE, bytes_of(sound));
    setenv("TMPDIR", world.refuge, 1);
}

static Blob *with_checksums(Bytes text)
{
    Blob *file = blob_new();
    for (size_t at = 0, block = 0; at < text.size;) {
        if (!bytes_begin_with((Bytes){text.data + at, text.size - at}, "end ?\n")) {
            blob_u8(file, text.data[at++]);
            continue;
        }
        blob_printf(file, "end %08lx\n", crc32_z(0, file->data + block, file->size - block));
        at += strlen("end ?\n");
        block = file->size;
    }
    return file;
}

/* Such a link would make what it leads to a source, or may be followed. */
static bool is_rightful_link(const char *name)
{
    return strcasestr(name, ".agg") || strcasestr(name, "data") || strcasestr(name, HOME_RESOURCE);
}

static void unpack_file(const char *heading, Bytes content)
{
    Error refused;
    SCOPED char *wanted = path_join(world.mod, heading + MIN(strlen(heading), strlen("file ")));
    SCOPED char *path = path_resolve_folder(wanted, &refused);
    if (!path || !path_is_within(folder_of(path), world.mod) ||
        !folder_make(folder_of(path), &refused))
        return;
    SCOPED Blob *file = with_checksums(content);
    if (*heading != 'l') {
        file_create(path, bytes_of(file), false, &refused);
        return;
    }
    const char *target = text_trim(blob_text(file));
    if (*target != '/' && !is_rightful_link(path_base(path)) && symlink(target, path) != 0)
        return;
}

static void unpack(Bytes input)
{
    const uint8_t *end = input.data + input.size;
    for (const uint8_t *at = memmem(input.data, input.size, "== ", 3); at;) {
        const uint8_t *line_end = memchr(at, '\n', (size_t)(end - at));
        if (!line_end)
            return;
        SCOPED char *heading = text_copy((Bytes){at + 3, (size_t)(line_end - at - 3)});
        at = memmem(line_end, (size_t)(end - line_end), "== ", 3);
        unpack_file(heading, (Bytes){line_end + 1, (size_t)((at ? at : end) - line_end - 1)});
    }
}

static int add_to_hash(const char *path, const struct stat *status, int type, struct FTW *walk)
{
    (void)walk;
    if (strcmp(path, world.mod) == 0 || strcmp(path, world.refuge) == 0 ||
        (world.may_change_game && strcmp(path, world.game) == 0))
        return FTW_SKIP_SUBTREE;
    Error error;
    SCOPED Blob *content = type == FTW_F ? file_load(path, &error) : blob_new();
    world.hash += hash_bytes(hash_text(status->st_ino, path), bytes_of(content));
    return FTW_CONTINUE;
}

static uint64_t hash_of_outside(void)
{
    world.hash = 0;
    nftw(world.root, add_to_hash, 32, FTW_PHYS | FTW_ACTIONRETVAL);
    return world.hash;
}

static void use_history(Way way)
{
    Error error;
    bool has_edits = way == MOUNT_WITH_EDITS;
    StoreOptions options = {has_edits ? &world.game : &world.mod, 1, has_edits ? world.mod : NULL,
                            .cache_bytes = MEBIBYTE};
    SCOPED Store *store =
        (way == NO_MOUNT ? store_open_history : store_open)(&heroes2_game.rules, &options, &error);
    if (!store)
        return;
    SCOPED Blob *report = blob_new();
    store_print_changes(store, NULL, report, &error);
    static const JourneyKind kinds[] = {REDO, UNDO_NUMBERED, UNDO_LAST, UNDO_ALL, REDO};
    for (size_t i = 0; i < COUNT_OF(kinds); i++)
        store_travel(store, (Journey){kinds[i], .number = 1}, report, &error);
    drop(store_shelve(store, "refused", "a save", bytes_of(report), &error));
    if (strpbrk(blob_text(report), "\x1B\a\r"))
        abort();
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    Bytes input = {data, size};
    if (count_in(input, "..") + count_in(input, "%2") > MOST_CLIMBS)
        return 0;
    fuzz_quietly();
    for (Way way = 0; way < WAY_COUNT; way++) {
        lay_out_world();
        unpack(input);
        world.may_change_game = way == NO_MOUNT;
        uint64_t before = hash_of_outside();
        use_history(way);
        if (hash_of_outside() != before)
            abort();
    }
    return 0;
}
