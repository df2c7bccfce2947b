/* Ironfist's creatures.xml. */
#pragma once

#include "creaturefs/base/name.h"

#define CREATURES_FILE "CREATURES.XML"

/* A row of the creature table; the `detail` of a Creature. Files are resource names. */
typedef struct {
    const char *name, *icn, *frm;
    const char *missile; /* or NULL */
    bool flies;
} Species;

/* An object. */
typedef struct {
    const Species *rows;
    size_t count;
} SpeciesTable;

SpeciesTable *creatures_xml_parse(Bytes text, Error *error);
