#include "forecasts.h"

#include "heroes2/creature/belongings.h"
#include "heroes2/format/sound.h"
#include "heroes2/view/view.h"

#include "creaturefs/base/hash.h"
#include "creaturefs/base/text.h"

#include <string.h>

static void add_word(Blob *list, Forecast *forecast, const char *topic, const char *word)
{
    blob_printf(list, "%s%s", list->size ? ", " : "", word);
    forecast_cause(forecast, hash_pointer(key_of(name_of(topic)), name_of(word)));
}

/* The FRM */

static size_t length_of(const Frm *frm, const char *action)
{
    return frm_used(frm, list_named(action, "forward"));
}

static Name title_of(const char *action, const char *direction)
{
    return list_named(action, "up") ? name_format("%s/%s", action, direction) : name_of(action);
}

static void look_for_empty_lists(const Frm *frm, Forecast *forecast)
{
    static const char *const needed[] = {"standing", "main-move", "wince", "dying", "melee-attack"};
    SCOPED Blob *empty = blob_new();
    for (size_t i = 0; i < COUNT_OF(needed); i++) {
        for (const char *const *direction = heroes2_directions; *direction; direction++) {
            const FrmField *list = list_named(needed[i], *direction);
            if (list && !frm_used(frm, list))
                add_word(empty, forecast, "empty", title_of(needed[i], *direction));
        }
    }
    if (empty->size)
        forecast_warn(forecast,
                      "it has no %s, so fheroes2 refuses its FRM and the original game shows "
                      "nothing there; import pictures, or list frames in frm.ini",
                      blob_text(empty));
}

static void look_at_walk(const Frm *frm, Forecast *forecast)
{
    size_t before = MAX(length_of(frm, "start-move") + length_of(frm, "sub-end-move"),
                        length_of(frm, "sub-start-move") +
                            MAX(length_of(frm, "sub-end-move"), length_of(frm, "end-move")));
    size_t longest = before + length_of(frm, "main-move");
    if (longest > FRM_LIST_SIZE)
        forecast_warn(
            forecast,
            "one hex of its walk joins %zu frames, and the original game has room for %d, "
            "so it overwrites the standing pose; shorten main-move or the pieces around it",
            longest, FRM_LIST_SIZE);
    if (frm_get(frm, frm_field("step-time"), 0) <= 0)
        forecast_warn(forecast, "its step-time is not above 0, so it crosses the field at once and "
                                "its walk is never seen; set step-time in frm.ini to about 450");
}

/* The game overwrites `move` before it plays it, and picks no fidget past those in use. */
static bool is_played(const Frm *frm, const char *action)
{
    if (bytes_begin_with(bytes_of_text(action), "fidget-"))
        return (size_t)(action[strlen("fidget-")] - '0') <=
               frm_used(frm, frm_field("fidget-probabilities"));
    return strcmp(action, "move") != 0;
}

/* Ironfist's own creatures have -1 for a step that shows nothing. */
static bool runs_past(const Frm *frm, const FrmField *list, size_t frame_count)
{
    for (size_t step = 0; step < frm_used(frm, list); step++)
        if (frame_at(frm, list, step) != NO_FRAME && frame_at(frm, list, step) >= frame_count)
            return true;
    return false;
}

static void look_for_lost_frames(const Frm *frm, Name icn, size_t frame_count, Forecast *forecast)
{
    SCOPED Blob *lost = blob_new();
    for (size_t i = 0; heroes2_action(i); i++) {
        const char *action = heroes2_action(i);
        for (const char *const *direction = heroes2_directions; *direction; direction++) {
            const FrmField *list = list_named(action, *direction);
            if (list && is_played(frm, action) && runs_past(frm, list, frame_count))
                add_word(lost, forecast, "lost", title_of(action, *direction));
        }
    }
    if (lost->size)
        forecast_warn(
            forecast,
            "%s ends before frame %zu, and %s would play a later one, so the original "
            "game draws rubbish or crashes; add the frames, or change the lists in frm.ini",
            icn, frame_count, blob_text(lost));
}

