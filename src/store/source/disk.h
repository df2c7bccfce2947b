/* The game as it is on disk, which all views of the store share. */
#pragma once

#include "creaturefs/base/map.h"
#include "creaturefs/store/store.h"

#define HISTORY_FOLDER ".creaturefs"

typedef struct Watch {
    Name path;
    FileFacts facts;
    uint64_t lineage;
} Watch;

/* A layer with its source opened. */
typedef struct {
    Layer layer;
    Source *source;
    size_t group; /* which SOURCE it is part of */
} Level;

/* An object. The highest level comes first. */
typedef struct {
    Level *levels;
    size_t count;
    size_t group;   /* the one being added */
    Strings *names; /* made when first needed */
} Layers;

/* An object. */
typedef struct {
    const StoreRules *rules;
    const StoreOptions *options;
    Cache *cache;
    Name *sources; /* absolute */
    size_t source_count;
    Name edits, anchor, history;
    bool read_only;
    bool is_history_alone;   /* opened by store_open_history */
    Name known_games_folder; /* the last that trust_place found to be one */

    Layers *layers, *building;
    Map *revisions; /* name to the number of our own changes */
    Map *lineages;  /* path to Lineage */
    Map *locks;     /* folder to Lock */
    int events;     /* inotify, once it is asked for */

    struct Journal *journal;
    Error trouble; /* see store_take_trouble */
    bool in_batch;
    size_t burst_bytes; /* of the earlier content that the running burst keeps */
    /* `shown` owns this Disk, which owns the other two. The copies of `latest` are the journal's.
     */
    Store *shown, *latest, *before_burst;
    uint64_t generation, last_number;
} Disk;

/* An object. A view looks in its own copies, then in those of `latest`, then in the layers. */
struct Store {
    Disk *disk;
    Map *copies;     /* name to WorkingCopy, each held */
    uint64_t number; /* tells it from the shown view, which has 0; see store_generation */
    Strings *names;  /* made when first needed, if its copies add or hide any */
    uint64_t names_generation;
    bool is_fork;
    struct Write *writes; /* of a fork */
    size_t write_count;
};

static inline bool layer_is_folder(const Layer *layer)
{
    return layer->kind == &folder_source || layer->kind->folder_of;
}

/* A number that no earlier call gave. */
static inline uint64_t disk_new_number(Disk *disk)
{
    return ++disk->last_number;
}

/* watch.c */

/* The path of `watch` is the one that a symlink leads to. */
bool watch_path(Source *source, const char *path, Watch *watch, Error *error);
/* False, naming the file, if one that the source watches has changed or cannot be looked at.
 * Folders count only `with_folders`. */
bool source_is_unchanged(const Source *source, bool with_folders, Error *error);
/* Notes that the last change to this file was ours, or takes that note back. */
void watch_claim(Disk *disk, const char *path);
void watch_disclaim(Disk *disk, const char *path);

typedef void (*WatchVisitor)(void *context, const Watch *watch);
void each_watch(const Disk *disk, WatchVisitor visit, void *context);

/* events.c: asks the system to tell us of changes to all that is watched. */
void events_listen(Disk *disk);

/* layers.c */

Source *source_open(Disk *disk, const SourceKind *kind, Name path, NameFilter shows, Error *error);
/* After a failure the old layers stay. */
bool layers_rebuild(Disk *disk, Error *error);
/* The layers that one resolved path would have as a SOURCE. */
Layers *layers_of_source(Disk *disk, const char *path, Error *error);
const Level *layers_find(const Disk *disk, Name name, uint64_t *origin);
/* The sorted names of all layers. Borrowed. */
const Strings *layers_names(Disk *disk, Error *error);
/* The version of a resource in the layers, and a way to note that we changed it. */
uint64_t layers_version(const Disk *disk, Name name);
void layers_revise(Disk *disk, Name name);

/* routes.c */

/* Where a change to a resource goes. */
const Level *route_of(const Disk *disk, Name name, Error *error);
/* Where a resource can be removed from. */
const Level *route_of_removal(const Disk *disk, Name name, Error *error);
bool level_is_writable(const Disk *disk, const Level *level);
/* These fail for what has been moved away, so that nothing makes it anew at its old path. */
bool check_is_still_there(const char *path, Error *error);
bool level_check_is_there(const Disk *disk, const Level *level, Error *error);

/* lock.c */

bool lock_folder(Disk *disk, const char *folder, Error *error);
bool lock_source(Disk *disk, const char *path, Error *error);
/* For store_may_be_shielded. It keeps nobody out, so a failure does not matter. */
void mark_sources_as_shielded(Disk *disk);
