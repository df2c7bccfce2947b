#include "creatures.h"

#include "creaturefs/base/log.h"
#include "creaturefs/base/text.h"
#include "rift/format/naming.h"
#include "rift/source/sources.h"

/* These go on a stem to make another creature's, and never begin a set. */
static const char *const size_words[] = {"SMALL", "MEDIUM", "LARGE"};

typedef struct {
    Tree *tree;
    Catalogue *catalogue;
    const UserNames *user_names;
    Map *by_stem; /* of the files, in upper case */
    const Strings *names;
} Sorting;

static Name if_present(const Sorting *sorting, Name name)
{
    return name && store_version(sorting->tree->store, name) ? name : NULL;
}

static Name find_model(const Sorting *sorting, Name stem, Name kfm_name, const Kfm *kfm)
{
    Name model = kfm ? if_present(sorting, resource_of_path(kfm->model, ".NIF")) : NULL;
    for (const char *const *ending = model_endings; *ending && !model; ending++)
        model = if_present(sorting, name_format("%s%s", stem, *ending));
    return model ? model
                 : if_present(sorting, map_get(sorting->user_names->models, key_of(kfm_name)));
}

static Name name_after_model(const Kfm *kfm)
{
    SCOPED Blob *file = blob_copy(stem_of_path(kfm->model));
    blob_printf(file, ".NIF");
    size_t length = 0;
    for (const char *const *ending = model_endings; *ending; ending++)
        if (ends_with(blob_text(file), *ending))
            length = strlen(blob_text(file)) - strlen(*ending);
    return name_for_tree((Bytes){file->data, length}, true);
}

