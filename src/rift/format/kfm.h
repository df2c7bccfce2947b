/* KFM: names a model, and the sequences that go with it. */
#pragma once

#include "creaturefs/base/blob.h"
#include "creaturefs/base/map.h"

typedef struct {
    int32_t id;
    Bytes path, name; /* the name may be empty */
    size_t index;     /* which of the sequences in that file it is */
    size_t transition_count;
} KfmSequence;

/* An object, which holds the content. */
typedef struct {
    Bytes model, root;
    KfmSequence *sequences;
    size_t count;
    Map *by_id;
} Kfm;

bool kfm_has_header(Bytes head);
Kfm *kfm_read(const Blob *content, Error *error);
/* What the first sequence with an id is called: its name, else the stem of its path. Empty if there
 * is no such sequence or no KFM. */
Bytes kfm_label(const Kfm *kfm, int32_t id);
