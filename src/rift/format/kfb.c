#include "kfb.h"

#include "creaturefs/base/deflate.h"
#include "creaturefs/base/limits.h"
#include "creaturefs/base/map.h"
#include "creaturefs/rift/nif_writer.h"

#define MOST_GROUPS UINT16_MAX
#define FIRST_GUESS ((size_t)64 * 1024)

enum { BLOCK_ID, BLOCK_LENGTH, BLOCK_CLIP, BLOCK_TRIGGERS, BLOCKS_IN_GROUP };

static const char *const block_types[BLOCKS_IN_GROUP] = {"NiIntegerExtraData", "NiIntegerExtraData",
                                                         "NiBinaryExtraData", "NiBinaryExtraData"};

bool kfb_has_header(Bytes head)
{
    if (!nif_has_header(head))
        return false;
    SCOPED Nif *nif = nif_read_types(head);
    if (!nif || nif->type_count != 2 || nif->block_count % BLOCKS_IN_GROUP)
        return false;
    bool integer_second = bytes_equal(nif->types[1], bytes_of_text(block_types[BLOCK_ID]));
    return bytes_equal(nif->types[integer_second], bytes_of_text(block_types[BLOCK_ID])) &&
           bytes_equal(nif->types[!integer_second], bytes_of_text(block_types[BLOCK_CLIP]));
}

/* A reader that stands at a block's value, past its name. */
static Reader open_value(const Nif *nif, size_t block)
{
    Reader reader = nif_open(nif, (int64_t)block);
    nif_string(nif, &reader);
    return reader;
}

static bool read_group(const Nif *nif, size_t first, KfbGroup *group, Error *error)
{
    Reader values[BLOCKS_IN_GROUP];
    for (size_t i = 0; i < BLOCKS_IN_GROUP; i++) {
        if (!nif_is(nif, (int64_t)(first + i), block_types[i])) {
            error_set(error, EDAMAGED, "a KFB has %s here", block_types[i]);
            return nif_blame(nif, (int64_t)(first + i), error);
        }
        values[i] = open_value(nif, first + i);
    }
    group->id = reader_i32(&values[BLOCK_ID]);
    group->stated_size = reader_u32(&values[BLOCK_LENGTH]);
    group->stored = nif_sized(&values[BLOCK_CLIP]);
    group->triggers = nif_sized(&values[BLOCK_TRIGGERS]);
    for (size_t i = 0; i < BLOCKS_IN_GROUP; i++)
        if (!nif_check(nif, (int64_t)(first + i), &values[i], error))
            return false;
    return true;
}

static bool read_groups(Kfb *kfb, Error *error)
{
    const Nif *nif = kfb->nif;
    if (nif->block_count % BLOCKS_IN_GROUP)
        return FAIL(error, EDAMAGED, "offset %zu: %zu blocks are not groups of four",
                    nif->blocks[0].offset, nif->block_count);
    kfb->count = nif->block_count / BLOCKS_IN_GROUP;
    if (kfb->count > MOST_GROUPS)
        return FAIL(error, EFBIG, "%zu animations are over the limit of %d", kfb->count,
                    MOST_GROUPS);
    kfb->groups = object_alloc(kfb, kfb->count, sizeof *kfb->groups);
    SCOPED Map *last_with_id = map_new();
    for (size_t i = 0; i < kfb->count; i++) {
        KfbGroup *group = &kfb->groups[i];
        if (!read_group(nif, i * BLOCKS_IN_GROUP, group, error))
            return false;
        const KfbGroup *last = map_get(last_with_id, (uint32_t)group->id);
        group->repeat = last ? (uint16_t)(last->repeat + 1) : 0;
        map_put(last_with_id, (uint32_t)group->id, group);
    }
    return true;
}

Kfb *kfb_read(const Blob *content, Error *error)
{
    SCOPED Kfb *kfb = NEW(Kfb);
    object_adopt(kfb, hold(content));
    kfb->nif = object_adopt(kfb, nif_read(bytes_of(content), error));
    if (!kfb->nif)
        return NULL;
    if (read_groups(kfb, error))
        return hold(kfb);
    nif_describe(kfb->nif, error);
    return NULL;
}

/* How much a stream gives, or a little over the limit. */
static size_t measure(Bytes stream)
{
    for (size_t room = FIRST_GUESS;; room = MIN(4 * room, LIMIT_RESOURCE + 1)) {
        SCOPED Blob *scratch = blob_new();
        size_t size = inflate_head(stream, blob_extend(scratch, room), room);
        if (size < room || size > LIMIT_RESOURCE)
            return size;
    }
}

Blob *kfb_inflate(const Kfb *kfb, size_t index, Error *error)
{
    const KfbGroup *group = &kfb->groups[index];
    if (nif_has_header(group->stored))
        return blob_copy(group->stored);
    Blob *clip = inflate_exactly(group->stored, group->stated_size, error);
    /* Other readers ignore the length block, so a file that works in them may have it wrong. */
    if (!clip)
        clip = inflate_exactly(group->stored, measure(group->stored), error);
    if (!clip)
        kfb_blame(kfb, index, error);
    return clip;
}

bool kfb_blame(const Kfb *kfb, size_t group, Error *error)
{
    size_t block = group * BLOCKS_IN_GROUP + BLOCK_CLIP;
    return FAIL_IN(error, "animation %d (block %zu, at offset %zu)", kfb->groups[group].id, block,
                   kfb->nif->blocks[block].offset);
}

/* A block with another number or other data, between the name and any last bytes that it has. */
static Blob *with_value(const Nif *nif, size_t block, uint32_t number, const Bytes *data)
{
    Reader reader = open_value(nif, block);
    size_t start = nif->blocks[block].offset;
    Blob *body = blob_copy((Bytes){nif->bytes.data + start, reader.at - start});
    if (data) {
        nif_sized(&reader);
        nif_put_sized(body, *data);
    } else {
        reader_u32(&reader);
        blob_u32(body, number);
    }
    blob_append(body, reader.data + reader.at, reader_left(&reader));
    return body;
}

/* A zlib header gives one of four classes of level. */
static int level_of(Bytes stream)
{
    static const int levels[] = {1, 5, 6, 9};
    return levels[stream.size > 1 ? stream.data[1] >> 6 : 2];
}

Blob *kfb_with_clip(const Kfb *kfb, size_t group, Bytes clip)
{
    Bytes before = kfb->groups[group].stored, stored = clip;
    SCOPED Blob *packed = blob_new();
    if (!nif_has_header(before)) {
        deflate_append(packed, clip, level_of(before));
        stored = bytes_of(packed);
    }
    size_t first = group * BLOCKS_IN_GROUP;
    SCOPED Blob *length = with_value(kfb->nif, first + BLOCK_LENGTH, (uint32_t)clip.size, NULL);
    SCOPED Blob *body = with_value(kfb->nif, first + BLOCK_CLIP, 0, &stored);
    const NifEdit edits[] = {{first + BLOCK_LENGTH, bytes_of(length)},
                             {first + BLOCK_CLIP, bytes_of(body)}};
    return nif_replace(kfb->nif, edits, COUNT_OF(edits));
}

Blob *kfb_with_triggers(const Kfb *kfb, size_t group, Bytes triggers)
{
    size_t block = group * BLOCKS_IN_GROUP + BLOCK_TRIGGERS;
    SCOPED Blob *body = with_value(kfb->nif, block, 0, &triggers);
    return nif_replace(kfb->nif, &(NifEdit){block, bytes_of(body)}, 1);
}
