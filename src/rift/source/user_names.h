/* What the user has told us about names, through -o names= and -o db=. */
#pragma once

#include "creaturefs/base/map.h"
#include "creaturefs/base/name.h"

/* An object. */
typedef struct {
    Blob *names;   /* of KFMs, KFBs and NIFs, in upper case, each followed by a NUL */
    bool has_list; /* names= gave at least one */
    Name *sets;    /* the known ones too; in upper case */
    size_t set_count;
    Map *models; /* from the Name of a KFM to that of a NIF */
} UserNames;

UserNames *user_names_new(void);
/* A name of any other kind is passed over. */
void user_names_add_file(UserNames *user_names, Bytes name);
void user_names_add_set(UserNames *user_names, Bytes set);
