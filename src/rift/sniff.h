/* Telling what an install's files are from their first bytes. */
#pragma once

#include "install.h"

typedef enum { CONTENT_OTHER, CONTENT_NIF, CONTENT_KFM, CONTENT_KFB } Content;

Content sniff(Bytes head);
Content sniff_asset(const Install *install, const Asset *asset);

typedef struct {
    uint64_t id;
    Content content;
} Finding;

typedef struct {
    Finding *items;
    size_t count;
} Findings;

/* The KFMs and KFBs of an archive. It is searched once, however often it is asked for. Borrowed. */
const Findings *sniff_archive(const Archive *archive);
