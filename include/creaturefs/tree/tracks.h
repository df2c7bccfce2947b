/* Where a sequence's steps are stored: all that a game says so that it can be given a new list. */
#pragma once

#include "creaturefs/tree/sequence.h"

#define NO_FRAME UINT32_MAX
#define NO_STEP SIZE_MAX

/* Frame numbers in playing order. One past the sprite's last frame shows nothing. */
typedef struct {
    const uint32_t *frames;
    size_t count;
} Numbers;

/* A list in a resource. In a sprite file it is a cycle, which the shared code reads and writes. */
typedef struct {
    Name holder;
    uint32_t number;
} ListPlace;

/* One part of the picture. */
typedef struct {
    Name file;
    ListPlace place;
    bool mirrored;
    bool is_twin;   /* a second stored copy of the main track */
    bool is_paired; /* the next cycle repeats this one */
    /* Only for a list that is no cycle: what the tree has, and what its `latest` view has. */
    Numbers shown, latest;
} Track;

typedef struct {
    ListPlace place;
    Numbers numbers;
} OuterList;

/* The sprite file of another creature, for which the game plays the main track's list too. */
typedef struct {
    Name file, creature;
} Follower;

/* An object. */
struct Tracks {
    Track *tracks; /* from back to front */
    size_t count, main;

    /* The rest is for lists that are no cycles. */
    OuterList *lists; /* all that play the frames of these files, as the `latest` view has them */
    size_t list_count;
    Follower *followers;
    size_t follower_count;
    uint32_t resting_frame;         /* what a follower shows in an animation that is new */
    size_t most_steps, most_frames; /* 0 for no limit but the sprite file's */
};

/* A list to store. For each step, `origins` has the old step that it was, or NO_STEP. */
struct NewList {
    ListPlace place;
    Numbers numbers;
    const size_t *origins;
};
