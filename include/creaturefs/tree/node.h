/* The node interface: every file, folder and link of the tree is a kind and a small key.
 *
 * Nodes are plain values that hold no pointer into the cache. A key must mean the same after any
 * change that leaves its creature alone, so it names things and never indexes the catalogue. */
#pragma once

#include "creaturefs/base/ini.h"
#include "creaturefs/base/map.h"
#include "creaturefs/store/store.h"

typedef struct Tree Tree;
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

/* An object: one attempt to save a file. A kind's `save` only says what would change. */
typedef struct {
    Bytes content;
    const char *path; /* in the tree */
    bool repeated;    /* this path was saved before in this batch, so no difference is one too */
    Edit *edits;
    size_t edit_count;
    const char **warnings;
    size_t warning_count;
} Save;

/* Takes over the caller's hold on `content`. */
void save_put(Save *save, Name resource, const Blob *content);
/* Logged, behind the path, if the save goes through and changes something. */
void save_warn(Save *save, const char *format, ...) PRINTF_LIKE(2);

typedef enum { NODE_FILE, NODE_FOLDER, NODE_LINK } NodeType;

typedef enum {
    SAVED_AS_BYTES,
    SAVED_AS_TEXT,    /* reads back as it was typed; an appended line is judged at once */
    SAVED_AS_PICTURE, /* joins a batch */
} SaveStyle;

/* Whatever a kind has no use for is NULL. */
struct NodeKind {
    NodeType type;

    /* A folder that fails shows what it added so far, and the error is logged. */
    bool (*list)(Tree *tree, const Node *node, Listing *listing, Error *error);
    /* Finds names without a listing, unlisted ones too. The listing is tried next, unless
     * `lookup_is_complete`. */
    bool (*lookup)(Tree *tree, const Node *node, const char *name, Node *found);
    bool lookup_is_complete;
    /* Whether saving a name that is not there would add it. A new folder is saved with no content.
     */
    bool (*admit)(Tree *tree, const Node *node, const char *name, NodeType type, Node *fresh);

    /* Without it a file is read to learn its facts, and is writable if it has `save`. */
    bool (*stat)(Tree *tree, const Node *node, Facts *facts, Error *error);
    /* A file's content or a link's target. */
    Blob *(*read)(Tree *tree, const Node *node, Error *error);
    bool is_live;     /* changes on its own, so nothing may cache it */
    bool is_internal; /* not exported */

    bool (*save)(Tree *tree, const Node *node, Save *save, Error *error);
    /* Without it, content carries no proof of being whole. */
    Proof (*prove)(Bytes content);
    SaveStyle style;
};

uint64_t key_hash(uint64_t seed, const Key *key);
