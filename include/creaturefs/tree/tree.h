/* The tree of one game, for whoever serves it: a mount, an export or a check. */
#pragma once

#include "creaturefs/tree/game.h"

/* An object. */
struct Tree {
    const Game *game;
    Store *store;
    Cache *cache; /* the store's */
    /* The tree's own. */
    Catalogue *catalogue;
    uint64_t catalogue_generation;
    Map *canvases;
};

Tree *tree_open(const Game *game, const StoreOptions *options, Error *error);
Node tree_root(void);

/* A cache key for something of a kind (`tag`: any static address) that lasts until the next change.
 */
uint64_t tree_cache_key(const Tree *tree, const void *tag, const Key *key);

/* These three never fail: trouble is logged, and what is damaged shows as empty. */
Listing *tree_list(Tree *tree, const Node *folder);
bool tree_lookup(Tree *tree, const Node *folder, const char *name, Node *found);
Facts tree_stat(Tree *tree, const Node *node);

Blob *tree_read(Tree *tree, const Node *node, Error *error);

bool tree_admit(Tree *tree, const Node *folder, const char *name, NodeType type, Node *fresh);
Proof tree_prove(const Node *node, Bytes content);

typedef struct {
    const char *path; /* in the tree; errors begin with it */
    Bytes content;
    bool repeated;  /* see Save */
    bool rehearsal; /* only judge the content */
    bool changed;   /* set if it changed the game */
} SaveRequest;

bool tree_save(Tree *tree, const Node *node, SaveRequest *request, Error *error);

/* Decodes a resource whole. Errors name it. */
bool tree_check(Tree *tree, Name name, const Blob *content, Error *error);

/* Whether a name is digits and ".png". */
bool is_frame_name(const char *name, size_t *number);