/* NULL with no error for a sprite that is missing or damaged, which is told elsewhere. */
static bool open_if_sound(Tree *tree, Name file, Sprite **sprite, Error *error)
{
    *sprite = tree_sprite_if_sound(tree, (SpriteName){.file = file}, error);
    return *sprite || !is_unreadable(error);
}

static bool look_at_frm(Tree *tree, const Species *species, Forecast *forecast, Error *error)
{
    Frm frm;
    if (!read_frm(tree->store, species->frm, &frm, error))
        return !is_unreadable(error);
    look_for_empty_lists(&frm, forecast);
    look_at_walk(&frm, forecast);
    SCOPED Sprite *body = NULL, *missile = NULL;
    if (!open_if_sound(tree, species->icn, &body, error) ||
        (species->shoots && !open_if_sound(tree, species->missile, &missile, error)))
        return false;
    if (body)
        look_for_lost_frames(&frm, species->icn, body->frame_count, forecast);
    size_t angles = frm_used(&frm, frm_field("projectile-dir-angle"));
    if (missile && missile->frame_count < angles)
        forecast_warn(
            forecast,
            "its missile %s has %zu frames for %zu angles, so a low shot draws rubbish or "
            "crashes the original game; add frames, or lower num-missile-directions",
            species->missile, missile->frame_count, angles);
    return true;
}

/* What it needs besides */

/* A mod leans on the game's archives for most things. An archive that merely has the name of the
 * game's is told from it by the icons. */
static bool is_whole_game(Store *store)
{
    return store_marks(store, NULL) & MARK_BASE_GAME && store_version(store, name_of(ICON_SHEET));
}

static void look_for_file(Store *store, Name file, const char *what, const char *cure,
                          Forecast *forecast)
{
    if (file && !store_version(store, file))
        forecast_warn(
            forecast,
            "its %s, %s, is missing, so the game exits with an error when it loads that; %s", what,
            file, cure);
}

static bool look_at_sheet(Tree *tree, const Species *species, const char *file, size_t each,
                          const char *what, Forecast *forecast, Error *error)
{
    SCOPED Sprite *sheet = NULL;
    if (!open_if_sound(tree, name_of(file), &sheet, error))
        return false;
    size_t first = (size_t)species->number * each;
    if (sheet && sheet->frame_count < first + each)
        forecast_warn(
            forecast,
            "%s ends before its %s, so the game draws rubbish or crashes; add pictures to "
            "_sprites/%s up to frame %zu",
            file, what, file, first + each - 1);
    return true;
}

static bool look_for_belongings(Tree *tree, const Species *species, Forecast *forecast,
                                Error *error)
{
    Store *store = tree->store;
    const char *copy_it = "copy one into _files/";
    look_for_file(store, species->icn, "sprite", copy_it, forecast);
    look_for_file(store, species->frm, "FRM", copy_it, forecast);
    if (species->shoots)
        look_for_file(store, species->missile, "missile", copy_it, forecast);
    look_for_file(store, portrait_of(species), "portrait", copy_it, forecast);
    for (Sound sound = 0; sound < SOUND_COUNT; sound++)
        if (needs_sound(species, sound))
            look_for_file(store, sound_file(species, sound), "sound",
                          name_format("save a WAV as sounds/%s", sound_title(sound)), forecast);
    return look_at_sheet(tree, species, ICON_SHEET, 1, "icon", forecast, error) &&
           look_at_sheet(tree, species, MAP_SHEET, MAP_FRAMES, "map figure", forecast, error);
}

bool heroes2_forecast(Tree *tree, const Creature *creature, Forecast *forecast, Error *error)
{
    const Species *species = creature->detail;
    if (!look_at_frm(tree, species, forecast, error))
        return false;
    return species->number == NO_NUMBER || !is_whole_game(tree->store) ||
           look_for_belongings(tree, species, forecast, error);
}

