/* Resources that lie in any subfolder of a source, and which of two with one name counts. */
#pragma once

#include "disk.h"

typedef struct {
    Name name;
    const char *path; /* within the source */
    const void *item; /* as it was offered */
    size_t copies;
} NestedFile;

/* An object. */
typedef struct {
    const Source *source;
    Map *files; /* name to NestedFile */
} Nest;

/* Borrows the source. */
Nest *nest_new(const Source *source);
/* Whether a relative path goes through a name that is not searched. */
bool nest_passes_over(const Nest *nest, const char *path);
/* Takes the file if it is a resource, and outranks the others of its name. */
void nest_offer(Nest *nest, const char *path, const void *item);
/* For a name that the nest has. Logs which file counts if there are several: a mod has hundreds of
 * such names, so only those that are looked at are told. */
const NestedFile *nest_use(const Nest *nest, Name name);
