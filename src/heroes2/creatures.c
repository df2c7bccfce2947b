/* Which creatures there are, and each one's frm.ini. */
#include "internal.h"

#include "creaturefs/base/text.h"

#include <string.h>

static void *parse_table(Name name, const Blob *content, Error *error)
{
    (void)name;
    return creatures_xml_parse(bytes_of(content), error);
}

static bool has_frm_size(Tree *tree, Name name)
{
    size_t size;
    Error error;
    return has_extension(name, "BIN") && store_size(tree->store, name, &size, &error) &&
           size == FRM_SIZE;
}

static void add_species(Tree *tree, Catalogue *catalogue, const Species *row)
{
    Species own = {row->name, name_of(row->icn), name_of(row->frm),
                   row->missile ? name_of(row->missile) : NULL, row->flies};
    map_put(catalogue->detail, key_of(own.frm), own.frm);
    bool has_icn = store_version(tree->store, own.icn),
         has_frm = store_version(tree->store, own.frm);
    if (!has_icn && !has_frm)
        return;
    Creature *creature =
        catalogue_add(catalogue, name_for_tree(bytes_of_text(name_stem(own.icn)), true),
                      name_for_tree(bytes_of_text(own.name), false));
    creature->detail = memcpy(object_alloc(creature, 1, sizeof own), &own, sizeof own);
    ini_put(creature->facts, "scheme", "%s", own.flies ? "flyer" : "walker");
    creature_add_file(creature, own.icn, FILE_SPRITE);
    creature_add_file(creature, own.frm, FILE_DATA);
    if (own.missile)
        creature_add_file(creature, own.missile, FILE_DATA);
    creature_add_file(creature, name_of(PALETTE_FILE), FILE_USED);
    if (!has_icn || !has_frm) {
        blob_printf(creature->facts,
                    "; It has no actions until a source with this file is mounted too.\n");
        ini_put(creature->facts, "missing", "%s", has_icn ? own.frm : own.icn);
    }
}

/* With no table to say so, a creature flies if its FRM has a speed for that. */
static void add_unnamed(Tree *tree, Catalogue *catalogue, Name name)
{
    Error error;
    Frm frm;
    SCOPED Blob *content = store_read(tree->store, name, &error);
    bool flies = content && frm_parse(bytes_of(content), &frm, &error) &&
                 frm_get(&frm, frm_field("flight-speed"), 0) > 0;
    add_species(
        tree, catalogue,
        &(Species){name_stem(name), name_format("%s.ICN", name_stem(name)), name, NULL, flies});
}

/* Its `detail` is the set of the names that are FRMs. */
void heroes2_catalogue(Tree *tree, Catalogue *catalogue)
{
    catalogue->detail = object_adopt(catalogue, map_new());
    SCOPED SpeciesTable *own =
        store_parse_if_sound(tree->store, name_of(CREATURES_FILE), parse_table);
    const SpeciesTable *table = own ? own : &built_in_species;
    for (size_t i = 0; i < table->count; i++)
        add_species(tree, catalogue, &table->rows[i]);
    const Strings *names = store_names(tree->store);
    for (size_t i = 0; i < names->count; i++)
        if (!map_get(catalogue->detail, key_of(names->items[i])) &&
            has_frm_size(tree, names->items[i]))
            add_unnamed(tree, catalogue, names->items[i]);
}

/* Other .BIN files are dialog layouts, which pass through. */
bool heroes2_check_bin(Tree *tree, Name name, const Blob *content, Error *error)
{
    Frm frm;
    return !map_get(tree_catalogue(tree)->detail, key_of(name)) ||
           frm_parse(bytes_of(content), &frm, error);
}

const Species *species_of(Tree *tree, const Key *key, Frm *frm, Error *error)
{
    const Creature *creature = tree_creature(tree, key, error);
    const Species *species = creature ? creature->detail : NULL;
    SCOPED Blob *content = species ? store_read(tree->store, species->frm, error) : NULL;
    if (content && !frm_parse(bytes_of(content), frm, error))
        return FAIL_IN_NULL(error, "%s", species->frm);
    return content ? species : NULL;
}

/* frm.ini */

/* The folders of the other creatures with this FRM. */
static Blob *sharers_of(Tree *tree, const Species *species)
{
    const Catalogue *catalogue = tree_catalogue(tree);
    Blob *list = blob_new();
    for (size_t i = 0; i < catalogue->count; i++) {
        const Species *other = catalogue->creatures[i]->detail;
        if (other != species && other->frm == species->frm)
            blob_printf(list, "%s%s", list->size ? ", " : "", catalogue->creatures[i]->folder);
    }
    return list;
}

static Blob *read_frm_ini(Tree *tree, const Node *node, Error *error)
{
    Frm frm;
    const Species *species = species_of(tree, &node->key, &frm, error);
    if (!species)
        return NULL;
    SCOPED char *about = text_format(
        "The animations and timings in %s. creature.ini says who shares it.", species->frm);
    return frm_print_ini(&frm, about);
}

static void pass_warning(void *save, unsigned line, const char *text)
{
    save_warn(save, "line %u: %s", line, text);
}

static bool save_frm_ini(Tree *tree, const Node *node, Save *save, Error *error)
{
    Frm old, frm;
    const Species *species = species_of(tree, &node->key, &old, error);
    if (!species)
        return false;
    /* Frames that the running batch has added count. */
    SCOPED Sprite *sprite = tree_sprite_latest(tree, (SpriteName){.file = species->icn}, error);
    FrmSetting setting = {&old, sprite ? species->icn : NULL, sprite ? sprite->frame_count : 0,
                          pass_warning, save};
    if (!frm_read_ini(save->content, &setting, &frm, error))
        return false;
    SCOPED Blob *sharers = sharers_of(tree, species);
    if (sharers->size)
        save_warn(save, "%s is shared, so this also changes %s", species->frm, blob_text(sharers));
    save_put(save, species->frm, blob_copy((Bytes){frm.bytes, FRM_SIZE}));
    return true;
}

bool heroes2_list(Tree *tree, const Key *key, Listing *listing, Error *error)
{
    static const NodeKind frm_ini = {
        .read = read_frm_ini, .save = save_frm_ini, .prove = ini_prove, .style = SAVED_AS_TEXT};
    const Creature *creature = tree_creature(tree, key, error);
    if (creature && !store_version(tree->store, ((const Species *)creature->detail)->frm))
        return true;
    Frm frm;
    if (!species_of(tree, key, &frm, error))
        return false;
    listing_add(listing, "frm.ini", (Node){&frm_ini, .key = *key});
    Node weapon = {&weapon_folder, .key = *key};
    SCOPED Listing *actions = tree_list(tree, &weapon);
    if (actions->count)
        listing_add(listing, "default", weapon);
    return true;
}
