#include "creatures.h"

#include "creaturefs/tree/tree.h"
#include "decoded.h"
#include "rift/format/naming.h"
#include "rift/source/sources.h"

/* These go on a stem to make another creature's, and never begin a set. */
static const char *const size_words[] = {"SMALL", "MEDIUM", "LARGE"};

typedef struct {
    Tree *tree;
    Catalogue *catalogue;
    const UserNames *user_names;
    Map *by_stem; /* of the files, in upper case */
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
    map_put(sorting->by_stem, key_of(stem), creature);
    if (found.kfm)
        creature_add_file(creature, found.kfm, FILE_DATA);
    if (found.model)
        creature_add_file(creature, found.model, FILE_DATA);
    ini_put(creature->facts, "kfm", "%s", found.kfm ? found.kfm : "");
    ini_put(creature->facts, "model", "%s", found.model ? found.model : "");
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

static bool add_weapon(Sorting *sorting, Name kfb, Error *error)
{
    Name name = name_stem(kfb);
    size_t length = stem_length(sorting, name);
    Creature *creature = creature_of(sorting, name_format("%.*s", (int)length, name), error);
    if (!creature)
        return false;
    RiftCreature *detail = creature->detail;
    Name set = name_for_tree(bytes_of_text(name + length), true);
    RiftWeapon weapon = {.set = *set ? set : name_of(UNARMED), .kfb = kfb};
    weapon.folder = weapon.set;
    for (unsigned number = 2; find_weapon(detail, weapon.folder); number++)
        weapon.folder = name_format("%s-%u", weapon.set, number);
    APPEND(creature, detail->weapons, detail->weapon_count) = weapon;
    creature_add_file(creature, kfb, FILE_DATA);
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
    Sorting sorting = {tree, catalogue, rift_user_names(tree->store), by_stem};
    /* A creature that is only named after its model must not take the name of a real one. */
    if (!add_kfms(&sorting, names, false, error) || !add_kfms(&sorting, names, true, error))
        return false;
    for (size_t i = 0; i < names->count; i++)
        if (has_extension(names->items[i], "KFB") && !add_weapon(&sorting, names->items[i], error))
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
