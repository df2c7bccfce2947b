#include "resources.h"
#include "talk_source.h"

#include "infinity/format/plt.h"

#include "creaturefs/base/hash.h"
#include "creaturefs/base/log.h"
#include "creaturefs/infinity/bam.h"

#define ENOUGH_FOR_A_HEADER 1024 /* of a BAMC too, whose stream begins with its code tables */

static void *parse_picture(Name name, const Blob *content, Error *error)
{
    return (has_extension(name, "BMP") ? bmp_read : picture_read)(bytes_of(content), error);
}

static void *parse_ids(Name name, const Blob *content, Error *error)
{
    (void)name;
    return ids_read(bytes_of(content), error);
}

static void *parse_page(Name name, const Blob *content, Error *error)
{
    (void)name;
    return pvrz_read(bytes_of(content), error);
}

static void *parse_table(Name name, const Blob *content, Error *error)
{
    (void)name;
    return table_read(bytes_of(content), error);
}

static void *parse_itm(Name name, const Blob *content, Error *error)
{
    (void)name;
    return itm_read(bytes_of(content), error);
}

static void *parse_talk_table(Name name, const Blob *content, Error *error)
{
    (void)name;
    return tlk_read(content, error);
}

static void *parse_cre(Name name, const Blob *content, Error *error)
{
    Cre *cre = cre_read(bytes_of(content), error);
    if (cre && cre->damage)
        log_once(LOG_DAMAGE, "%s: %s", name, cre->damage);
    return cre;
}

Picture *load_picture(Store *store, Name name, Error *error)
{
    return store_parse_if_sound(store, name, parse_picture, error);
}

Ids *load_ids(Store *store, Name name, Error *error)
{
    return store_parse_if_sound(store, name, parse_ids, error);
}

Table *load_table(Store *store, Name name, Error *error)
{
    return store_parse_if_sound(store, name, parse_table, error);
}

Cre *load_cre(Store *store, Name name, Error *error)
{
    return store_parse_if_sound(store, name, parse_cre, error);
}

Itm *load_itm(Store *store, Name name, Error *error)
{
    return store_parse_if_sound(store, name, parse_itm, error);
}

Tlk *load_talk_table(Store *store, Error *error)
{
    return store_parse_if_sound(store, name_of(TALK_TABLE), parse_talk_table, error);
}

Pvrz *load_page(Store *store, Name name, Error *error)
{
    if (!store_version(store, name))
        return FAIL_NULL(error, EDAMAGED, "%s is missing", name);
    return store_parse(store, name, parse_page, error);
}

/* An object: what the first bytes of a sprite file tell. */
typedef struct {
    int cycle_count;
    bool is_no_plt;
} SpriteHead;

typedef struct {
    Store *store;
    Name name;
} HeadRequest;

/* Damage is not logged here, but when the file is shown. */
static void *read_head(const void *context, Error *error)
{
    const HeadRequest *request = context;
    SCOPED Blob *start = store_read_head(request->store, request->name, ENOUGH_FOR_A_HEADER, error);
    if (!start && is_unreadable(error))
        return NULL;
    SpriteHead *head = NEW(SpriteHead);
    head->cycle_count = start ? bam_count_cycles(bytes_of(start)) : -1;
    head->is_no_plt = start && !bytes_begin_with(bytes_of(start), PLT_SIGNATURE);
    return head;
}

static SpriteHead *load_head(Store *store, Name name, Error *error)
{
    static const CacheType type = {.build = read_head};
    uint64_t key = hash_pointer(store_version(store, name), name);
    return cache_obtain(store_cache(store), &type, key, &(HeadRequest){store, name}, error);
}

bool load_cycle_count(Store *store, Name name, int *count, Error *error)
{
    SCOPED SpriteHead *head = load_head(store, name, error);
    if (!head)
        return false;
    *count = head->cycle_count;
    return true;
}

bool is_plt_stub(Store *store, Name name)
{
    Error error;
    SCOPED SpriteHead *head = load_head(store, name, &error);
    return head && head->is_no_plt;
}
