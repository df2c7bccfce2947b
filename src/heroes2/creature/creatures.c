/* Which creatures there are. */
#include "creatures.h"

#include "belongings.h"

#include "creaturefs/heroes2/agg.h"

#include <string.h>

static void *parse_table(Name name, const Blob *content, Error *error)
{
    (void)name;
    return creatures_xml_parse(bytes_of(content), error);
}

SpeciesTable *read_own_table(Tree *tree, Error *error)
{
    if (!store_version(tree->store, name_of(CREATURES_FILE)))
        return FAIL_NULL(error, ENOENT, "there is no creatures.xml");
    return store_parse(tree->store, name_of(CREATURES_FILE), parse_table, error);
}

Species species_interned(const Species *row)
{
    Species own = *row;
    own.name = name_of(row->name);
    own.icn = name_of(row->icn);
    own.frm = name_of(row->frm);
    own.missile = row->missile ? name_of(row->missile) : NULL;
    own.sounds = row->sounds ? name_of(row->sounds) : NULL;
    return own;
}

static void add_files(Creature *creature, const Species *species)
{
    static const char *const common[] = {PALETTE_FILE, CREATURES_FILE, ICON_SHEET, MAP_SHEET};
    creature_add_file(creature, species->icn, FILE_SPRITE);
    creature_add_file(creature, species->frm, FILE_DATA);
    if (species->missile)
        creature_add_file(creature, species->missile, FILE_SPRITE);
    if (portrait_of(species))
        creature_add_file(creature, portrait_of(species), FILE_SPRITE);
    for (Sound sound = 0; species->sounds && sound < SOUND_COUNT; sound++)
        creature_add_file(creature, sound_file(species, sound), FILE_USED);
    for (size_t i = 0; i < COUNT_OF(common); i++)
        creature_add_file(creature, name_of(common[i]), FILE_USED);
}

/* `is_certain` is false for one of Ironfist's in the built-in table. An FRM that it only borrows
 * from the retail game is no sign of it. */
static void add_species(Tree *tree, Catalogue *catalogue, const Species *row, bool is_certain)
{
    Species own = species_interned(row);
    bool is_borrowed = map_get(catalogue->detail, key_of(own.frm));
    map_put(catalogue->detail, key_of(own.frm), own.frm);
    bool has_icn = store_version(tree->store, own.icn),
         has_frm = store_version(tree->store, own.frm);
    if (!has_icn && (!has_frm || (is_borrowed && !is_certain)))
        return;
    Creature *creature =
        catalogue_add(catalogue, name_for_tree(bytes_of_text(name_stem(own.icn)), true),
                      name_for_tree(bytes_of_text(own.name), false));
    creature->detail = memcpy(object_alloc(creature, 1, sizeof own), &own, sizeof own);
    ini_put(creature->facts, "scheme", "%s", own.flies ? "flyer" : "walker");
    add_files(creature, &own);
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
    Name stem = name_stem(name), missile = usual_missile(stem);
    Species row = {NO_NUMBER,
                   stem,
                   name_format("%s.ICN", stem),
                   name,
                   store_version(tree->store, missile) ? missile : NULL,
                   .flies = flies};
    add_species(tree, catalogue, &row, true);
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
        add_species(tree, catalogue, &table->rows[i],
                    own || table->rows[i].number < FIRST_MOD_NUMBER);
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

bool check_resource_name(Tree *tree, Name name, Error *error)
{
    return store_version(tree->store, name) || agg_check_new_name(name, error);
}

bool copy_resource(Save *save, Name from, Name to, Error *error)
{
    Blob *content = store_read(save->working->store, from, error);
    return content && save_put(save, to, content, error);
}
