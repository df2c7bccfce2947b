#include "register.h"

#include "infinity/source/marks.h"
#include "infinity/source/resources.h"
#include "infinity/source/talk_source.h"

#include "creaturefs/base/hash.h"
#include "creaturefs/base/text.h"

#include <limits.h>
#include <string.h>

/* Of a name in bytes. A line of the TLK may be pages long. */
#define LONGEST_NAME 64

Answer find_any_individual(Store *store, Error *error)
{
    const Strings *names = store_names(store, error);
    if (!names)
        return UNREADABLE;
    for (size_t i = 0; i < names->count; i++)
        if (has_extension(names->items[i], "CRE"))
            return FOUND;
    return ABSENT;
}

typedef struct {
    Store *store;
    const char *extension;
} DigestRequest;

static void *make_digest(const void *context, Error *error)
{
    const DigestRequest *request = context;
    const Strings *names = store_names(request->store, error);
    if (!names)
        return NULL;
    uint64_t *digest = NEW(uint64_t);
    for (size_t i = 0; i < names->count; i++)
        if (has_extension(names->items[i], request->extension))
            *digest = hash_mix(*digest, store_version(request->store, names->items[i]));
    return digest;
}

bool digest_of_kind(Store *store, const char *extension, uint64_t *digest, Error *error)
{
    static const CacheType digests = {.build = make_digest};
    SCOPED uint64_t *cached =
        cache_obtain(store_cache(store), &digests, hash_text(store_generation(store), extension),
                     &(DigestRequest){store, extension}, error);
    *digest = cached ? *cached : 0;
    return cached;
}

/* Unlike a creature's id it keeps its underscores, since mods tell _BOB from BOB. */
static Name resref_of(Name file)
{
    SCOPED char *lower = text_lower(name_stem(file));
    if (!*lower || *lower == '.')
        return name_format("%%2e%s", lower + (*lower == '.'));
    return name_of(lower);
}

/* A folder never takes the name of another's link. */
static Name folder_for(const Register *all, const Individual *individual)
{
    Name title = name_for_tree(bytes_of_text(individual->name), false);
    if (!*title)
        return individual->resref;
    Name folder = name_format("%s-%s", title, individual->resref);
    bool is_taken =
        map_get(all->by_folder, key_of(folder)) || map_get(all->by_resref, key_of(folder));
    return is_taken || strlen(folder) > NAME_MAX ? individual->resref : folder;
}

static bool read_individual(Register *all, Store *store, const Tlk *texts, Individual *individual,
                            Error *error)
{
    SCOPED Cre *cre = load_cre(store, individual->file, error);
    if (!cre)
        return !is_unreadable(error);
    individual->is_sound = true;
    individual->slot = cre->slot;
    if (texts && !(store_marks(store, individual->file) & MARK_MOD))
        individual->name = object_adopt(all, tlk_line(texts, cre->name, LONGEST_NAME));
    return true;
}

static Register *list_individuals(const Strings *names)
{
    Register *all = NEW(Register);
    all->by_file = object_adopt(all, map_new());
    all->by_folder = object_adopt(all, map_new());
    all->by_resref = object_adopt(all, map_new());
    for (size_t i = 0; i < names->count; i++)
        if (has_extension(names->items[i], "CRE"))
            APPEND(all, all->individuals, all->count) =
                (Individual){names->items[i], .resref = resref_of(names->items[i]), .name = ""};
    for (size_t i = 0; i < all->count; i++) {
        map_put(all->by_file, key_of(all->individuals[i].file), &all->individuals[i]);
        map_put(all->by_resref, key_of(all->individuals[i].resref), &all->individuals[i]);
    }
    return all;
}

static void *make_register(const void *request, Error *error)
{
    Store *store = *(Store *const *)request;
    const Strings *names = store_names(store, error);
    if (!names)
        return NULL;
    SCOPED Tlk *texts = load_talk_table(store, error);
    if (!texts && is_unreadable(error))
        return NULL;
    SCOPED Register *all = list_individuals(names);
    for (size_t i = 0; i < all->count; i++) {
        Individual *individual = &all->individuals[i];
        if (!read_individual(all, store, texts, individual, error))
            return NULL;
        individual->folder = folder_for(all, individual);
        map_put(all->by_folder, key_of(individual->folder), individual);
    }
    return hold(all);
}

Register *register_of(Store *store, Error *error)
{
    static const CacheType registers = {.build = make_register};
    uint64_t digest;
    if (!digest_of_kind(store, "CRE", &digest, error))
        return NULL;
    uint64_t key = hash_mix(digest, store_version(store, name_of(TALK_TABLE)));
    return cache_obtain(store_cache(store), &registers, key, &store, error);
}
