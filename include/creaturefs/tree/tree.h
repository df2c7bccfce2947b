/* The tree of one game, for whoever serves it: a mount, an export or a check. */
#pragma once

#include "creaturefs/tree/game.h"

/* An object: the tree of one view of the store. */
struct Tree {
    const Game *game;
    Store *store;
    Cache *cache;  /* the store's */
    Store *latest; /* `store` with the saves so far of the running batch or change */
    /* The tree's own. */
    Tree *origin; /* the one that tree_open gave, which may be this one */
    Catalogue *catalogue;
    Catalogue *spare_catalogue; /* the last that another view of this origin built */
    Map *canvases;
    struct Burst *burst;
    struct Rehearsal *rehearsal;
};

Tree *tree_open(const Game *game, const StoreOptions *options, Error *error);
Node tree_root(void);

/* A cache key for something that is made from a Key, and lasts until the next change. */
uint64_t tree_cache_key(const Tree *tree, const Key *key);

/* These log damage and show it as empty. They fail, or answer UNREADABLE, only for what cannot be
 * read just now. */
Listing *tree_list(Tree *tree, const Node *folder, Error *error);
bool tree_stat(Tree *tree, const Node *node, Facts *facts, Error *error);
Answer tree_lookup(Tree *tree, const Node *folder, const char *name, Node *found, Error *error);
/* The same for a path below the root. No link is followed. */
Answer tree_find(Tree *tree, const char *path, Node *found, Error *error);

Blob *tree_read(Tree *tree, const Node *node, Error *error);

/* Decodes a resource whole. Errors name it. */
bool tree_check(Tree *tree, Name name, const Blob *content, Error *error);

/* Whether a name is digits and ".png". */
bool is_frame_name(const char *name, size_t *number);
