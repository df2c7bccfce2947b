/* The command export. */
#include "cli.h"

#include "creaturefs/base/log.h"
#include "creaturefs/base/path.h"
#include "creaturefs/base/text.h"

#include <fcntl.h>
#include <fnmatch.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* Enough pieces of work for none to be left alone with a large one. */
#define PIECES_PER_WORKER 4

typedef struct {
    const char *path; /* below the export's folder */
    Node node;
    bool chosen; /* by --only, with all that is below it */
} Piece;

/* An object. */
typedef struct {
    Tree *tree;
    const char *target;
    int root;
    const char **globs;
    size_t glob_count;
    Piece *pieces;
    size_t count;
} Export;

/* Choosing */

static bool matches(const Export *export, const char *path)
{
    for (size_t i = 0; i < export->glob_count; i++)
        if (fnmatch(export->globs[i], path, FNM_CASEFOLD) == 0)
            return true;
    return false;
}

/* Whether a glob could match below a folder, going by what precedes its first wildcard. */
static bool may_match_below(const Export *export, const char *path)
{
    size_t length = strlen(path);
    for (size_t i = 0; i < export->glob_count; i++) {
        const char *glob = export->globs[i];
        size_t plain = strcspn(glob, "*?[\\");
        if (strncasecmp(glob, path, MIN(plain, length)) == 0 &&
            (plain <= length ? glob[plain] : glob[length] == '/'))
            return true;
    }
    return false;
}

/* Whether an entry is worth a visit. Its path belongs to `owner`. */
static bool piece_for(const Export *export, const Piece *folder, const Entry *entry, void *owner,
                      Piece *piece)
{
    *piece = (Piece){object_adopt(owner, path_join(folder->path, entry->name)), entry->node,
                     folder->chosen};
    piece->chosen = piece->chosen || matches(export, piece->path);
    return !entry->node.kind->is_internal &&
           (piece->chosen ||
            (entry->node.kind->type == NODE_FOLDER && may_match_below(export, piece->path)));
}

/* Follows the plain names at the start of a glob. They may include a creature's id, which gives way
 * to its folder, and an unlisted folder such as an outfit's, which no listing would lead to. */
static void add_glob(Export *export, const char *given)
{
    SCOPED char *copy = text_format("%s", given);
    Name glob = "";
    Node folder = tree_root(), found = folder;
    bool is_followed = true, is_listed = true;
    for (char *rest = copy, *name; (name = text_split(&rest, '/'));) {
        if (!*name)
            continue;
        Error error;
        is_followed = is_followed && tree_lookup(export->tree, &folder, name, &found);
        SCOPED Blob *link = is_followed && !*glob && found.kind->type == NODE_LINK
                                ? tree_read(export->tree, &found, &error)
                                : NULL;
        if (link)
            is_followed = tree_lookup(export->tree, &folder, name = blob_text(link), &found);
        glob = name_format("%s%s%s", glob, *glob ? "/" : "", name);
        is_followed = is_followed && found.kind->type == NODE_FOLDER && !found.kind->is_internal;
        SCOPED Listing *listing =
            is_followed && is_listed ? tree_list(export->tree, &folder) : NULL;
        if (listing && !(is_listed = listing_find(listing, name)))
            APPEND(export, export->pieces, export->count) = (Piece){glob, found, !rest || !*rest};
        folder = found;
    }
    APPEND(export, export->globs, export->glob_count) = glob;
}

/* Writing */

/* Never through a symlink that was there before. */
static int open_folder(int root, const char *path)
{
    SCOPED char *copy = text_format("%s", path);
    int folder = dup(root);
    for (char *rest = copy; rest && folder >= 0;) {
        const char *name = text_split(&rest, '/');
        const int flags = O_PATH | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC;
        int inner = openat(folder, name, flags);
        if (inner < 0 && errno == ENOENT && (mkdirat(folder, name, 0777) == 0 || errno == EEXIST))
            inner = openat(folder, name, flags);
        int cause = errno;
        close(folder);
        errno = cause;
        folder = inner;
    }
    return folder;
}

