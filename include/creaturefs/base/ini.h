/* INI text, read through inih behind a line reader that closes its silent traps. */
#pragma once

#include "creaturefs/base/blob.h"

typedef struct {
    const char *section; /* "" before the first */
    const char *key;     /* NULL for the line that opens a section */
    char *value;         /* trimmed, without its comment; may be cut up in place */
    unsigned line;
} IniEntry;

/* An error with no line gets the entry's. */
typedef bool (*IniVisitor)(void *context, const IniEntry *entry, Error *error);

typedef enum {
    INI_STRICT,  /* a line that is no key=value, section or comment is an error */
    INI_LENIENT, /* it is passed over, as games do */
} IniMode;

/* Comments start with ; anywhere, or with # or // at the start of a line or after a blank. */
bool ini_read(Bytes bytes, IniMode mode, IniVisitor visit, void *context, Error *error);

/* What saved content says about its own end. */
typedef enum { PROOF_WHOLE, PROOF_CUT_SHORT, PROOF_NONE } Proof;

/* An INI that we generate for editing stands between two marker comments, which are its proof. */
void ini_begin(Blob *text);
void ini_end(Blob *text);
Proof ini_prove(Bytes bytes);

/* Writes `key=value` with an untrusted value kept to one line and free of comments. */
void ini_put(Blob *text, const char *key, const char *format, ...) PRINTF_LIKE(3);
/* A value as ini_put writes it. */
char *ini_escape(const char *value);
