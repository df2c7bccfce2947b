#include "lookalikes.h"
#include "equipment.h"

#include "creaturefs/base/hash.h"
#include "creaturefs/store/working.h"

#include <string.h>

/* Nothing takes little room, so a larger file surely has art, and need not be read to learn it. */
#define LARGEST_BLANK_FILE ((size_t)32 * 1024)

/* An object. */
typedef struct {
    bool is_blank;
    bool hangs_from_corner; /* every frame does, as buttons and letters do; creatures stand */
} Glance;

typedef struct {
    Store *store;
    Name file;
} GlanceRequest;

/* A new file that is not stored yet has no source, and will be loose. */
bool is_loose_file(Store *store, Name file)
{
    const Source *source = store_source_of(store, file);
    return !source || source->kind->is_loose;
}

static bool hangs_from_corner(const Bam *bam)
{
    for (size_t i = 0; i < bam->frame_count; i++)
        if (bam->frames[i].centre_x || bam->frames[i].centre_y)
            return false;
    return true;
}

/* A damaged file is taken for art, so that its creature is there to report it. */
static void *take_glance(const void *context, Error *error)
{
    const GlanceRequest *request = context;
    SCOPED Blob *content = store_read(request->store, request->file, error);
    if (!content && is_unreadable(error))
        return NULL;
    Glance *glance = NEW(Glance);
    if (!content)
        return glance;
    SCOPED Bam *bam = bam_read(content, error);
    if (bam)
        *glance = (Glance){bam_is_blank(bam), hangs_from_corner(bam)};
    return glance;
}

static Glance glance_at(Store *store, Name file)
{
    static const CacheType glances = {.build = take_glance};
    Error error;
    uint64_t key = hash_pointer(store_version(store, file), file);
    SCOPED Glance *glance =
        cache_obtain(store_cache(store), &glances, key, &(GlanceRequest){store, file}, &error);
    return glance ? *glance : (Glance){0};
}

static bool is_small_and_loose(Store *store, Name file)
{
    Error error;
    size_t size;
    /* The size of a file that is being edited would cost a rebuild. */
    return !store_copy_of(store, file) && is_loose_file(store, file) &&
           store_size(store, file, &size, &error) && size <= LARGEST_BLANK_FILE;
}

bool body_is_blank(Store *store, const Body *body)
{
    const FileSet *files = body->art.files;
    for (size_t i = 0; i < files->count; i++)
        if (!is_small_and_loose(store, files->names[i]))
            return false;
    for (size_t i = 0; i < files->count; i++)
        if (!glance_at(store, files->names[i]).is_blank)
            return false;
    return true;
}

/* MSKAAGU.BAM is the axe of the skeleton MSKA, even where the skeleton's own files are absent. */
static bool is_stray_layer(const RosterBuilder *builder, const Body *body)
{
    Name prefix = body->art.prefix;
    int length = (int)strlen(prefix) - 1;
    return is_weapon_letter(prefix[length]) &&
           map_get(builder->armed_prefixes, key_of(name_format("%.*s", length, prefix)));
}

/* Any BAM may end in two letters such as DE and have five cycles. The other schemes ask for a
 * count of cycles that few files have by chance. */
static bool is_chance_file(Store *store, const Body *body)
{
    Name file = body->art.files->names[0];
    if (body->art.files->count > 1 || !is_loose_file(store, file))
        return false;
    return body->scheme == &schemes[SCHEME_ICEWIND] ||
           (!store_copy_of(store, file) && glance_at(store, file).hangs_from_corner);
}

bool body_is_lookalike(const RosterBuilder *builder, const Body *body)
{
    return is_stray_layer(builder, body) || is_chance_file(builder->store, body) ||
           body_is_blank(builder->store, body);
}
