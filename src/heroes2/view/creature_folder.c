/* What a creature's folder has of Heroes II's own: frm.ini and its weapon. */
#include "view.h"

#include "creaturefs/base/text.h"

/* The folders of the other creatures with this FRM. */
static Blob *sharers_of(const Catalogue *catalogue, const Species *species)
{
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

static bool save_frm_ini(Tree *tree, const Node *node, Save *save, Error *error)
{
    Frm old, frm;
    const Species *species = species_of(tree, &node->key, &old, error);
    if (!species)
        return false;
    SCOPED Sprite *sprite = tree_sprite_latest(tree, (SpriteName){.file = species->icn}, error);
    if (!sprite && is_unreadable(error))
        return false;
    FrmSetting setting = {&old, sprite ? species->icn : NULL, sprite ? sprite->frame_count : 0,
                          warn_of_frm_line, save};
    if (!frm_read_ini(save->content, &setting, &frm, error))
        return false;
    const Catalogue *catalogue = tree_catalogue(tree, error);
    if (!catalogue)
        return false;
    SCOPED Blob *sharers = sharers_of(catalogue, species);
    if (sharers->size)
        save_warn(save, "%s is shared, so this also changes %s", species->frm, blob_text(sharers));
    return put_frm(save, species->frm, &frm, error);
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
    SCOPED Listing *actions = tree_list(tree, &weapon, error);
    if (!actions)
        return false;
    if (actions->count)
        listing_add(listing, "default", weapon);
    return true;
}
