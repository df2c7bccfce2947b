#include "belongings.h"

static const struct {
    const char *title, *ending;
} sounds[SOUND_COUNT] = {
    [SOUND_MOVE] = {"move.wav", "MOVE"},   [SOUND_ATTACK] = {"attack.wav", "ATTK"},
    [SOUND_WINCE] = {"wince.wav", "WNCE"}, [SOUND_DIE] = {"die.wav", "KILL"},
    [SOUND_SHOOT] = {"shoot.wav", "SHOT"},
};

const char *sound_title(Sound sound)
{
    return sounds[sound].title;
}

Name sound_file(const Species *species, Sound sound)
{
    return species->sounds ? name_format("%s%s.82M", species->sounds, sounds[sound].ending) : NULL;
}

bool needs_sound(const Species *species, Sound sound)
{
    return species->sounds && (sound != SOUND_SHOOT || species->shoots);
}

Name portrait_of(const Species *species)
{
    return species->number == NO_NUMBER ? NULL : name_format("MONH%04d.ICN", species->number);
}

Name usual_missile(const char *stem)
{
    return name_format("%.6s_MSL.ICN", stem);
}

bool sheet_shows(const Sprite *sheet, const Species *species, size_t each)
{
    if (species->number == NO_NUMBER)
        return false;
    size_t first = (size_t)species->number * each;
    for (size_t i = 0; first + each <= sheet->frame_count && i < each; i++)
        if (rect_area(sheet->frames[first + i].box) > 1)
            return true;
    return false;
}
