#include "name_recovery.h"

#include "creaturefs/base/log.h"
#include "rift/format/kfm.h"
#include "rift/format/naming.h"
#include "sniff.h"

#include <string.h>

#define LONGEST_STEM 160

typedef struct {
    const RiftInstall *install;
    const UserNames *user_names;
    Strings *names;
    Map *named; /* by RiftAsset */
    /* Once something cannot be read just now, no more is read and the names are thrown away. */
    bool failed;
    Error *error;
} NameRecovery;

static void add(NameRecovery *recovery, Name name, const RiftAsset *asset)
{
    if (map_get(recovery->named, key_of(asset)))
        return;
    map_put(recovery->named, key_of(asset), name);
    Strings *names = recovery->names;
    APPEND(names, names->items, names->count) = name;
}

typedef enum { GUESS_LIKELY, GUESS_LONG_SHOT } Odds;

static ContentKind content_named(Name name)
{
    if (has_extension(name, "KFM"))
        return CONTENT_KFM;
    return has_extension(name, "KFB") ? CONTENT_KFB : CONTENT_NIF;
}

/* One wrong guess in some thousands hits a file, so the file must bear it out. A likely name needs
 * less, so that a file which is damaged or in a missing archive is still seen to be so. */
static bool is_borne_out(NameRecovery *recovery, const RiftAsset *asset, Name name, Odds odds)
{
    ContentKind content;
    if (recovery->failed || !sniff_asset(recovery->install, asset, &content, recovery->error)) {
        recovery->failed = true;
        return false;
    }
    if (content == content_named(name))
        return true;
    if (odds != GUESS_LIKELY)
        return false;
    if (asset->name_length && !has_stand_in_stem(name))
        return asset->name_length == strlen(name);
    return asset->archive == NO_ARCHIVE;
}

/* Tries the name that is a stem and then an ending. `hash` is that of the stem. */
static void guess(NameRecovery *recovery, Bytes stem, uint32_t hash, const char *ending, Odds odds)
{
    if (!stem.size || stem.size > LONGEST_STEM ||
        !map_get(recovery->install->by_hash, rift_hash_on(hash, bytes_of_text(ending))))
        return;
    Name name = name_format("%s%s", name_of_resource(stem), ending);
    const RiftAsset *asset = install_find(recovery->install, name);
    if (asset && !map_get(recovery->named, key_of(asset)) &&
        is_borne_out(recovery, asset, name, odds))
        add(recovery, name, asset);
}

/* Tries a text, and each run of whole words that it begins with, as a stem. */
static void guess_from_words(NameRecovery *recovery, Bytes text, const char *ending)
{
    uint32_t hash = rift_hash("");
    for (size_t length = 1; length <= MIN(text.size, LONGEST_STEM); length++) {
        hash = rift_hash_on(hash, (Bytes){text.data + length - 1, 1});
        if (length == text.size || text.data[length] == '_')
            guess(recovery, (Bytes){text.data, length}, hash, ending, GUESS_LONG_SHOT);
    }
}

/* A sequence's name and path mostly begin with its stem and its set. */
static void guess_from_sequences(NameRecovery *recovery, const Kfm *kfm, const char *ending)
{
    for (size_t i = 0; i < kfm->count; i++) {
        guess_from_words(recovery, kfm->sequences[i].name, ending);
        guess_from_words(recovery, stem_of_path(kfm->sequences[i].path), ending);
    }
}

/* Damage is not logged here, but by whoever reads the KFM under its name. */
static Kfm *read_kfm(NameRecovery *recovery, const RiftAsset *asset)
{
    if (recovery->failed)
        return NULL;
    SCOPED Blob *content = install_read(recovery->install, asset, recovery->error);
    if (!content) {
        recovery->failed = is_unreadable(recovery->error);
        return NULL;
    }
    return kfm_read(content, recovery->error);
}

static void guess_files_of_kfm(NameRecovery *recovery, Name name, const RiftAsset *asset)
{
    Name stem = name_stem(name);
    Bytes text = bytes_of_text(stem);
    uint32_t hash = rift_hash(stem);
    guess(recovery, text, hash, ".KFB", GUESS_LIKELY);
    for (size_t i = 0; i < recovery->user_names->set_count; i++)
        guess(recovery, text, hash, name_format("_%s.KFB", recovery->user_names->sets[i]),
              GUESS_LIKELY);
    SCOPED Kfm *kfm = read_kfm(recovery, asset);
    if (kfm) {
        Bytes model = stem_of_path(kfm->model);
        guess(recovery, model, rift_hash_on(rift_hash(""), model), ".NIF", GUESS_LIKELY);
        guess_from_sequences(recovery, kfm, ".KFB");
    }
    for (const char *const *ending = model_endings; *ending; ending++)
        guess(recovery, text, hash, *ending, GUESS_LIKELY);
}