/* creatures.xml */

static const char *const traits[] = {
    "two-hex",      "flies",      "shoots",       "two-hex-attack", "undead", "strike-and-return",
    "plasma-blast", "teleporter", "astral-dodge", "shadow-mark",    "jumper", "charger",
};

static const char *nearest_trait(const char *trait)
{
    const char *nearest = traits[0];
    for (size_t i = 0; i < COUNT_OF(traits); i++)
        if (text_distance(trait, traits[i]) < text_distance(trait, nearest))
            nearest = traits[i];
    return nearest;
}

/* Lines move, so they are no part of a warning's cause. */
static void look_at_element(const XmlElement *element, Forecast *forecast)
{
    static const char *const texts[] = {"name-singular", "name-plural", "icn",
                                        "frm",           "projectile",  "short-name"};
    const char *singular = xml_attribute(element, "name-singular");
    Name name = name_for_tree(bytes_of_text(singular ? singular : "a creature"), false);
    for (size_t i = 0; i < element->child_count; i++) {
        const char *trait = trait_of(element->children[i]);
        if (!trait || strcmp(trait, nearest_trait(trait)) == 0)
            continue;
        forecast_cause(forecast, hash_bytes(key_of(name), bytes_of_text(trait)));
        forecast_warn(forecast,
                      "line %u: %s has the unknown attribute \"%.40s\", so Ironfist stops as it "
                      "starts; did you mean %s?",
                      element->children[i]->line, name, trait, nearest_trait(trait));
    }
    SCOPED Blob *lacking = blob_new();
    for (size_t i = 0; i < COUNT_OF(texts); i++)
        if (!xml_attribute(element, texts[i]))
            add_word(lacking, forecast, name, texts[i]);
    if (lacking->size)
        forecast_warn(forecast,
                      "line %u: %s lacks %s, so Ironfist may crash; give it all that the other "
                      "creatures have",
                      element->line, name, blob_text(lacking));
}

bool forecast_table(Tree *tree, Name name, Forecast *forecast, Error *error)
{
    if (name != name_of(CREATURES_FILE))
        return true;
    SCOPED SpeciesTable *table = read_own_table(tree, error);
    if (!table)
        return !is_unreadable(error);
    const Xml *xml = table->xml;
    for (size_t i = 0; i < xml->aside_count; i++)
        forecast_cause(forecast, hash_mix(0, i));
    if (xml->aside_count)
        forecast_warn(forecast,
                      "line %u: Ironfist takes %s for an element, and crashes or finds no "
                      "creatures; take out all that is no element (%zu in all)",
                      xml->asides->line, xml->asides->kind, xml->aside_count);
    for (size_t i = 0; i < xml->root->child_count; i++)
        if (strcmp(xml->root->children[i]->name, "creature") == 0)
            look_at_element(xml->root->children[i], forecast);
    return true;
}

/* Sounds */

bool forecast_sound(Tree *tree, Name name, Forecast *forecast, Error *error)
{
    SCOPED Blob *head = store_read_head(tree->store, name, WAV_SIGNATURE_SIZE, error);
    if (!head || !is_wav(bytes_of(head)))
        return head || !is_unreadable(error);
    const Catalogue *catalogue = tree_catalogue(tree, error);
    if (!catalogue)
        return false;
    Name cure = "save it in a creature's folder as sounds/move.wav or its like";
    for (size_t i = catalogue->count; i--;)
        for (Sound sound = 0; sound < SOUND_COUNT; sound++)
            if (sound_file(catalogue->creatures[i]->detail, sound) == name)
                cure = name_format("save it as %s/sounds/%s", catalogue->creatures[i]->folder,
                                   sound_title(sound));
    forecast_warn(
        forecast,
        "it is a WAV file, and the game takes every byte for an 8-bit sample, so it plays "
        "a click or noise; %s, which converts it",
        cure);
    return true;
}
