#include "clip.h"

#define SINCE_TRAVEL_AXES NIF_VERSION(20, 3, 0, 8)
#define SINCE_EVALUATORS NIF_VERSION(20, 5, 0, 2)
#define LONGEST_SECONDS 600
#define MOST_TRACKS 16384
#define MOST_TEXT_KEYS 16384
#define LONGEST_TEXT 1024
#define AXIS_BITS 7U

static bool add_track(Clip *clip, const Nif *nif, Reader link, TrackTarget target, Error *error)
{
    size_t link_at = link.at;
    if (clip->track_count + clip->skipped_count == MOST_TRACKS)
        return FAIL(error, EFBIG, "its tracks are over the limit of %d", MOST_TRACKS);
    ClipTrack track;
    if (!track_read(nif, reader_i32(&link), target, &track, error))
        return false;
    track.link_at = link_at;
    track.node.size = MIN(track.node.size, LONGEST_TEXT);
    if (track.kind == TRACK_UNKNOWN)
        clip->skipped_count++;
    else
        APPEND(clip, clip->tracks, clip->track_count) = track;
    return true;
}

static bool read_text_keys(Clip *clip, const Nif *nif, int32_t block, Error *error)
{
    if (!nif_is(nif, block, "NiTextKeyExtraData"))
        return true;
    Reader reader = nif_open(nif, block);
    nif_string(nif, &reader);
    size_t count = reader_u32(&reader);
    while (clip->text_key_count < MIN(count, MOST_TEXT_KEYS) && !reader.failed) {
        TextKey key = {.time = reader_f32(&reader)};
        key.text = nif_string(nif, &reader);
        key.text.size = MIN(key.text.size, LONGEST_TEXT);
        APPEND(clip, clip->text_keys, clip->text_key_count) = key;
    }
    return nif_check(nif, block, &reader, error);
}

static void read_playback(Clip *clip, Reader *reader)
{
    uint32_t cycle = reader_u32(reader);
    float frequency = reader_f32(reader);
    clip->cycle = cycle < CYCLE_CLAMP ? (ClipCycle)cycle : CYCLE_CLAMP;
    clip->frequency = frequency > 0 && is_usable(frequency) ? frequency : 1;
}

static bool read_sequence_data(Clip *clip, const Nif *nif, Reader *reader, Error *error)
{
    for (Reader blocks = nif_list(reader, 4); reader_left(&blocks); reader_i32(&blocks))
        if (!add_track(clip, nif, blocks, (TrackTarget){0}, error))
            return false;
    clip->stored.links_end = reader->at;
    int32_t text_keys = reader_i32(reader);
    clip->stored.stop_at = reader->at;
    clip->duration = reader_f32(reader);
    read_playback(clip, reader);
    clip->travelling_node = nif_string(nif, reader);
    clip->travel_axes = reader_u32(reader) & AXIS_BITS;
    return reader->failed || read_text_keys(clip, nif, text_keys, error);
}

/* Before there were string tables, a link's names were offsets into a block of them. */
static Bytes read_link_name(const Nif *nif, Reader *reader, Bytes palette)
{
    if (nif->version >= NIF_SINCE_STRING_TABLE)
        return nif_string(nif, reader);
    size_t offset = reader_u32(reader);
    if (offset >= palette.size)
        return bytes_of_text("");
    const uint8_t *name = palette.data + offset;
    return (Bytes){name, strnlen((const char *)name, MIN(palette.size - offset, LONGEST_TEXT))};
}

static bool read_link(Clip *clip, const Nif *nif, Reader *reader, Error *error)
{
    Reader link = *reader;
    reader_take(reader, 8); /* its interpolator, and a controller */
    Reader names = nif_open(nif, nif->version < NIF_SINCE_STRING_TABLE ? reader_i32(reader) : -1);
    Bytes palette = nif_sized(&names);
    TrackTarget target;
    target.node = read_link_name(nif, reader, palette);
    reader_u32(reader); /* property type */
    target.controller = read_link_name(nif, reader, palette);
    reader_take(reader, 8); /* two ids */
    return reader->failed || add_track(clip, nif, link, target, error);
}