/* Where a name stands among the sorted names, or would. */
static size_t place_among(const Strings *names, const char *name)
{
    size_t low = 0, high = names->count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (strcmp(names->items[middle], name) < 0)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static void put_variants(const Sorting *sorting, Creature *creature, const RiftCreature *detail)
{
    const Strings *names = sorting->names;
    Name stem = name_of_resource(bytes_of_text(detail->stem));
    SCOPED Blob *list = blob_new();
    for (size_t i = place_among(names, stem);
         i < names->count && bytes_begin_with(bytes_of_text(names->items[i]), stem); i++)
        if (has_extension(names->items[i], "NIF") && names->items[i] != detail->model)
            blob_printf(list, "%s%s", list->size ? "," : "", name_stem(names->items[i]));
    SCOPED char *text = text_lower(blob_text(list));
    if (*text)
        blob_printf(creature->facts, "; Open ../%s%c<variant> to see its clips on one of these.\n",
                    creature->id, MODEL_SEPARATOR);
    ini_put(creature->facts, "variants", "%s", text);
}

/* Finds or adds the creature. NULL only if its KFM cannot be read just now. */
static Creature *creature_of(Sorting *sorting, Name stem, Error *error)
{
    Creature *creature = map_get(sorting->by_stem, key_of(stem));
    if (creature)
        return creature;
    RiftCreature found = {.stem = name_for_tree(bytes_of_text(stem), true),
                          .kfm = if_present(sorting, name_format("%s.KFM", stem))};
    SCOPED Kfm *kfm = kfm_if_sound(sorting->tree, found.kfm, error);
    if (!kfm && is_unreadable(error))
        return NULL;
    if (kfm && has_stand_in_stem(stem) && *name_after_model(kfm))
        found.stem = name_after_model(kfm);
    found.model = find_model(sorting, stem, found.kfm, kfm);

    creature = catalogue_add(sorting->catalogue, found.stem, found.stem);
    creature->detail = memcpy(object_alloc(creature, 1, sizeof found), &found, sizeof found);
    creature->uses_other_files = true; /* Only its model knows its textures. */
    map_put(sorting->by_stem, key_of(stem), creature);
    if (found.kfm)
        creature_add_file(creature, found.kfm, FILE_DATA);
    if (found.model)
        creature_add_file(creature, found.model, FILE_DATA);
    ini_put(creature->facts, "kfm", "%s", found.kfm ? found.kfm : "");
    ini_put(creature->facts, "model", "%s", found.model ? found.model : "");
    put_variants(sorting, creature, &found);
    return creature;
}

static bool begins_with_size(const char *words)
{
    for (size_t i = 0; i < COUNT_OF(size_words); i++)
        if (bytes_equal((Bytes){(const uint8_t *)words, strcspn(words, "_")},
                        bytes_of_text(size_words[i])))
            return true;
    return false;
}

/* An install finds any name by its hash, now and then by chance, so listed KFMs are tried first. */
static size_t longest_stem_with_kfm(const Sorting *sorting, Name name, bool listed)
{
    for (size_t length = strlen(name); length; length--) {
        if (name[length] && (name[length] != '_' || begins_with_size(name + length + 1)))
            continue;
        Name stem = name_format("%.*s", (int)length, name);
        const Creature *known = map_get(sorting->by_stem, key_of(stem));
        if (listed ? known && ((const RiftCreature *)known->detail)->kfm
                   : if_present(sorting, name_format("%s.KFM", stem)) != NULL)
            return length;
    }
    return 0;
}

/* How much of a KFB's name, less its extension, is the stem. The rest is an underscore and a set.
 */
static size_t stem_length(const Sorting *sorting, Name name)
{
    size_t length = longest_stem_with_kfm(sorting, name, true);
    if (!length)
        length = longest_stem_with_kfm(sorting, name, false);
    for (size_t i = 0; !length && i < sorting->user_names->set_count; i++)
        length = stem_length_before(name, sorting->user_names->sets[i]);
    return length ? length : strlen(name);
}

static const RiftWeapon *find_weapon(const RiftCreature *creature, Name folder)
{
    for (size_t i = 0; i < creature->weapon_count; i++)
        if (creature->weapons[i].folder == folder)
            return &creature->weapons[i];
    return NULL;
}

static void add_weapon(Creature *creature, RiftWeapon weapon)
{
    RiftCreature *detail = creature->detail;
    weapon.folder = weapon.set;
    for (unsigned number = 2; find_weapon(detail, weapon.folder); number++)
        weapon.folder = name_format("%s-%u", weapon.set, number);
    APPEND(creature, detail->weapons, detail->weapon_count) = weapon;
}

static bool add_kfb(Sorting *sorting, Name kfb, Error *error)
{
    Name name = name_stem(kfb);
    size_t length = stem_length(sorting, name);
    Creature *creature = creature_of(sorting, name_format("%.*s", (int)length, name), error);
    if (!creature)
        return false;
    Name set = name_for_tree(bytes_of_text(name + length), true);
    add_weapon(creature, (RiftWeapon){.set = *set ? set : name_of(UNARMED), .kfb = kfb});
    creature_add_file(creature, kfb, FILE_DATA);
    return true;
}

/* `listed` has the .kf files. An install would find any other name now and then, by chance. */
static bool add_loose_clips(Sorting *sorting, Creature *creature, const Map *listed, Map *used,
                            Error *error)
{
    RiftCreature *detail = creature->detail;
    if (detail->weapon_count && !map_count(listed))
        return true;
    SCOPED Kfm *kfm = kfm_if_sound(sorting->tree, detail->kfm, error);
    if (!kfm)
        return !is_unreadable(error);
    ClipPlaces *clips = object_adopt(creature, NEW(ClipPlaces));
    for (size_t i = 0; i < kfm->count; i++) {
        const KfmSequence *each = &kfm->sequences[i];
        Name file = resource_of_path(each->path, ".KF");
        if (!file || map_get(kfm->by_id, (uint32_t)each->id) != each)
            continue;
        if (map_get(listed, key_of(file))) {
            APPEND(clips, clips->items, clips->count) = (ClipPlace){each->id, 0, file, each->index};
            creature_add_file(creature, file, FILE_DATA);
            map_put(used, key_of(file), file);
        } else if (!detail->weapon_count && !detail->missing_count++) {
            detail->first_missing = file;
        }
    }
    if (clips->count)
        add_weapon(creature, (RiftWeapon){.set = name_of(UNARMED), .loose = clips});
    return true;
}

static bool add_all_loose_clips(Sorting *sorting, Error *error)
{
    const Strings *names = sorting->names;
    SCOPED Map *listed = map_new(), *used = map_new();
    for (size_t i = 0; i < names->count; i++)
        if (is_loose_clip(names->items[i]))
            map_put(listed, key_of(names->items[i]), names->items[i]);
    for (size_t i = 0; i < sorting->catalogue->count; i++)
        if (!add_loose_clips(sorting, sorting->catalogue->creatures[i], listed, used, error))
            return false;
    for (size_t i = 0; i < names->count; i++)
        if (is_loose_clip(names->items[i]) && !map_get(used, key_of(names->items[i])))
            log_once(LOG_WARNING,
                     "%s: no KFM in the sources names this clip, so it is only in _files",
                     names->items[i]);
    return true;
}

static bool add_kfms(Sorting *sorting, const Strings *names, bool stand_ins, Error *error)
{
    for (size_t i = 0; i < names->count; i++) {
        Name name = names->items[i];
        if (has_extension(name, "KFM") && has_stand_in_stem(name) == stand_ins &&
            !creature_of(sorting, name_stem(name), error))
            return false;
    }
    return true;
}

bool rift_catalogue(Tree *tree, Catalogue *catalogue, Error *error)
{
    const Strings *names = store_names(tree->store, error);
    if (!names)
        return false;
    SCOPED Map *by_stem = map_new();
    Sorting sorting = {tree, catalogue, rift_user_names(tree->store), by_stem, names};
    /* A creature that is only named after its model must not take the name of a real one. */
    if (!add_kfms(&sorting, names, false, error) || !add_kfms(&sorting, names, true, error))
        return false;
    for (size_t i = 0; i < names->count; i++)
        if (has_extension(names->items[i], "KFB") && !add_kfb(&sorting, names->items[i], error))
            return false;
    if (!add_all_loose_clips(&sorting, error))
        return false;
    /* Beside animations, a lone model may be a part or a prop. It is a creature only if there are
     * none. */
    if (catalogue->count)
        return true;
    for (size_t i = 0; i < names->count; i++)
        if (has_extension(names->items[i], "NIF") &&
            !creature_of(&sorting, name_stem(names->items[i]), error))
            return false;
    return true;
}

const RiftCreature *rift_creature(Tree *tree, const Key *key, Error *error)
{
    const Creature *creature = tree_creature(tree, key, error);
    if (!creature)
        return NULL;
    return creature->detail;
}

const RiftWeapon *rift_weapon(const RiftCreature *creature, const Key *key, Error *error)
{
    const RiftWeapon *weapon = find_weapon(creature, key->weapon);
    if (!weapon)
        return FAIL_NULL(error, ENOENT, "%s/%s has gone", key->subject, key->weapon);
    return weapon;
}

ModelName rift_model_name(const RiftCreature *creature, Name variant)
{
    ModelName name = {.file = creature->model};
    if (!variant)
        return name;
    const char *parts = strchrnul(variant, PART_SEPARATOR);
    if (*variant == MODEL_SEPARATOR)
        name.file = name_format("%.*s.NIF", (int)(parts - variant - 1), variant + 1);
    if (*parts)
        name.parts = name_of(parts + 1);
    return name;
}
