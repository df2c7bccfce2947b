#include "decoded.h"

#include "creaturefs/base/hash.h"
#include "creaturefs/base/log.h"
#include "rift/format/naming.h"
#include "rift/scene/graft.h"

typedef struct {
    Tree *tree;
    Name file;
    size_t index;
} ClipRequest;

typedef struct {
    Tree *tree;
    ModelName name;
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

Kfb *kfb_with_group(Tree *tree, Name name, size_t index, Error *error)
{
    SCOPED Kfb *kfb = decoded_kfb(tree, name, error);
    if (kfb && index >= kfb->count)
        return FAIL_NULL(error, EAGAIN, "%s: it changed while it was read", name);
    return hold(kfb);
}

static void *build_payload(const void *context, Error *error)
{
    const ClipRequest *request = context;
    SCOPED Kfb *kfb = kfb_with_group(request->tree, request->file, request->index, error);
    if (!kfb)
        return NULL;
    Blob *payload = kfb_inflate(kfb, request->index, error);
    if (!payload)
        return FAIL_IN_NULL(error, "%s", request->file);
    return payload;
}

static void *build_clip(const void *context, Error *error)
{
    const ClipRequest *request = context;
    SCOPED Kfb *kfb = kfb_with_group(request->tree, request->file, request->index, error);
    if (!kfb)
        return NULL;
    SCOPED Blob *payload = decoded_payload(request->tree, request->file, request->index, error);
    if (!payload)
        return NULL;
    Clip *clip = clip_read(payload, 0, error);
    if (clip)
        return clip;
    kfb_blame(kfb, request->index, error);
    return FAIL_IN_NULL(error, "%s", request->file);
}

static void *build_loose_clip(const void *context, Error *error)
{
    const ClipRequest *request = context;
    SCOPED Blob *content = store_read(request->tree->store, request->file, error);
    if (!content)
        return NULL;
    Clip *clip = clip_read(content, request->index, error);
    if (!clip)
        return FAIL_IN_NULL(error, "%s", request->file);
    return clip;
}

static void *obtain_for_clip(const CacheType *type, ClipRequest request, Error *error)
{
    uint64_t key = hash_mix(store_version(request.tree->store, request.file), request.index);
    return cache_obtain(request.tree->cache, type, key, &request, error);
}

Blob *decoded_payload(Tree *tree, Name file, size_t index, Error *error)
{
    static const CacheType payloads = {.build = build_payload};
    if (is_loose_clip(file))
        return store_read(tree->store, file, error);
    return obtain_for_clip(&payloads, (ClipRequest){tree, file, index}, error);
}

Clip *decoded_clip(Tree *tree, Name file, size_t index, Error *error)
{
    static const CacheType packed = {.build = build_clip}, loose = {.build = build_loose_clip};
    return obtain_for_clip(is_loose_clip(file) ? &loose : &packed, (ClipRequest){tree, file, index},
                           error);
}

/* Returns the stem of the last part, and leaves the others in `parts`. */
static const char *take_last_part(Name *parts)
{
    const char *all = *parts, *separator = strrchr(all, PART_SEPARATOR);
    *parts = separator ? name_format("%.*s", (int)(separator - all), all) : NULL;
    return separator ? separator + 1 : all;
}

uint64_t model_version(Tree *tree, ModelName name)
{
    uint64_t version = store_version(tree->store, name.file);
    Name parts = name.parts;
    while (parts && version) {
        uint64_t part = store_version(tree->store, name_format("%s.NIF", take_last_part(&parts)));
        version = part ? hash_mix(version, part) | 1 : 0;
    }
    return version;
}

static void *build_grafted(const void *context, Error *error)
{
    const GraftRequest *request = context;
    ModelName others = request->name;
    const char *stem = take_last_part(&others.parts);
    SCOPED RiftModel *base = decoded_model(request->tree, others, error);
    if (!base)
        return NULL;
    Name file = name_format("%s.NIF", stem);
    SCOPED RiftModel *part = decoded_model(request->tree, (ModelName){.file = file}, error);
    if (!part)
        return NULL;
    RiftModel *whole = model_graft(base, part, stem, error);
    if (!whole)
        return FAIL_IN_NULL(error, "%s", file);
    return whole;
}

RiftModel *decoded_model(Tree *tree, ModelName name, Error *error)
{
    static const CacheType grafted_models = {.build = build_grafted};
    if (!name.parts)
        return store_parse(tree->store, name.file, parse_model, error);
    return cache_obtain(tree->cache, &grafted_models, model_version(tree, name),
                        &(GraftRequest){tree, name}, error);
}
