/* Which creatures there are. */
#include "creatures.h"

#include <string.h>

static void *parse_table(Name name, const Blob *content, Error *error)
{
    (void)name;
    return creatures_xml_parse(bytes_of(content), error);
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

/* Any other .BIN of an FRM's size is a creature too. It flies if its FRM has a speed for that. */
static bool add_if_frm(Tree *tree, Catalogue *catalogue, Name name, Error *error)
{
    size_t size;
    if (!has_extension(name, "BIN") || map_get(catalogue->detail, key_of(name)))
        return true;
    if (!store_size(tree->store, name, &size, error))
        return !is_unreadable(error);
    if (size != FRM_SIZE)
        return true;
    SCOPED Blob *content = store_read(tree->store, name, error);
    if (!content && is_unreadable(error))
        return false;
    Frm frm;
    bool flies = content && frm_parse(bytes_of(content), &frm, error) &&
                 frm_get(&frm, frm_field("flight-speed"), 0) > 0;
    add_species(
        tree, catalogue,
        &(Species){name_stem(name), name_format("%s.ICN", name_stem(name)), name, NULL, flies});
    return true;
}

/* Its `detail` is the set of the names that are FRMs. */
bool heroes2_catalogue(Tree *tree, Catalogue *catalogue, Error *error)
{
    catalogue->detail = object_adopt(catalogue, map_new());
    SCOPED SpeciesTable *own =
        store_parse_if_sound(tree->store, name_of(CREATURES_FILE), parse_table, error);
    if (!own && is_unreadable(error))
        return false;
    const SpeciesTable *table = own ? own : &built_in_species;
    for (size_t i = 0; i < table->count; i++)
        add_species(tree, catalogue, &table->rows[i]);
    const Strings *names = store_names(tree->store, error);
    for (size_t i = 0; names && i < names->count; i++)
        if (!add_if_frm(tree, catalogue, names->items[i], error))
            return false;
    return names != NULL;
}

/* Other .BIN files are dialog layouts, which pass through. */
bool heroes2_check_bin(Tree *tree, Name name, const Blob *content, Error *error)
{
    const Catalogue *catalogue = tree_catalogue(tree, error);
    if (!catalogue)
        return false;
    Frm frm;
    return !map_get(catalogue->detail, key_of(name)) || frm_parse(bytes_of(content), &frm, error);
}

bool read_frm(Store *view, Name name, Frm *frm, Error *error)
{
    SCOPED Blob *content = store_read(view, name, error);
    return content && (frm_parse(bytes_of(content), frm, error) || FAIL_IN(error, "%s", name));
}

bool put_frm(Save *save, Name name, const Frm *frm, Error *error)
{
    return save_put(save, name, blob_copy((Bytes){frm->bytes, FRM_SIZE}), error);
}

void warn_of_frm_line(void *save, unsigned line, const char *text)
{
    save_warn(save, "line %u: %s", line, text);
}

const Species *species_of(Tree *tree, const Key *key, Frm *frm, Error *error)
{
    const Creature *creature = tree_creature(tree, key, error);
    if (!creature)
        return NULL;
    const Species *species = creature->detail;
    return read_frm(tree->store, species->frm, frm, error) ? species : NULL;
}