static void take_user_names(NameRecovery *recovery)
{
    const Blob *names = recovery->user_names->names;
    for (size_t at = 0; at < names->size;) {
        const char *text = (const char *)names->data + at;
        Bytes bytes = bytes_of_text(text);
        at += bytes.size + 1;
        if (map_get(recovery->install->by_hash, rift_hash(text))) {
            Name name = name_of_resource(bytes);
            const RiftAsset *asset = install_find(recovery->install, name);
            if (asset)
                add(recovery, name, asset);
        }
        if (!has_extension(text, "KFM"))
            guess_from_words(recovery, stem_of_path(bytes), ".KFM");
    }
}

/* The ids that have one kind of content. */
static Map *find_by_content(NameRecovery *recovery, ContentKind content)
{
    const RiftInstall *install = recovery->install;
    Map *ids = map_new();
    for (size_t i = 0; i < install->archive_count && !recovery->failed; i++) {
        const Findings *findings = sniff_archive(&install->archives[i], recovery->error);
        recovery->failed = !findings;
        for (size_t j = 0; findings && j < findings->count; j++)
            if (findings->items[j].content == content)
                map_put(ids, findings->items[j].id, findings);
    }
    return ids;
}

static bool has_name(const NameRecovery *recovery, const RiftAsset *asset)
{
    for (asset = map_get(recovery->install->by_hash, asset->hash); asset; asset = asset->namesake)
        if (map_get(recovery->named, key_of(asset)))
            return true;
    return false;
}

static void guess_from_kfm(NameRecovery *recovery, const RiftAsset *asset)
{
    SCOPED Kfm *kfm = read_kfm(recovery, asset);
    if (!kfm)
        return;
    guess_from_words(recovery, stem_of_path(kfm->model), ".KFM");
    guess_from_words(recovery, kfm->root, ".KFM");
    if (!has_name(recovery, asset))
        guess_from_sequences(recovery, kfm, ".KFM");
}

/* Gives a name to each file with this content that has none yet, if only a stand-in. */
static void name_the_rest(NameRecovery *recovery, ContentKind content, const char *ending)
{
    const RiftInstall *install = recovery->install;
    SCOPED Map *ids = find_by_content(recovery, content);
    for (size_t i = 0; content == CONTENT_KFM && i < install->asset_count; i++)
        if (map_get(ids, install->assets[i].id) && !has_name(recovery, &install->assets[i]))
            guess_from_kfm(recovery, &install->assets[i]);
    for (size_t i = 0; i < install->asset_count; i++) {
        const RiftAsset *asset = &install->assets[i];
        if (!map_get(ids, asset->id) || has_name(recovery, asset))
            continue;
        Name name = name_format("%s%s", stand_in_stem(asset->hash, ending), ending);
        if (install_find(install, name) == asset)
            add(recovery, name, asset);
    }
}

static void warn_of_missing_content(const RiftInstall *install)
{
    size_t missing = 0;
    for (size_t i = 0; i < install->asset_count; i++)
        missing += install->assets[i].archive == NO_ARCHIVE;
    if (missing)
        log_once(LOG_WARNING,
                 "%s: %zu of its %zu entries are in no archive: they are for other languages, or "
                 "an archive is missing from %s",
                 install->manifest_path, missing, install->asset_count, install->folder);
}

Strings *recover_names(const RiftInstall *install, const UserNames *user_names, Error *error)
{
    SCOPED Map *named = map_new();
    SCOPED Strings *names = NEW(Strings);
    NameRecovery recovery = {install, user_names, names, named, .error = error};
    take_user_names(&recovery);
    if (!user_names->has_list)
        name_the_rest(&recovery, CONTENT_KFM, ".KFM");
    for (size_t i = 0; i < names->count; i++) {
        Name name = names->items[i];
        if (has_extension(name, "KFM"))
            guess_files_of_kfm(&recovery, name, install_find(install, name));
    }
    if (!user_names->has_list)
        name_the_rest(&recovery, CONTENT_KFB, ".KFB");
    if (recovery.failed)
        return NULL;
    warn_of_missing_content(install);
    return hold(names);
}