static bool read_controller_sequence(Clip *clip, const Nif *nif, Reader *reader, Error *error)
{
    size_t count = reader_u32(reader);
    reader_u32(reader);
    for (size_t i = 0; i < count && !reader->failed; i++)
        if (!read_link(clip, nif, reader, error))
            return false;
    clip->stored.links_end = reader->at;
    reader_f32(reader); /* weight */
    int32_t text_keys = reader_i32(reader);
    read_playback(clip, reader);
    clip->start = reader_f32(reader);
    clip->stored.stop_at = reader->at;
    clip->duration = reader_f32(reader) - clip->start;
    reader_i32(reader); /* manager */
    clip->travelling_node = nif_string(nif, reader);
    clip->travel_axes = AXIS_BITS;
    if (nif->version >= SINCE_TRAVEL_AXES)
        clip->travel_axes &= reader_u32(reader);
    return reader->failed || read_text_keys(clip, nif, text_keys, error);
}

static bool is_sequence(const Nif *nif, int64_t block)
{
    return nif_is(nif, block, "NiControllerSequence") ||
           (nif->version >= SINCE_EVALUATORS && nif_is(nif, block, "NiSequenceData"));
}

static int64_t find_sequence(const Nif *nif, size_t which)
{
    size_t passed = 0;
    for (Reader roots = reader_at(nif->roots, 0); reader_left(&roots);) {
        int32_t root = reader_i32(&roots);
        if (is_sequence(nif, root) && passed++ == which)
            return root;
    }
    if (which)
        return find_sequence(nif, 0);
    for (int64_t block = 0; block < (int64_t)nif->block_count; block++)
        if (is_sequence(nif, block))
            return block;
    return -1;
}

bool clip_check_seconds(float seconds, Error *error)
{
    return seconds <= LONGEST_SECONDS ||
           FAIL(error, EFBIG, "%g seconds are over the limit of %d", seconds, LONGEST_SECONDS);
}

static bool check_length(const Clip *clip, Error *error)
{
    if (!is_usable(clip->start) || !is_usable(clip->duration) || clip->duration < 0)
        return FAIL(error, EDAMAGED, "it lasts for %g seconds", clip->duration);
    return clip_check_seconds(clip_seconds(clip), error);
}

static bool read_clip(Clip *clip, const Nif *nif, size_t which, Error *error)
{
    if (!nif_check_located(nif, error))
        return false;
    int64_t block = find_sequence(nif, which);
    if (block < 0)
        return FAIL(error, ENOTSUP, "it holds no sequence of a known kind");
    Reader reader = nif_open(nif, block);
    clip->name = nif_string(nif, &reader);
    clip->name.size = MIN(clip->name.size, LONGEST_TEXT);
    clip->stored = (StoredSequence){nif->bytes, (int32_t)block, .count_at = reader.at};
    bool read = nif_is(nif, block, "NiSequenceData")
                    ? read_sequence_data(clip, nif, &reader, error)
                    : read_controller_sequence(clip, nif, &reader, error);
    return read && nif_check(nif, block, &reader, error) &&
           (check_length(clip, error) || nif_blame(nif, block, error));
}

Clip *clip_read(const Blob *content, size_t which, Error *error)
{
    SCOPED Nif *nif = nif_read(bytes_of(content), error);
    if (!nif)
        return NULL;
    SCOPED Clip *clip = NEW(Clip);
    object_adopt(clip, hold(content));
    if (read_clip(clip, nif, which, error))
        return hold(clip);
    nif_describe(nif, error);
    return NULL;
}

float clip_seconds(const Clip *clip)
{
    return clip->duration / clip->frequency;
}

float clip_time(const Clip *clip, float seconds)
{
    return clip->start + fminf(seconds * clip->frequency, clip->duration);
}

const char *clip_cycle_name(const Clip *clip)
{
    static const char *const names[] = {
        [CYCLE_LOOP] = "loop", [CYCLE_BACK_AND_FORTH] = "back-and-forth", [CYCLE_CLAMP] = "clamp"};
    return names[clip->cycle];
}
