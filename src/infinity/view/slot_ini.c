#include "slot_ini.h"

#include "infinity/creature/slot.h"

static bool stat_ini(Tree *tree, const Node *node, Facts *facts, Error *error)
{
    return resource_facts(tree, node->key.weapon, facts, error);
}

static Blob *read_ini(Tree *tree, const Node *node, Error *error)
{
    return store_read(tree->store, node->key.weapon, error);
}

static void warn_of_a_move(Save *save, const IeSlots *was, const IeSlots *now)
{
    if (!was || !now || was->count != 1 || now->count != 1)
        return;
    const IeSlot *before = was->items[0], *after = now->items[0];
    if (after->prefix && (after->prefix != before->prefix || after->scheme != before->scheme))
        save_warn(save, "the slot now belongs to %s as %s; its INI is always in _files/%s",
                  after->prefix, after->scheme->name, after->ini);
}

static bool save_ini(Tree *tree, const Node *node, Save *save, Error *error)
{
    Name name = node->key.weapon;
    SCOPED Blob *old = store_read(tree->store, name, error);
    if (!old || !slots_check_edit(name, save->content, bytes_of(old), error))
        return false;
    SCOPED IeSlots *was = slots_read(name, bytes_of(old), error);
    SCOPED IeSlots *now = slots_read(name, save->content, error);
    warn_of_a_move(save, was, now);
    return save_put(save, name, blob_copy(save->content), error);
}

const NodeKind slot_ini_kind = {
    NODE_FILE, .stat = stat_ini, .read = read_ini, .save = save_ini, .style = SAVED_AS_TEXT,
};
