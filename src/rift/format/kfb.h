/* KFB: a NIF whose blocks come in fours, one group for each animation. They hold its id, the length
 * of its clip, the clip as a compressed NIF, and trigger data that nobody has decoded. */
#pragma once

#include "nif.h"

typedef struct {
    int32_t id;
    uint16_t repeat; /* how many groups before it have the same id */
    uint32_t stated_size;
    Bytes stored, triggers;
} KfbGroup;

/* An object, which holds the content. */
typedef struct {
    const Nif *nif;
    KfbGroup *groups;
    size_t count;
} Kfb;

/* Whether the start of a file looks like that of a KFB. */
bool kfb_has_header(Bytes head);
Kfb *kfb_read(const Blob *content, Error *error);
/* A group's clip. Its size may differ from the stated one. */
Blob *kfb_inflate(const Kfb *kfb, size_t index, Error *error);
/* Names the group in an error, and returns false. */
bool kfb_blame(const Kfb *kfb, size_t group, Error *error);

/* The whole file with one part replaced. All else keeps its bytes. */
Blob *kfb_with_clip(const Kfb *kfb, size_t group, Bytes clip);
Blob *kfb_with_triggers(const Kfb *kfb, size_t group, Bytes triggers);
