#include "decoded.h"

#include "creaturefs/base/hash.h"
#include "creaturefs/base/log.h"
#include "rift/scene/graft.h"

typedef struct {
    Tree *tree;
    Name kfb;
    size_t group;
} GroupRequest;

typedef struct {
    Tree *tree;
    Name base, parts;
} GraftRequest;

static void *parse_kfm(Name name, const Blob *content, Error *error)
{
    (void)name;
    return kfm_read(content, error);
}

static void *parse_kfb(Name name, const Blob *content, Error *error)
{
    (void)name;
    return kfb_read(content, error);
}

static void *parse_model(Name name, const Blob *content, Error *error)
{
    (void)name;
    return model_read(content, error);
}

bool leave_out(const Error *error)
{
    if (is_unreadable(error))
        return false;
    log_once(error->code == ENOTSUP ? LOG_WARNING : LOG_DAMAGE, "%s", error->text);
    return true;
}

Kfm *kfm_if_sound(Tree *tree, Name name, Error *error)
{
    if (!name)
        return FAIL_NULL(error, ENOENT, "the creature has no KFM");
    return store_parse_if_sound(tree->store, name, parse_kfm, error);
}

Kfb *decoded_kfb(Tree *tree, Name name, Error *error)
{
    return store_parse(tree->store, name, parse_kfb, error);
}

static Kfb *kfb_with_group(const GroupRequest *request, Error *error)
{
    SCOPED Kfb *kfb = decoded_kfb(request->tree, request->kfb, error);
    if (kfb && request->group >= kfb->count)
        return FAIL_NULL(error, EAGAIN, "%s: it changed while it was read", request->kfb);
    return hold(kfb);
}

static void *build_payload(const void *context, Error *error)
{
    const GroupRequest *request = context;
    SCOPED Kfb *kfb = kfb_with_group(request, error);
    if (!kfb)
        return NULL;
    Blob *payload = kfb_inflate(kfb, request->group, error);
    if (!payload)
        return FAIL_IN_NULL(error, "%s", request->kfb);
    return payload;
}

static void *build_clip(const void *context, Error *error)
{
    const GroupRequest *request = context;
    SCOPED Kfb *kfb = kfb_with_group(request, error);
    if (!kfb)
        return NULL;
    SCOPED Blob *payload = decoded_payload(request->tree, request->kfb, request->group, error);
    if (!payload)
        return NULL;
    Clip *clip = clip_read(payload, error);
    if (clip)
        return clip;
    kfb_blame(kfb, request->group, error);
    return FAIL_IN_NULL(error, "%s", request->kfb);
}

static void *obtain_group(const CacheType *type, GroupRequest request, Error *error)
{
    uint64_t key = hash_mix(store_version(request.tree->store, request.kfb), request.group);
    return cache_obtain(request.tree->cache, type, key, &request, error);
}

Blob *decoded_payload(Tree *tree, Name kfb, size_t group, Error *error)
{
    static const CacheType payloads = {.build = build_payload};
    return obtain_group(&payloads, (GroupRequest){tree, kfb, group}, error);
}

Clip *decoded_clip(Tree *tree, Name kfb, size_t group, Error *error)
{
    static const CacheType clips = {.build = build_clip};
    return obtain_group(&clips, (GroupRequest){tree, kfb, group}, error);
}

/* Returns the stem of the last part, and leaves the others in `parts`. */
static const char *take_last_part(Name *parts)
{
    const char *all = *parts, *separator = strrchr(all, PART_SEPARATOR);
    *parts = separator ? name_format("%.*s", (int)(separator - all), all) : NULL;
    return separator ? separator + 1 : all;
}

uint64_t model_version(Tree *tree, Name name, Name parts)
{
    uint64_t version = store_version(tree->store, name);
    while (parts && version) {
        uint64_t part = store_version(tree->store, name_format("%s.NIF", take_last_part(&parts)));
        version = part ? hash_mix(version, part) | 1 : 0;
    }
    return version;
}

static void *build_grafted(const void *context, Error *error)
{
    const GraftRequest *request = context;
    Name others = request->parts;
    const char *stem = take_last_part(&others);
    SCOPED RiftModel *base = decoded_model(request->tree, request->base, others, error);
    if (!base)
        return NULL;
    Name file = name_format("%s.NIF", stem);
    SCOPED RiftModel *part = decoded_model(request->tree, file, NULL, error);
    if (!part)
        return NULL;
    RiftModel *whole = model_graft(base, part, stem, error);
    if (!whole)
        return FAIL_IN_NULL(error, "%s", file);
    return whole;
}

RiftModel *decoded_model(Tree *tree, Name name, Name parts, Error *error)
{
    static const CacheType grafted_models = {.build = build_grafted};
    if (!parts)
        return store_parse(tree->store, name, parse_model, error);
    return cache_obtain(tree->cache, &grafted_models, model_version(tree, name, parts),
                        &(GraftRequest){tree, name, parts}, error);
}
