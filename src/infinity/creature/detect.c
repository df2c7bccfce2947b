#include "detect.h"
#include "equipment.h"
#include "lookalikes.h"

#include "infinity/source/resources.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define SHORTEST_PREFIX 2
#define FEWEST_SIDES 5
#define EXTENSION ".BAM"

typedef enum {
    PREFIX_ANY,
    PREFIX_ARMOURED,      /* ends in a digit */
    PREFIX_CHARACTER,     /* and begins with C */
    PREFIX_WHOLE_NAME,    /* the file has no suffix */
    PREFIX_AROUND_ACTION, /* Planescape */
} PrefixForm;

/* Suffixes are separated by blanks. */
typedef struct {
    SchemeId scheme;
    const char *anchors; /* a file that ends in one of these, where # is a digit, gives a prefix */
    const char *all_of;  /* which must have these files too */
    int cycles;          /* if not 0, the anchor must have so many */
    PrefixForm form;
    const char *some_of;
    int needed;
    bool loose_only; /* since it would read a whole game's BAMs */
} SchemeSign;

#define ICEWIND_ACTIONS "A# CA DE GH GU SC SD SL SP TW WK"

/* In order: each removes the files that it explains. */
static const SchemeSign signs[] = {
    /* Whole creatures. */
    {SCHEME_MULTI, "1100", .all_of = "1900 2100 4110"},
    {SCHEME_MULTI_NEW, "G111", .all_of = "G141 G211"},
    {SCHEME_CHARACTER, "G1", "G11 G17 G19", .form = PREFIX_ARMOURED},
    {SCHEME_CHARACTER_OLD, "G1", "G1E W2", .form = PREFIX_ARMOURED},
    {SCHEME_QUADRANT, "G11", "G14 G21 G31 G34", .cycles = 16},
    {SCHEME_MONSTER, "G1", .all_of = "G11 G15 G2 G21"},
    {SCHEME_ANKHEG, "G1", .all_of = "G3 DG1 DG3"},
    {SCHEME_LARGE16, "G1", "G1E", .cycles = 16},
    {SCHEME_LARGE, "G1", .all_of = "G1E G2 G3"},
    {SCHEME_LAYERED, "G1", "G1E G2", .some_of = "AG1 BG1 CG1 DG1 FG1 HG1 MG1 QG1 SG1 WG1",
     .needed = 1},
    {SCHEME_MONSTER_OLD, "G1", .all_of = "G1E G2"},
    {SCHEME_CHARACTER_OLD, "G1", "G1E", .cycles = 72},
    {SCHEME_LARGE, "G1", .cycles = 24},
    {SCHEME_AMBIENT_STATIC, "G1", .cycles = 40},
    {SCHEME_AMBIENT, "G1", .all_of = "G1E"},
    {SCHEME_MONSTER_OLD, "G1", .cycles = 48},
    {SCHEME_LARGE16, "G1", .cycles = 16},
    {SCHEME_MONSTER, "G1", .all_of = "G2"},
    {SCHEME_ICEWIND, "SD WK", .some_of = "SD SC WK GH DE A1", .needed = 3},
    {SCHEME_PLANESCAPE, "B", .form = PREFIX_AROUND_ACTION},
    /* Some files of one, as a mod has them. */
    {SCHEME_MULTI, "#100", .some_of = "1200 1900 2200 2900 3200 3900 4200 4900", .needed = 2,
     .loose_only = true},
    {SCHEME_CHARACTER, "G1 G1#", .cycles = 99},
    {SCHEME_MULTI_NEW, "G11#", .cycles = 54},
    {SCHEME_MULTI_NEW, "G21#", .cycles = 63},
    {SCHEME_CHARACTER, "G17", .cycles = 72},
    {SCHEME_QUADRANT, "G1#", .cycles = 16},
    {SCHEME_QUADRANT, "G2#", .cycles = 80},
    {SCHEME_QUADRANT, "G3#", .cycles = 48},
    {SCHEME_MONSTER, "G1 G1#", .cycles = 54},
    {SCHEME_MONSTER, "G1", .cycles = 72},
    {SCHEME_MONSTER, "G2 G2#", .cycles = 63},
    {SCHEME_LARGE16, "G2", .cycles = 80},
    {SCHEME_MONSTER_OLD, "G2", .cycles = 24},
    {SCHEME_CHARACTER, "A# SA SS SX", .cycles = 9, PREFIX_CHARACTER},
    {SCHEME_CHARACTER_OLD, "A# SA SX W2", .cycles = 8, PREFIX_CHARACTER},
    {SCHEME_ICEWIND, ICEWIND_ACTIONS, .cycles = 5, .loose_only = true},
    {SCHEME_ICEWIND, "SDE WKE A#E", .cycles = 8, .loose_only = true},
    /* Creatures of one file. */
    {SCHEME_FLYING, "G1", .cycles = 18, PREFIX_WHOLE_NAME},
    {SCHEME_TOWN_STATIC, "", .cycles = 80, PREFIX_WHOLE_NAME, .loose_only = true},
};

typedef struct {
    Name file;
    size_t length; /* of its stem */
} Candidate;

