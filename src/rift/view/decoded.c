#include "decoded.h"

#include "creaturefs/base/hash.h"
#include "creaturefs/base/log.h"
#include "rift/scene/graft.h"

typedef enum { AS_PAYLOAD, AS_CLIP, AS_GRAFTED } Decoding;

static uint64_t key_for(uint64_t version, Decoding decoding, size_t item)
{
    return hash_mix(hash_mix(version, decoding), item);
}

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

void log_unread(const Error *error)
{
    log_once(error->code == ENOTSUP ? LOG_WARNING : LOG_DAMAGE, "%s", error->text);
}

Kfm *decoded_kfm(Tree *tree, Name name)
{
    Error error;
    Kfm *kfm = name ? store_parse(tree->store, name, parse_kfm, &error) : NULL;
    if (name && !kfm)
        log_unread(&error);
    return kfm;
}

Kfb *decoded_kfb(Tree *tree, Name name, Error *error)
{
    return store_parse(tree->store, name, parse_kfb, error);
}

static void *decoded_group(Tree *tree, Name name, size_t group, Decoding decoding, Error *error)
{
    uint64_t key = key_for(store_version(tree->store, name), decoding, group);
    void *result = cache_get(tree->cache, key);
    if (result)
        return result;
    SCOPED Kfb *kfb = decoded_kfb(tree, name, error);
    if (!kfb)
        return NULL;
    if (group >= kfb->count)
        return FAIL_NULL(error, EAGAIN, "%s: it changed while it was read", name);
    if (decoding == AS_PAYLOAD) {
        result = kfb_inflate(kfb, group, error);
    } else {
        SCOPED Blob *payload = decoded_payload(tree, name, group, error);
        if (!payload)
            return NULL;
        if (!(result = clip_read(payload, error)))
            kfb_blame(kfb, group, error);
    }
    return result ? cache_put(tree->cache, key, result) : FAIL_IN_NULL(error, "%s", name);
}

Blob *decoded_payload(Tree *tree, Name kfb, size_t group, Error *error)
{
    return decoded_group(tree, kfb, group, AS_PAYLOAD, error);
}

Clip *decoded_clip(Tree *tree, Name kfb, size_t group, Error *error)
{
    return decoded_group(tree, kfb, group, AS_CLIP, error);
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

RiftModel *decoded_model(Tree *tree, Name name, Name parts, Error *error)
{
    if (!parts)
        return store_parse(tree->store, name, parse_model, error);
    uint64_t key = key_for(model_version(tree, name, parts), AS_GRAFTED, 0);
    RiftModel *whole = cache_get(tree->cache, key);
    if (whole)
        return whole;
    const char *stem = take_last_part(&parts);
    Name file = name_format("%s.NIF", stem);
    SCOPED RiftModel *base = decoded_model(tree, name, parts, error);
    SCOPED RiftModel *part = base ? decoded_model(tree, file, NULL, error) : NULL;
    if (!part)
        return NULL;
    whole = model_graft(base, part, stem, error);
    return whole ? cache_put(tree->cache, key, whole) : FAIL_IN_NULL(error, "%s", file);
}