static bool create_entry(int folder, const char *name, NodeType type, Blob *content)
{
    if (type == NODE_LINK)
        return symlinkat(blob_text(content), folder, name) == 0;
    int file = openat(folder, name, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    if (file < 0)
        return false;
    bool written = write_all(file, bytes_of(content));
    return close(file) == 0 && written;
}

/* `folder` is opened when the first file needs it, so --only leaves no empty ones. */
static bool write_file(const Export *export, const Piece *piece, int *folder, size_t *written,
                       Error *error)
{
    SCOPED Blob *content = tree_read(export->tree, &piece->node, error);
    if (!content)
        return true; /* logged as damage */
    if (*folder < 0) {
        SCOPED char *parent = path_parent(piece->path);
        *folder = open_folder(export->root, parent);
    }
    const char *name = path_base(piece->path);
    NodeType type = piece->node.kind->type;
    ++*written;
    return (*folder >= 0 && (create_entry(*folder, name, type, content) ||
                             (errno == EEXIST && unlinkat(*folder, name, 0) == 0 &&
                              create_entry(*folder, name, type, content)))) ||
           FAIL_ERRNO(error, "%s/%s", export->target, piece->path);
}

static bool write_piece(const Export *export, const Piece *piece, int *folder, size_t *written,
                        Error *error)
{
    if (piece->node.kind->type != NODE_FOLDER)
        return write_file(export, piece, folder, written, error);
    SCOPED Listing *listing = tree_list(export->tree, &piece->node);
    SCOPED void *paths = object_new(0);
    int inside = -1;
    bool done = true;
    for (size_t i = 0; done && i < listing->count; i++) {
        Piece inner;
        if (piece_for(export, piece, &listing->entries[i], paths, &inner))
            done = write_piece(export, &inner, &inside, written, error);
    }
    if (inside >= 0)
        close(inside);
    return done;
}

static bool write_task(void *context, size_t item, size_t *written, Error *error)
{
    const Export *export = context;
    int folder = -1;
    bool done = write_piece(export, &export->pieces[item], &folder, written, error);
    if (folder >= 0)
        close(folder);
    return done;
}

/* Sharing out */

/* Replaces each folder by its entries. Returns how many folders there are then. */
static size_t split_pieces(Export *export, bool only_sprites)
{
    Piece *whole = export->pieces;
    size_t count = export->count, folders = 0;
    export->pieces = NULL;
    export->count = 0;
    for (size_t i = 0; i < count; i++) {
        if (whole[i].node.kind->type != NODE_FOLDER ||
            (only_sprites && whole[i].node.key.subject)) {
            APPEND(export, export->pieces, export->count) = whole[i];
            continue;
        }
        SCOPED Listing *listing = tree_list(export->tree, &whole[i].node);
        for (size_t j = 0; j < listing->count; j++) {
            Piece piece;
            if (!piece_for(export, &whole[i], &listing->entries[j], export, &piece))
                continue;
            APPEND(export, export->pieces, export->count) = piece;
            folders += piece.node.kind->type == NODE_FOLDER;
        }
    }
    return folders;
}

bool command_export(Arguments *arguments, Error *error)
{
    arguments->store.read_only = true;
    arguments->store.cache_bytes /= workers_count();
    SCOPED char *target = arguments_destination(arguments, "export folder", error);
    SCOPED Tree *tree =
        target ? arguments_open_tree(arguments, arguments->word_count - 1, error) : NULL;
    if (!tree || !folder_make(target, error))
        return false;
    SCOPED Export *export = NEW(Export);
    *export = (Export){tree, target, .root = open(target, O_PATH | O_DIRECTORY | O_CLOEXEC)};
    if (export->root < 0)
        return FAIL_ERRNO(error, "%s", target);
    for (size_t i = 0; i < arguments->glob_count; i++)
        add_glob(export, arguments->globs[i]);
    APPEND(export, export->pieces, export->count) = (Piece){"", tree_root(), !export->glob_count};
    /* Splitting a creature opens its sprites before the workers can, so it is a last resort. */
    split_pieces(export, false);
    size_t folders = split_pieces(export, true);
    for (int depth = 0; depth < 2 && (folders < PIECES_PER_WORKER * workers_count() ||
                                      tree_catalogue(tree)->count < workers_count());
         depth++)
        folders = split_pieces(export, false);

    size_t written = 0;
    bool done =
        workers_run(&(Work){"exporting", export->count, write_task, export}, &written, error);
    close(export->root);
    if (done && !written && export->glob_count)
        return FAIL(error, ENOENT, "no path in the tree matches %s", arguments->globs[0]);
    return done && (!log_damage_count() || FAIL(error, EDAMAGED,
                                                "what is damaged was left out; the other %zu files "
                                                "are in %s",
                                                written, target));
}
