/* The command export. */
#include "cli.h"

#include "creaturefs/base/log.h"
#include "creaturefs/base/path.h"
#include "creaturefs/base/text.h"
#include "creaturefs/tree/animation_files.h"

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
} ExportPiece;

/* An object. */
typedef struct {
    Tree *tree;
    const char *target;
    int root;
    const char **globs;
    size_t glob_count;
    ExportPiece *pieces;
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

static bool asks_for(const char *glob, const char *path, Exporting exporting)
{
    if (exporting == EXPORTED_BY_PATH)
        return strncasecmp(glob, path, strlen(path)) == 0;
    const char *name = path_base(path);
    size_t length = strlen(glob), tail = strlen(name);
    return length >= tail && strcasecmp(glob + length - tail, name) == 0 &&
           fnmatch(glob, path, FNM_CASEFOLD) == 0;
}

static bool may_be_exported(const Export *export, const ExportPiece *piece)
{
    Exporting exporting = piece->node.kind->exporting;
    if (exporting == EXPORTED_ALWAYS || exporting == EXPORTED_NEVER)
        return exporting == EXPORTED_ALWAYS;
    for (size_t i = 0; i < export->glob_count; i++)
        if (asks_for(export->globs[i], piece->path, exporting))
            return true;
    return false;
}

/* Whether an entry is worth a visit. Its path belongs to `owner`. */
static bool piece_for(const Export *export, const ExportPiece *folder, const Entry *entry,
                      void *owner, ExportPiece *piece)
{
    *piece = (ExportPiece){object_adopt(owner, path_join(folder->path, entry->name)), entry->node,
                           folder->chosen};
    piece->chosen = piece->chosen || matches(export, piece->path);
    return may_be_exported(export, piece) &&
           (piece->chosen ||
            (entry->node.kind->type == NODE_FOLDER && may_match_below(export, piece->path)));
}

/* Looks up one plain name of a glob. A link to a name beside it gives way to that name. */
static Answer follow_name(Tree *tree, const Node *folder, Name *name, Node *found, Error *error)
{
    Answer answer = tree_lookup(tree, folder, *name, found, error);
    if (answer != FOUND || found->kind->type != NODE_LINK)
        return answer;
    SCOPED Blob *link = tree_read(tree, found, error);
    if (!link)
        return error_answer(error);
    if (strchr(blob_text(link), '/'))
        return FOUND;
    *name = name_of(blob_text(link));
    return tree_lookup(tree, folder, *name, found, error);
}

/* Follows the plain names at the start of a glob. They may include a creature's id, which gives way
 * to its folder, and an unlisted folder such as an outfit's, which no listing would lead to. */
static bool add_glob(Export *export, const char *given, Error *error)
{
    SCOPED char *copy = text_format("%s", given);
    Name glob = "";
    Node folder = tree_root(), found = folder;
    bool is_followed = true, is_listed = true;
    for (char *rest = copy; rest; folder = found) {
        Name name = name_of(text_split(&rest, '/'));
        if (!*name)
            continue;
        Answer answer = ABSENT;
        if (is_followed)
            answer = follow_name(export->tree, &folder, &name, &found, error);
        if (answer == UNREADABLE)
            return false;
        glob = name_format("%s%s%s", glob, *glob ? "/" : "", name);
        is_followed = answer == FOUND && found.kind->type == NODE_FOLDER &&
                      found.kind->exporting != EXPORTED_NEVER;
        if (!is_followed || !is_listed)
            continue;
        SCOPED Listing *listing = tree_list(export->tree, &folder, error);
        if (!listing)
            return false;
        is_listed = listing_find(listing, name);
        if (!is_listed)
            APPEND(export, export->pieces, export->count) =
                (ExportPiece){glob, found, !rest || !*rest};
    }
    APPEND(export, export->globs, export->glob_count) = glob;
    return true;
}

/* Writing */

/* A link is only a second way to something that the tree has elsewhere. */
static bool create_link(int folder, const char *name, const char *target)
{
    if (symlinkat(target, folder, name) == 0)
        return true;
    if (errno != EPERM && errno != ENOTSUP && errno != ENOSYS)
        return false;
    log_once(LOG_NOTICE, "this drive has no symlinks, so the links are left out; a creature's "
                         "sprite files are in the _sprites at the top");
    return true;
}

static bool create_entry(int folder, const char *name, NodeType type, Blob *content)
{
    if (type == NODE_LINK)
        return create_link(folder, name, blob_text(content));
    int file = openat(folder, name, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    if (file < 0)
        return false;
    bool written = write_all(file, bytes_of(content));
    return close(file) == 0 && written;
}

/* `folder` is opened when the first file needs it, so --only leaves no empty ones. */
static bool write_file(const Export *export, const ExportPiece *piece, int *folder, size_t *written,
                       Error *error)
{
    SCOPED Blob *content = tree_read(export->tree, &piece->node, error);
    if (!content)
        return !is_unreadable(error); /* Damage is logged, and left out. */
    if (*folder < 0) {
        SCOPED char *parent = path_parent(piece->path);
        *folder = folder_open_below(export->root, parent, O_PATH | O_CREAT);
    }
    const char *name = path_base(piece->path);
    NodeType type = piece->node.kind->type;
    ++*written;
    return (*folder >= 0 && (create_entry(*folder, name, type, content) ||
                             (errno == EEXIST && unlinkat(*folder, name, 0) == 0 &&
                              create_entry(*folder, name, type, content)))) ||
           FAIL_ERRNO(error, "%s/%s", export->target, piece->path);
}

static bool write_piece(const Export *export, const ExportPiece *piece, int *folder,
                        size_t *written, Error *error)
{
    if (piece->node.kind->type != NODE_FOLDER)
        return write_file(export, piece, folder, written, error);
    SCOPED Listing *listing = tree_list(export->tree, &piece->node, error);
    if (!listing)
        return false;
    SCOPED void *paths = object_new(0);
    int inside = -1;
    bool done = true;
    for (size_t i = 0; done && i < listing->count; i++) {
        ExportPiece inner;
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

/* Replaces each folder by its entries, and counts the folders among those. */
static bool split_pieces(Export *export, bool only_sprites, size_t *folders, Error *error)
{
    ExportPiece *whole = export->pieces;
    size_t count = export->count;
    *folders = 0;
    export->pieces = NULL;
    export->count = 0;
    for (size_t i = 0; i < count; i++) {
        if (whole[i].node.kind->type != NODE_FOLDER ||
            (only_sprites && whole[i].node.key.subject)) {
            APPEND(export, export->pieces, export->count) = whole[i];
            continue;
        }
        SCOPED Listing *listing = tree_list(export->tree, &whole[i].node, error);
        if (!listing)
            return false;
        for (size_t j = 0; j < listing->count; j++) {
            ExportPiece piece;
            if (!piece_for(export, &whole[i], &listing->entries[j], export, &piece))
                continue;
            APPEND(export, export->pieces, export->count) = piece;
            *folders += piece.node.kind->type == NODE_FOLDER;
        }
    }
    return true;
}

static bool plan_pieces(Export *export, const Arguments *arguments, Error *error)
{
    for (size_t i = 0; i < arguments->glob_count; i++)
        if (!add_glob(export, arguments->globs[i], error))
            return false;
    APPEND(export, export->pieces, export->count) =
        (ExportPiece){"", tree_root(), !export->glob_count};
    const Catalogue *catalogue = tree_catalogue(export->tree, error);
    size_t folders;
    if (!catalogue || !split_pieces(export, false, &folders, error) ||
        !split_pieces(export, true, &folders, error))
        return false;
    /* Splitting a creature opens its sprites before the workers can, so it is a last resort. */
    for (int depth = 0; depth < 2; depth++) {
        bool is_enough =
            folders >= PIECES_PER_WORKER * workers_count() && catalogue->count >= workers_count();
        if (!is_enough && !split_pieces(export, false, &folders, error))
            return false;
    }
    return true;
}

bool command_export(Arguments *arguments, Error *error)
{
    arguments->store.read_only = true;
    arguments_add_setting(arguments, SHEETS_OPTION, "");
    arguments->store.cache_bytes /= workers_count();
    SCOPED char *target = arguments_destination(arguments, "export folder", error);
    if (!target)
        return false;
    SCOPED Tree *tree = arguments_open_tree(arguments, arguments->word_count - 1, error);
    if (!tree || !folder_make(target, error))
        return false;
    SCOPED Export *export = NEW(Export);
    *export = (Export){tree, target, .root = open(target, O_PATH | O_DIRECTORY | O_CLOEXEC)};
    if (export->root < 0)
        return FAIL_ERRNO(error, "%s", target);
    size_t written = 0;
    bool done =
        plan_pieces(export, arguments, error) &&
        workers_run(&(Work){"exporting", export->count, write_task, export}, &written, error);
    close(export->root);
    if (done && !written && export->glob_count)
        return FAIL(error, ENOENT, "no path in the tree matches %s", arguments->globs[0]);
    return done && (!log_damage_count() || FAIL(error, EDAMAGED,
                                                "what is damaged was left out; the other %zu files "
                                                "are in %s",
                                                written, target));
}
