#include "kfm.h"

#include "naming.h"
#include "nif.h"

#define LONGEST_LINE 128
#define LONGEST_TEXT 4096
#define MOST_SEQUENCES (1U << 18)
#define FIXED_TRANSITION_SIZE 20
#define GROUP_MEMBER_SIZE 24

enum { FIRST_DEFAULT_TRANSITION = 4, LAST_TRANSITION = 5 };

typedef struct {
    /* What follows a sequence's id: n its name, p its path, i its index, 4 a number that we do not
     * need. */
    const char *fields;
    bool has_byte_order, has_fixed_transitions;
    bool may_go_on; /* what follows the sequences is not known for sure */
} KfmLayout;

/* The version in the header line does not tell these apart, so each is tried. */
static const KfmLayout layouts[] = {
    {"pn44", true, false, false}, /* RIFT */
    {"pn44", true, true, false},  /* RIFT, as other readers take its transitions */
    {"pi", true, false, false},   /* 2.0.0.0b to 2.2.0.0b */
    {"pn", true, false, false},   /* later stock versions */
    {"npi", false, false, false}, /* 1.2.4b */
    {"pn44", true, false, true},  {"pn44", true, true, true},
};

static size_t line_length(Bytes bytes)
{
    const uint8_t *end =
        bytes.size ? memchr(bytes.data, '\n', MIN(bytes.size, LONGEST_LINE)) : NULL;
    return end ? (size_t)(end - bytes.data) : 0;
}

bool kfm_has_header(Bytes head)
{
    return (bytes_begin_with(head, ";") || bytes_begin_with(head, "Gamebryo")) &&
           memmem(head.data, line_length(head), "KFM", 3);
}

/* A NUL inside a text shows that numbers are being read as text, so the layout is wrong. */
static Bytes read_text(Reader *reader)
{
    Bytes text = nif_sized(reader);
    reader->failed |=
        text.size > LONGEST_TEXT || (text.size && memchr(text.data, 0, text.size - 1));
    return text;
}

static void skip_transition(Reader *reader)
{
    reader_i32(reader); /* target */
    uint32_t type = reader_u32(reader);
    reader->failed |= type > LAST_TRANSITION;
    if (type >= FIRST_DEFAULT_TRANSITION)
        return;
    reader_f32(reader); /* duration */
    for (size_t pairs = reader_u32(reader); pairs && !reader->failed; pairs--) {
        read_text(reader);
        read_text(reader);
    }
    nif_list(reader, 8); /* chain */
}

static KfmSequence read_sequence(Reader *reader, const KfmLayout *layout)
{
    KfmSequence sequence = {.id = reader_i32(reader), .name = bytes_of_text("")};
    for (const char *field = layout->fields; *field; field++) {
        if (*field == '4')
            reader_u32(reader);
        else if (*field == 'i')
            sequence.index = reader_u32(reader);
        else if (*field == 'n')
            sequence.name = read_text(reader);
        else
            sequence.path = read_text(reader);
    }
    reader->failed |= layout->may_go_on && !sequence.path.size;
    sequence.transition_count = reader_u32(reader);
    for (size_t i = 0; i < sequence.transition_count && !reader->failed; i++) {
        if (layout->has_fixed_transitions)
            reader_take(reader, FIXED_TRANSITION_SIZE);
        else
            skip_transition(reader);
    }
    return sequence;
}

static void skip_groups(Reader *reader)
{
    for (size_t left = reader_u32(reader); left && !reader->failed; left--) {
        reader_u32(reader); /* id */
        read_text(reader);
        nif_list(reader, GROUP_MEMBER_SIZE);
    }
}

static bool read_as(Kfm *kfm, Reader *reader, const KfmLayout *layout)
{
    /* Its value cannot be trusted: there are little-endian files that have 0. */
    if (layout->has_byte_order)
        reader_u8(reader);
    kfm->model = read_text(reader);
    kfm->root = read_text(reader);
    reader_take(reader, 16); /* default transitions */
    size_t count = reader_u32(reader);
    reader->failed |= count > MOST_SEQUENCES;
    while (kfm->count < count && !reader->failed)
        APPEND(kfm, kfm->sequences, kfm->count) = read_sequence(reader, layout);
    if (layout->may_go_on)
        return !reader->failed && count;
    if (reader_left(reader))
        skip_groups(reader);
    return !reader->failed && !reader_left(reader);
}

Kfm *kfm_read(const Blob *content, Error *error)
{
    Bytes bytes = bytes_of(content), line = {bytes.data, line_length(bytes)};
    if (!kfm_has_header(bytes))
        return FAIL_NULL(
            error, EDAMAGED,
            "offset 0: not a KFM, which begins with a line \";Gamebryo KFM File ...\"");
    size_t furthest = 0;
    for (const KfmLayout *layout = layouts; layout < layouts + COUNT_OF(layouts); layout++) {
        SCOPED Kfm *kfm = NEW(Kfm);
        Reader reader = reader_at(bytes, line.size + 1);
        if (!read_as(kfm, &reader, layout)) {
            furthest = MAX(furthest, reader.at);
            continue;
        }
        object_adopt(kfm, hold(content));
        kfm->by_id = object_adopt(kfm, map_new());
        for (size_t i = kfm->count; i-- > 0;)
            map_put(kfm->by_id, (uint32_t)kfm->sequences[i].id, &kfm->sequences[i]);
        return hold(kfm);
    }
    return FAIL_NULL(error, EDAMAGED,
                     "offset %zu of %zu: it is cut short, or its records have no known layout "
                     "(header line \"%.*s\")",
                     furthest, bytes.size, SHOWN(line));
}

Bytes kfm_label(const Kfm *kfm, int32_t id)
{
    const KfmSequence *sequence = kfm ? map_get(kfm->by_id, (uint32_t)id) : NULL;
    if (!sequence)
        return bytes_of_text("");
    return sequence->name.size ? sequence->name : stem_of_path(sequence->path);
}
