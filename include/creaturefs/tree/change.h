/* A change is a set of saves, applied to working copies and stored together. This is the one way
 * into the game, for the mount and for the commands. */
#pragma once

#include "creaturefs/store/working.h"
#include "creaturefs/tree/tree.h"

/* An object. Dropping it before change_store forgets its saves. */
typedef struct {
    Tree *shown;           /* pictures are compared with this */
    Tree *working;         /* the game with the saves so far */
    const char **warnings; /* of the saves that changed something, each behind its path */
    size_t warning_count;
    const Watcher *watcher; /* optional; the caller's */
} Change;

typedef struct {
    const char *path; /* in the tree, with no link in it; errors begin with it */
    Bytes content;
    NodeType type; /* NODE_FOLDER makes a folder */
    bool repeated; /* see Save */
    /* The outcome. */
    Node node;
    bool changed;
    bool is_old_copy;      /* it was made from what its path showed before the burst */
    size_t difference;     /* see Save */
    bool is_worth_keeping; /* likewise */
} SaveRequest;

Change *change_begin(Tree *shown);
/* The game with the saves so far, which later ones leave alone. A change that begins with it starts
 * from there, and only serves to try a save out. */
Tree *change_snapshot(const Change *change);
/* From now on pictures are compared with this: the tree that it began with, or a snapshot. */
void change_compare_with(Change *change, Tree *shown);
/* Saves a path into the change. After a failure the change is as it was. */
bool change_save(Change *change, SaveRequest *request, Error *error);
/* The same for an edit that is no one file of the tree. `edit` writes through the Save, whose path
 * and content are the request's. */
typedef bool (*ChangeEdit)(Save *save, void *context, Error *error);
bool change_edit(Change *change, SaveRequest *request, ChangeEdit edit, void *context,
                 Error *error);
/* Adds the warnings of what it would make go wrong in the game (forecast.h). */
bool change_forecast(Change *change, Error *error);
void change_log_warnings(const Change *change);
/* Stores it, all or nothing, and logs its warnings. With COMMIT_ALONE those of change_forecast are
 * among them; a burst's come when it ends. */
bool change_store(Change *change, const char *title, CommitMode mode, Error *error);

/* FOUND if saving under this name means anything to the game: it is a node of that type, or would
 * add one. */
Answer tree_find_target(Tree *tree, const Node *folder, const char *name, NodeType type,
                        Node *target, Error *error);
Proof tree_prove(const Node *node, Bytes content);
/* A file manager may copy frame 5 before frame 4. Of the names that wait in a folder, `next` gets
 * the index of the frame whose turn has come, if there is one. */
Answer tree_next_in_turn(Tree *tree, const Node *folder, const Strings *waiting, size_t *next,
                         Error *error);
