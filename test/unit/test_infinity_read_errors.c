/* Each read that opening and browsing a game makes is failed in turn. */
#include "support.h"

#include "creaturefs/base/hash.h"
#include "creaturefs/base/log.h"
#include "creaturefs/base/path.h"
#include "creaturefs/demo/demo.h"
#include "creaturefs/infinity/game.h"
#include "creaturefs/tree/tree.h"

#include <dirent.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/stat.h>
#include <sys/uio.h>
#include <unistd.h>

#define LEVELS 4 /* the root, a creature, a weapon and an action */

/* The call that counts this down to 0 fails. */
static size_t calls_left;

static bool is_failing(void)
{
    if (!calls_left || --calls_left)
        return false;
    errno = EIO;
    return true;
}

/* These three take the place of the C library's. */
/* NOLINTBEGIN(readability-inconsistent-declaration-parameter-name) */

ssize_t pread(int descriptor, void *target, size_t size, off_t offset)
{
    if (is_failing())
        return -1;
    return preadv(descriptor, &(struct iovec){target, size}, 1, offset);
}

int stat(const char *path, struct stat *status)
{
    if (is_failing())
        return -1;
    return fstatat(AT_FDCWD, path, status, 0);
}

DIR *opendir(const char *path)
{
    if (is_failing())
        return NULL;
    int descriptor = open(path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (descriptor < 0)
        return NULL;
    return fdopendir(descriptor);
}

/* NOLINTEND(readability-inconsistent-declaration-parameter-name) */

static void put(const char *game, const char *name, const char *text)
{
    Error error;
    SCOPED Blob *content = blob_copy(bytes_of_text(text));
    assert_true(demo_put(game, name, content, &error));
}

/* The demo, with its archive on a disc that only baldur.ini knows, and names that only the folder
 * of its language has. */
static char *make_game(const char *parent)
{
    Error error;
    char *game = path_join(parent, "game");
    assert_true(demo_write_infinity(game, &error));
    put(game, "baldur.ini", "[Alias]\nCD2:=C:\\Games\\Second\\\n");
    put(game, "second/readme.txt", "");
    SCOPED char *data = path_join(game, "data");
    SCOPED char *on_disc = path_join(game, "second/data");
    assert_int_equal(rename(data, on_disc), 0);
    put(game, "lang/en_US/override/animate.ids", "IDS V1.0\n0x7F90 TRANSLATED\n");
    return game;
}

/* Adds the names of folders and files to a hash, and the content of each folder picture. */
static bool browse(Tree *tree, const Node *folder, int levels, uint64_t *hash, Error *error)
{
    SCOPED Listing *listing = tree_list(tree, folder, error);
    if (!listing)
        return false;
    for (const Entry *entry = listing->entries; entry < listing->entries + listing->count;
         entry++) {
        *hash = hash_text(*hash, entry->name);
        if (strcmp(entry->name, "folder.png") == 0) {
            SCOPED Blob *picture = tree_read(tree, &entry->node, error);
            if (!picture)
                return false;
            *hash = hash_bytes(*hash, bytes_of(picture));
        }
        bool is_followed = entry->node.kind->type == NODE_FOLDER && *entry->name != '_';
        if (is_followed && levels > 1 && !browse(tree, &entry->node, levels - 1, hash, error))
            return false;
    }
    return true;
}

/* Whatever fails must say that it may pass, and succeed at the second try. */
static uint64_t open_and_browse(const char *game)
{
    Error error;
    StoreOptions options = {&game, 1, .read_only = true, .cache_bytes = 64 << 20};
    SCOPED Tree *tree = tree_open(&infinity_game, &options, &error);
    if (!tree) {
        assert_true(is_unreadable(&error));
        tree = tree_open(&infinity_game, &options, &error);
    }
    assert_non_null(tree);
    Node root = tree_root();
    uint64_t hash = 0;
    if (browse(tree, &root, LEVELS, &hash, &error))
        return hash;
    assert_true(is_unreadable(&error));
    hash = 0;
    assert_true(browse(tree, &root, LEVELS, &hash, &error));
    return hash;
}

static void be_silent(LogLevel level, const char *text)
{
    (void)level;
    (void)text;
}

static void no_read_error_is_taken_for_absence_or_damage(void **state)
{
    (void)state;
    log_set_echo(be_silent);
    SCOPED char *parent = temporary_folder();
    SCOPED char *game = make_game(parent);
    calls_left = SIZE_MAX;
    uint64_t sound = open_and_browse(game);
    size_t calls = SIZE_MAX - calls_left;
    assert_true(calls > 20);
    for (size_t call = 1; call <= calls; call++) {
        calls_left = call;
        if (open_and_browse(game) != sound)
            fail_msg("the tree differs after call %zu of %zu failed", call, calls);
    }
    calls_left = 0;
    assert_int_equal(log_damage_count(), 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(no_read_error_is_taken_for_absence_or_damage),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
