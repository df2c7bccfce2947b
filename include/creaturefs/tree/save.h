/* What a node's `save` works with: the saved file, and the working copies of its change. */
#pragma once

#include "creaturefs/tree/sprites.h"

/* Hears what saves write, also if they fail afterwards. */
typedef struct {
    void (*hear_put)(void *context, Name resource, size_t part); /* see save_put_part */
    /* `edits` has all that waits for the sprite. What is new lies from `since` on in its patch. */
    void (*hear_patch)(void *context, Name resource, const SpriteEdits *edits, size_t since);
    void *context;
} Watcher;

/* An object: one attempt to save a file. If it fails, all that it wrote is taken back. */
struct Save {
    Bytes content;
    const char *path; /* in the tree */
    Tree *shown;      /* what the user was shown before the change */
    Tree *working;    /* the game with the change so far, this save's writes included */
    /* This path was edited before in this burst, so a picture that is as it was shown takes that
     * edit back. */
    bool repeated;
    size_t difference; /* in how many pixels a picture differs from what was shown */
    const char **warnings;
    size_t warning_count;
    bool has_remarks;
    bool is_worth_keeping;  /* the file has more than the game can hold, such as layers */
    const Watcher *watcher; /* or NULL */
};

/* Replaces or adds a whole resource. Takes over the caller's hold on `content`. */
bool save_put(Save *save, Name resource, const Blob *content, Error *error);
/* The same for content that was made from the working copy, and differs from it in one part alone,
 * such as a clip among others. The game numbers parts from 1; 0 is the whole. */
bool save_put_part(Save *save, Name resource, size_t part, const Blob *content, Error *error);
/* Edits a sprite file (image/sprite_patch.h), which is rebuilt once, when the change is stored.
 * `tree` is the one that the node's `save` was given. */
bool save_patch(Tree *tree, Save *save, SpriteName name, const Blob *patch, Error *error);
/* Logged, behind the path, if the save goes through and changes something. */
void save_warn(Save *save, const char *format, ...) PRINTF_LIKE(2);
/* The same, also if it changes nothing: for an edit that the game cannot take. */
#define save_remark(save, ...) ((save)->has_remarks = true, save_warn(save, __VA_ARGS__))
