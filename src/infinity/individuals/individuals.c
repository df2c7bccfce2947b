#include "individuals.h"
#include "figure.h"
#include "individual_ini.h"
#include "likeness.h"
#include "register.h"

#include "infinity/source/key.h"
#include "infinity/view/catalogue.h"

#include "creaturefs/base/hash.h"
#include "creaturefs/base/text.h"

/* One individual */

static Blob *read_frames_link(Tree *tree, const Node *node, Error *error)
{
    CreFigure figure;
    if (!figure_of(tree, node->key.subject, &figure, error))
        return NULL;
    if (!figure.body)
        return FAIL_NULL(error, ENOENT, "%s no longer has any art", node->key.subject);
    Blob *target = blob_new();
    blob_printf(target, "../../%s/%s", figure.creature->folder, figure.outfit);
    return target;
}

static bool list_actions(Tree *tree, const CreFigure *figure, Key key, Listing *listing,
                         Error *error)
{
    Node outfit;
    Answer answer = figure_find_outfit(tree, figure, &outfit, error);
    if (answer != FOUND)
        return answer != UNREADABLE;
    SCOPED Listing *actions = tree_list(tree, &outfit, error);
    for (size_t i = 0; actions && i < actions->count; i++) {
        if (actions->entries[i].node.kind->type != NODE_FOLDER)
            continue;
        key.weapon = actions->entries[i].name;
        listing_add(listing, name_format("%s.gif", key.weapon),
                    sequence_gif(&individual_action, key));
    }
    return actions;
}

static bool list_individual(Tree *tree, const Node *node, Listing *listing, Error *error)
{
    static const NodeKind frames_link = {NODE_LINK, .read = read_frames_link};
    listing_add(listing, "creature.ini", (Node){&individual_ini_file, .key = node->key});
    CreFigure figure;
    if (!figure_of(tree, node->key.subject, &figure, error))
        return !is_unreadable(error);
    if (!figure.body)
        return true;
    listing_add(listing, "frames", (Node){&frames_link, .key = node->key});
    return portrait_list(tree, &individual_portrait, node->key, listing, error) &&
           list_actions(tree, &figure, node->key, listing, error);
}

/* Stamps. After each save the mount asks for that of every folder that was seen, so they read no
 * file, and are worked out once for each slot. */

typedef struct {
    Tree *tree;
    uint32_t slot;
} SlotStampRequest;

static bool stamp_body(Tree *tree, const SlotArt *art, const Body *body, uint64_t *stamp,
                       Error *error)
{
    const Creature *creature = creature_of_body(tree->catalogue, body);
    Node folder = creature_folder((Key){.subject = creature->id});
    Facts facts;
    if (!tree_stat(tree, &folder, &facts, error))
        return false;
    *stamp = hash_pointer(hash_mix(*stamp, facts.stamp), creature->folder);
    for (size_t i = 0; i < body->scheme->move_count; i++) {
        Name palette = slot_palette(tree->store, art->slot, &body->scheme->moves[i]);
        *stamp = hash_mix(*stamp, store_version(tree->store, palette));
    }
    return true;
}

static void *stamp_slot(const void *context, Error *error)
{
    static const char *const tables[] = {RANDOM_COLOURS_TABLE, AVATARS_TABLE};
    const SlotStampRequest *request = context;
    Tree *tree = request->tree;
    SCOPED uint64_t *stamp = NEW(uint64_t);
    const Catalogue *catalogue = tree_catalogue(tree, error);
    if (!catalogue || !digest_of_kind(tree->store, "ITM", stamp, error))
        return NULL;
    const Roster *roster = catalogue->detail;
    *stamp = hash_mix(*stamp, roster->shared_digest);
    for (size_t i = 0; i < COUNT_OF(tables); i++)
        *stamp = hash_mix(*stamp, store_version(tree->store, name_of(tables[i])));
    const SlotArt *art = roster_art_drawn_for(roster, request->slot);
    for (size_t i = 0; art && i < MOST_ARMOUR_LEVELS; i++)
        if (art->bodies[i] && !stamp_body(tree, art, art->bodies[i], stamp, error))
            return NULL;
    return hold(stamp);
}

static bool stat_individual(Tree *tree, const Node *node, Facts *facts, Error *error)
{
    static const CacheType slot_stamps = {.build = stamp_slot};
    SCOPED Register *all = register_of(tree->store, error);
    if (!all)
        return false;
    const Individual *individual = map_get(all->by_file, key_of(node->key.subject));
    if (!individual)
        return FAIL(error, ENOENT, "%s has gone", node->key.subject);
    SCOPED uint64_t *slot = cache_obtain(tree->cache, &slot_stamps,
                                         hash_mix(store_generation(tree->store), individual->slot),
                                         &(SlotStampRequest){tree, individual->slot}, error);
    if (!slot)
        return false;
    uint64_t own = hash_text(store_version(tree->store, individual->file), individual->name);
    facts->stamp = hash_mix(own, *slot) | 1;
    return true;
}

static Node individual_folder(const Individual *individual)
{
    static const NodeKind kind = {NODE_FOLDER, list_individual, .stat = stat_individual};
    return (Node){&kind, .key.subject = individual->file};
}

/* All of them */

static bool list_all(Tree *tree, const Node *node, Listing *listing, Error *error)
{
    (void)node;
    SCOPED Register *all = register_of(tree->store, error);
    for (size_t i = 0; all && i < all->count; i++)
        listing_add(listing, all->individuals[i].folder, individual_folder(&all->individuals[i]));
    return all;
}

/* The key's `weapon` is the target. */
static Blob *read_resref_link(Tree *tree, const Node *node, Error *error)
{
    (void)tree, (void)error;
    return blob_copy(bytes_of_text(node->key.weapon));
}

static Answer look_up(Tree *tree, const Node *node, const char *name, Node *found, Error *error)
{
    static const NodeKind resref_link = {NODE_LINK, .read = read_resref_link};
    (void)node;
    /* File managers ask every folder for such names, which must not cost a register. */
    if (*name == '.')
        return ABSENT;
    SCOPED Register *all = register_of(tree->store, error);
    if (!all)
        return UNREADABLE;
    const Individual *individual = map_get(all->by_folder, key_of(name_if_known(name)));
    if (individual) {
        *found = individual_folder(individual);
        return FOUND;
    }
    SCOPED char *resref = text_lower(name);
    individual = map_get(all->by_resref, key_of(name_if_known(resref)));
    if (!individual)
        return ABSENT;
    *found = (Node){&resref_link, .key = {individual->file, .weapon = individual->folder}};
    return FOUND;
}

Answer find_individuals_folder(Tree *tree, Node *found, Error *error)
{
    static const NodeKind kind = {NODE_FOLDER, list_all, look_up, .lookup_is_complete = true,
                                  .exporting = EXPORTED_BY_PATH};
    *found = (Node){.kind = &kind};
    return find_any_individual(tree->store, error);
}
