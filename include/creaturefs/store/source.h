/* The source interface: an archive or a folder, as a set of named resources.
 *
 * A source is a snapshot. When a file that it watches changes, through us or another program, the
 * store opens a new one. Names are those of name_of_resource. */
#pragma once

#include "creaturefs/base/name.h"
#include "creaturefs/base/transaction.h"

typedef struct Store Store;
typedef struct Source Source;

typedef struct {
    Name name;
    const Blob *content; /* NULL removes the resource */
    /* For putting things back exactly. What `stage` leaves here for a save (it starts as 0) is kept
     * in the history, and handed back with `undoing` set. */
    uint64_t note;
    bool undoing;
    /* The same for a removal: a word that says where the resource lay, and how it was spelt. An
     * undo gives those that were removed last first. */
    Name seat;
} Replacement;

typedef void (*NameVisitor)(void *context, Name name);
typedef bool (*NameFilter)(Name name);

typedef struct {
    const char *name; /* stored in the history, so it never changes */
    /* Reads the index, and no more. Sets `detail`, and watches each file that it depends on. */
    bool (*open)(Source *source, Error *error);
    /* Asks the index alone. `origin` is made from what source_watch gave for the files behind the
     * resource. */
    bool (*find)(Source *source, Name name, uint64_t *origin);
    /* May be slow, and may leave out names that `find` knows. Fails only if something cannot be
     * read just now. */
    bool (*list)(Source *source, NameVisitor visit, void *context, Error *error);
    /* These two get names that `find` knows. The store puts the name in front of an error, except
     * for ENOENT: that says that a whole archive is missing, and so is told only once. */
    bool (*size)(Source *source, Name name, size_t *size, Error *error);
    Blob *(*read)(Source *source, Name name, Error *error);
    /* Writes the changed files into the transaction. No name is given twice. */
    bool (*stage)(Source *source, Replacement *replacements, size_t count, Transaction *transaction,
                  Error *error);
    /* Optional: up to `most` first bytes, without inflating the rest. */
    Blob *(*head)(Source *source, Name name, size_t most, Error *error);
    /* In place of `stage`: the folder, at or below the source's path, in which a resource lies or
     * would be made. A change goes to the folder_source there. */
    Name (*folder_of)(Source *source, Name name);
    bool can_remove; /* whether the user may take resources out of it */
    bool is_loose;   /* its files were put there one by one, not built into a game's archives */
} SourceKind;

static inline bool source_kind_is_writable(const SourceKind *kind)
{
    return kind->stage || kind->folder_of;
}

/* An object, which owns or has adopted its `detail`. */
struct Source {
    const SourceKind *kind;
    Name path;        /* resolved */
    NameFilter shows; /* the store applies it; a source may use it to save work */
    Name variant;     /* its layer's */
    Store *store;
    void *detail;
    struct Watch *watches;
    size_t watch_count;
};

/* Notes that the source depends on a file, present or not, or on which names a folder has. For a
 * file, `origin` gets a number that stays the same until another program changes it; it may be
 * NULL. Fails only if the path cannot be looked at just now. */
bool source_watch(Source *source, const char *path, uint64_t *origin, Error *error);

/* Loose files: all in a folder, which need not exist yet, or just one. */
extern const SourceKind folder_source, file_source;
/* A folder with its subfolders, and a ZIP, which is never written. Of two files with one name, that
 * in the rules' `first_folder` counts, then that at the top, then that whose folder sorts first. */
extern const SourceKind nested_source, zip_file_source;