/* The length of the anchor that the stem ends in, or -1. */
static int find_anchor(const Candidate *candidate, const char *anchors)
{
    for (const char *anchor = anchors, *end;; anchor = end + 1) {
        end = strchrnul(anchor, ' ');
        const char *wanted = end, *at = candidate->file + candidate->length;
        while (wanted > anchor && at > candidate->file &&
               (wanted[-1] == '#' ? isdigit((unsigned char)at[-1]) : wanted[-1] == at[-1])) {
            wanted--;
            at--;
        }
        if (wanted == anchor)
            return (int)(end - anchor);
        if (!*end)
            return -1;
    }
}

/* Writes the prefix. False if the name cannot be of this form. */
static bool cut_prefix(const Candidate *candidate, PrefixForm form, size_t anchor, char *prefix,
                       size_t room)
{
    const char *file = candidate->file;
    if (form == PREFIX_AROUND_ACTION)
        return candidate->length == 8 && strchr("CD", *file) &&
               snprintf(prefix, room, "%c%.4s", *file, file + 4) > 0;
    size_t length = candidate->length - (form == PREFIX_WHOLE_NAME ? 0 : anchor);
    if (length < SHORTEST_PREFIX)
        return false;
    snprintf(prefix, room, "%.*s", (int)length, file);
    bool is_armoured = isdigit((unsigned char)file[length - 1]);
    if (form == PREFIX_CHARACTER)
        return is_armoured && *file == 'C';
    return form != PREFIX_ARMOURED || is_armoured;
}

/* Counts the unexplained files among the suffixes, or those that are lacking. */
static int count_files(const RosterBuilder *builder, const char *prefix, const char *suffixes,
                       bool present)
{
    int count = 0;
    for (const char *at = suffixes; at && *at; at += strspn(at, " ")) {
        char suffix[16];
        int length = (int)strcspn(at, " ");
        snprintf(suffix, sizeof suffix, "%.*s" EXTENSION, length, at);
        Name file = existing_file(builder->store, prefix, suffix);
        count += (file && !roster_explains(builder->roster, file)) == present;
        at += length;
    }
    return count;
}

/* Icons and scenery have such names by accident, but not a cycle for each side. */
static bool fits_cycle_count(const SchemeSign *sign, int count)
{
    return sign->cycles ? count == sign->cycles : count < 0 || count >= FEWEST_SIDES;
}

/* The new body that a file belongs to if the sign holds, going by names alone; else NULL. */
static Body *match_names(const RosterBuilder *builder, const SchemeSign *sign,
                         const Candidate *candidate)
{
    char prefix[256];
    Name file = candidate->file;
    int anchor = find_anchor(candidate, sign->anchors);
    if (anchor < 0 || roster_explains(builder->roster, file) ||
        (sign->loose_only && !is_loose_file(builder->store, file)) ||
        !cut_prefix(candidate, sign->form, (size_t)anchor, prefix, sizeof prefix) ||
        count_files(builder, prefix, sign->all_of, false) ||
        count_files(builder, prefix, sign->some_of, true) < sign->needed)
        return NULL;
    SCOPED IeSlot *slot = slot_new(&schemes[sign->scheme], SLOT_UNSET);
    slot->prefix = name_of(prefix);
    if (roster_find(builder->roster, slot->scheme, slot->prefix))
        return NULL;
    SCOPED Body *body = body_survey(builder->store, builder->names, slot, slot->prefix);
    if (!body || !file_set_has(body->art.files, file))
        return NULL;
    return hold(body);
}

static bool try_sign(RosterBuilder *builder, const SchemeSign *sign, const Candidate *candidate,
                     Error *error)
{
    SCOPED Body *body = match_names(builder, sign, candidate);
    if (!body)
        return true;
    int cycles;
    if (!load_cycle_count(builder->store, candidate->file, &cycles, error))
        return false;
    if (fits_cycle_count(sign, cycles) && !body_is_lookalike(builder, body)) {
        roster_add(builder->roster, body);
        equip_body(builder, body);
    }
    return true;
}

/* The layers of characters that are absent look just like bodies. */
static bool is_equipment(const char *name)
{
    return begins_with(name, "WP") || begins_with(name, "WQ") || begins_with(name, "CSHD") ||
           begins_with(name, "SSHD");
}

/* Shorter prefixes come first, so that a creature claims its layers. */
static int compare_candidates(const void *a, const void *b)
{
    const Candidate *first = a, *second = b;
    if (first->length != second->length)
        return first->length < second->length ? -1 : 1;
    return strcmp(first->file, second->file);
}

bool detect_creatures(RosterBuilder *builder, Error *error)
{
    const Strings *names = builder->names;
    SCOPED Candidate *candidates = object_new(names->count * sizeof *candidates);
    size_t count = 0;
    for (size_t i = 0; i < names->count; i++) {
        const char *name = names->items[i], *dot = strrchr(name, '.');
        if (dot && strcmp(dot, EXTENSION) == 0 && !is_equipment(name) &&
            !roster_explains(builder->roster, name))
            candidates[count++] = (Candidate){name, (size_t)(dot - name)};
    }
    qsort(candidates, count, sizeof *candidates, compare_candidates);
    for (size_t i = 0; i < COUNT_OF(signs); i++)
        for (size_t j = 0; j < count; j++)
            if (!try_sign(builder, &signs[i], &candidates[j], error))
                return false;
    return true;
}
