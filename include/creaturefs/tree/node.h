/* The node interface: every file, folder and link of the tree is a kind and a small key.
 *
 * Nodes are plain values that hold no pointer into the cache. A key must mean the same after any
 * change that leaves its creature alone, so it names things and never indexes the catalogue. */
#pragma once

#include "creaturefs/base/ini.h"
#include "creaturefs/base/map.h"
#include "creaturefs/store/store.h"

typedef struct Tree Tree;
typedef struct Save Save;       /* see save.h */
typedef struct Drawing Drawing; /* see drawing.h */
typedef struct NodeKind NodeKind;
typedef struct SequenceKind SequenceKind;

/* Shared code sets `subject` to a creature's id or a resource's name. The rest is the game's. */
typedef struct {
    Name subject;
    Name variant; /* of the whole creature, such as the parts grafted on */
    Name weapon;
    uint32_t action;
    uint16_t side, flags;
} Key;

typedef struct {
    const NodeKind *kind;
    Key key;
    const SequenceKind *sequence; /* for the nodes of sequence.h */
    uint32_t index;               /* likewise: which step */
} Node;

typedef struct {
    Name name;
    Node node;
} Entry;

/* An object. */
typedef struct {
    Entry *entries;
    size_t count;
    Map *by_name;
} Listing;

/* The name must be safe (name.h). One that is there already is passed over. */
void listing_add(Listing *listing, const char *name, Node node);
const Entry *listing_find(const Listing *listing, const char *name); /* borrowed, or NULL */

typedef struct {
    size_t size; /* exact */
    /* Changes whenever the content may have. For a folder it covers all below, or is 0. */
    uint64_t stamp;
    bool writable;
} Facts;

/* For a file that is one whole resource. */
bool resource_facts(Tree *tree, Name name, Facts *facts, Error *error);

typedef enum { NODE_FILE, NODE_FOLDER, NODE_LINK } NodeType;

typedef enum {
    SAVED_AS_BYTES,
    SAVED_AS_TEXT,     /* reads back as it was typed; an appended line is judged at once */
    SAVED_AS_PICTURE,  /* joins a batch */
    SAVED_AS_DOCUMENT, /* is no text, but reads back as it was saved, until what it shows changes */
} SaveStyle;

typedef enum {
    EXPORTED_ALWAYS,
    EXPORTED_BY_PATH, /* only where a glob of --only begins with its path */
    EXPORTED_BY_NAME, /* only where one ends in its name */
    EXPORTED_NEVER,
} Exporting;

/* Whatever a kind has no use for is NULL. A function that meets something that cannot be read just
 * now fails with that error, or answers UNREADABLE. */
struct NodeKind {
    NodeType type;

    /* A folder that is damaged shows what it added so far, and the error is logged. */
    bool (*list)(Tree *tree, const Node *node, Listing *listing, Error *error);
    /* Finds names without a listing, unlisted ones too. The listing is tried next, unless
     * `lookup_is_complete`. */
    Answer (*lookup)(Tree *tree, const Node *node, const char *name, Node *found, Error *error);
    bool lookup_is_complete;
    /* FOUND if saving a name that is not there would add it. A new folder is saved with no content.
     */
    Answer (*admit)(Tree *tree, const Node *node, const char *name, NodeType type, Node *fresh,
                    Error *error);

    /* Without it a file is read to learn its facts, and is writable if it has `save`. */
    bool (*stat)(Tree *tree, const Node *node, Facts *facts, Error *error);
    /* A file's content or a link's target. */
    Blob *(*read)(Tree *tree, const Node *node, Error *error);
    /* In place of `read`, for a picture that may be slow to draw. Such a kind has `stat`. */
    Drawing *(*prepare)(Tree *tree, const Node *node, Error *error);
    bool is_live; /* changes on its own, so nothing may cache it */
    Exporting exporting;

    /* Writes into the change's working copies. One that holds pictures gets the tree that the user
     * was shown, to be compared with. Any other file gets the tree of the working copies
     * themselves. */
    bool (*save)(Tree *tree, const Node *node, Save *save, Error *error);
    /* Without it, content carries no proof of being whole. */
    Proof (*prove)(Bytes content);
    SaveStyle style;
};

/* Whether a save of it is compared with what the user was shown. */
static inline bool holds_pictures(const NodeKind *kind)
{
    return kind->style == SAVED_AS_PICTURE || kind->style == SAVED_AS_DOCUMENT;
}

uint64_t key_hash(uint64_t seed, const Key *key);
