/* A row of pictures that are decoded one at a time: a folder's files, a tag of an Aseprite file, or
 * a row of a sheet. */
#pragma once

#include "description.h"
#include "report.h"

/* An object. */
typedef struct Strip {
    const Item *item; /* the folder or the file */
    size_t count;
    /* Of a folder. */
    const Item **files;
    Ground ground;
    /* Of a file. */
    Name label; /* the tag */
    const void *whole;
    size_t first;
    bool has_direction; /* the tag plays backwards, to and fro or repeatedly */
    Picture *(*cut)(const struct Strip *strip, size_t step, Error *error);
} Strip;

/* An object. */
typedef struct {
    const Strip **strips;
    size_t count;
} Strips;

/* It may have no pictures. */
Strip *strip_of_folder(const Item *folder, Ground ground);
/* One for each tag or, with no tags, one with no label. */
Strips *strips_of_aseprite(const Item *file, Error *error);
/* One for each row that is not blank, with the label of that row. */
Strips *strips_of_sheet(const Item *file, const Name *labels, size_t rows, Error *error);

/* Placed around the ground point. Errors name the file. */
Picture *strip_picture(const Strip *strip, size_t step, Error *error);
/* For when a save has stopped at its first fault: tells of each picture, from `first` on, that
 * cannot be read. */
void strip_list_faults(const Strip *strip, size_t first, Report *report);
