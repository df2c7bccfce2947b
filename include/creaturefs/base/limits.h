/* Bounds on what a file may claim, checked before anything is allocated. Past one, fail with EFBIG.
 */
#pragma once

#include <stddef.h>

#define MEBIBYTE ((size_t)1 << 20)

#define LIMIT_FRAME_SIDE 4096
#define LIMIT_FRAME_DISTANCE 4096 /* of any edge from the ground point */
#define LIMIT_RESOURCE (256 * MEBIBYTE)
#define LIMIT_INFLATED_ARCHIVE (2048 * MEBIBYTE)
#define LIMIT_INI (1 * MEBIBYTE)
#define LIMIT_XML (16 * MEBIBYTE)
#define LIMIT_XML_ELEMENTS 200000
#define LIMIT_DRAFT_BYTES                                                                          \
    (320 * MEBIBYTE) /* the largest file, and room for small ones beside it                        \
                      */
#define LIMIT_SCRATCH_BYTES (512 * MEBIBYTE)
#define LIMIT_SCRATCH_NAMES 10000
#define LIMIT_NESTING 256
#define LIMIT_IMPORT_NAMES 1000000
#define LIMIT_IMPORT_DEPTH 6 /* no path of the tree is longer, so nothing below it is looked at */
#define LIMIT_MOD_DEPTH 16   /* of the folders in a mod or a ZIP */
#define LIMIT_MOD_FILES 200000
#define LIMIT_ASEPRITE_FRAMES 10000
#define LIMIT_ASEPRITE_LAYERS 1000
#define LIMIT_ASEPRITE_PIXELS 512000000 /* that drawing all its frames would touch */
