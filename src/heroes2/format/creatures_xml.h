/* Ironfist's creatures.xml. */
#pragma once

#include "xml.h"

#include "creaturefs/base/name.h"

#define CREATURES_FILE "CREATURES.XML"
#define DEFAULT_MISSILE "ELF__MSL.ICN" /* for a shooter that names none */
#define NO_NUMBER (-1)
#define LAST_NUMBER 254
#define FIRST_MOD_NUMBER 72

/* A row of the creature table; the `detail` of a Creature. Files are resource names. */
typedef struct {
    int number; /* the game's id, or NO_NUMBER */
    const char *name, *icn, *frm;
    const char *missile; /* or NULL */
    const char *sounds;  /* what their names begin with, or NULL */
    bool flies, shoots;
} Species;

/* An object. */
typedef struct {
    const Species *rows;
    size_t count;
    const Xml *xml; /* NULL for the built-in table */
} SpeciesTable;

SpeciesTable *creatures_xml_parse(Bytes text, Error *error);
/* The element of a row of this or an equal table. Borrowed; NULL if there is none. */
const XmlElement *species_element(const SpeciesTable *table, const Species *species);
/* The name in a <creature-attribute>; NULL for any other element. */
const char *trait_of(const XmlElement *child);
