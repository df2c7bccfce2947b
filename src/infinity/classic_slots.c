#include "classic_slots.h"

#include "creaturefs/base/text.h"

#include <string.h>

#define PLANESCAPE_PREFIX_LENGTH 5

static const struct {
    const char *short_key, *key;
} keys[] = {
    {"class", "resref_armor_specific"}, {"clown", "clown"},         {"height", "height_code"},
    {"overlay", "glow_layer"},          {"palette", "new_palette"}, {"shadow", "shadow"},
    {"shields", "height_code_shield"},
};

static const Scheme *scheme_in(ClassicGame game, unsigned number, const char *prefix)
{
    if (game == GAME_PST)
        return &schemes[strlen(prefix) == PLANESCAPE_PREFIX_LENGTH ? SCHEME_PLANESCAPE
                                                                   : SCHEME_PLANESCAPE_PIECE];
    const Scheme *scheme = scheme_of_slot(number);
    bool is_early = game == GAME_BG1 || game == GAME_IWD;
    return is_early && scheme == &schemes[SCHEME_CHARACTER] ? &schemes[SCHEME_CHARACTER_OLD]
                                                            : scheme;
}

Slot *classic_slot(const ClassicSlot *row, ClassicGame game)
{
    SCOPED char *text = text_copy(bytes_of_text(row->text));
    char *rest = text;
    Name prefix = name_of(text_split(&rest, ' '));
    Slot *slot = slot_new(scheme_in(game, row->number, prefix), row->number);
    slot->prefix = prefix;
    slot->has_flag_digit =
        slot->scheme == &schemes[SCHEME_ICEWIND] && game != GAME_BG2 && !(row->number & 15);
    for (char *value; (value = text_split(&rest, ' '));) {
        const char *short_key = text_split(&value, '=');
        Error impossible;
        for (size_t i = 0; i < COUNT_OF(keys); i++)
            if (strcmp(keys[i].short_key, short_key) == 0)
                slot_set(slot, keys[i].key, value, &impossible);
    }
    return slot;
}
