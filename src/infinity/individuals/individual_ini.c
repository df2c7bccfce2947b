#include "individual_ini.h"
#include "figure.h"
#include "register.h"

#include "infinity/creature/palettes.h"

static void put_colours(Blob *text, const CreFigure *figure)
{
    SCOPED Blob *rows = blob_new();
    unsigned count = figure->wide_ranges ? figure->wide_ranges : RANGE_COUNT;
    for (size_t i = 0; i < count; i++)
        blob_printf(rows, "%s%u", i ? "," : "", figure->dyes[PART_BODY].rows[i]);
    if (!figure->wide_ranges)
        blob_printf(text, "; Metal, minor cloth, major cloth, skin, leather, armour and hair.\n");
    ini_put(text, "colours", "%s", blob_text(rows));
}

static void put_items(Store *store, Blob *text, const CreFigure *figure)
{
    static const char *const keys[PART_COUNT] = {"armour", "weapon", "off-hand", "helmet"};
    for (size_t part = 0; part < PART_COUNT; part++) {
        Name item = figure->items[part];
        if (item && !store_version(store, item))
            blob_printf(text, "; The next item is not among the sources, so it is not drawn.\n");
        ini_put(text, keys[part], "%s", item ? item : "");
    }
}

static bool has_colour_table(Store *store)
{
    for (size_t i = 0; colour_tables[i]; i++)
        if (i != TABLE_DOLLS && store_version(store, name_of(colour_tables[i])))
            return true;
    return false;
}

static void put_figure(Store *store, Blob *text, const CreFigure *figure)
{
    if (!figure->body)
        blob_printf(text, "; The art of this slot is not among the sources. For a mod, give the "
                          "game as a source too.\n");
    ini_put(text, "creature", "%s", figure->body ? figure->creature->folder : "");
    ini_put(text, "outfit", "%s", figure->body ? figure->outfit : "");
    if (!has_colour_table(store))
        blob_printf(text, "; The sources have no table of colours, so false colours are drawn as "
                          "an ordinary adventurer's.\n");
    put_colours(text, figure);
    put_items(store, text, figure);
}

static Blob *read_ini(Tree *tree, const Node *node, Error *error)
{
    Name file = node->key.subject;
    SCOPED Register *all = register_of(tree->store, error);
    if (!all)
        return NULL;
    const Individual *individual = map_get(all->by_file, key_of(file));
    if (!individual)
        return FAIL_NULL(error, ENOENT, "%s has gone", file);
    SCOPED Blob *text = blob_new();
    blob_printf(text, "; About this individual. Read only: its art is edited under frames/.\n"
                      "[individual]\n");
    ini_put(text, "file", "%s", file);
    ini_put(text, "name", "%s", individual->name);
    if (!individual->is_sound) {
        blob_printf(text, "; The file cannot be read; _log.txt says why.\n");
        return hold(text);
    }
    CreFigure figure;
    if (!figure_of(tree, file, &figure, error))
        return NULL;
    ini_put(text, "slot", "%04X", individual->slot);
    put_figure(tree->store, text, &figure);
    return hold(text);
}

const NodeKind individual_ini_file = {.read = read_ini};
