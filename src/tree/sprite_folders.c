/* /_sprites: a folder for each sprite file, with every stored frame once. */
#include "internal.h"

#include "creaturefs/base/log.h"
#include "creaturefs/base/text.h"
#include "creaturefs/image/picture_file.h"
#include "creaturefs/image/sprite_patch.h"
#include "creaturefs/tree/paint.h"

#include <string.h>

static SpriteName sprite_of(const Node *node)
{
    return (SpriteName){.file = node->key.subject};
}

/* One sprite file */

static bool build_all_frames(Tree *tree, const Key *key, Purpose purpose, Sequence *sequence,
                             Error *error)
{
    (void)purpose;
    SpriteName name = {.file = key->subject};
    SCOPED Sprite *sprite = tree_sprite(tree, name, error);
    for (uint32_t frame = 0; sprite && frame < sprite->frame_count; frame++) {
        sequence_add_step(sequence, 0);
        sequence_add_cel(sequence, sprite, (Cel){.sprite = name, .frame = frame});
    }
    return sprite != NULL;
}

static const SequenceKind all_frames = {.build = build_all_frames};

static Blob *read_cause(Tree *tree, const Node *node, Error *error)
{
    SCOPED Sprite *sprite = tree_sprite(tree, sprite_of(node), error);
    if (!sprite && is_unreadable(error))
        return NULL;
    Blob *text = blob_new();
    if (!sprite)
        blob_printf(text, "%s\n", error->text);
    return text;
}

static bool list_sprite(Tree *tree, const Node *node, Listing *listing, Error *error)
{
    static const NodeKind cause_file = {.read = read_cause};
    SCOPED Sprite *sprite = tree_sprite(tree, sprite_of(node), error);
    if (!sprite) {
        listing_add(listing, "error.txt", (Node){&cause_file, .key = node->key});
        return false;
    }
    SCOPED Sequence *sequence = sequence_of(tree, node, FOR_FRAMES, error);
    if (!sequence)
        return false;
    frames_list(sequence, *node, listing);
    list_sprite_palette(sprite, node->key, listing);
    list_sprite_ini(sprite, node->key, listing);
    return true;
}

static bool stat_sprite(Tree *tree, const Node *node, Facts *facts, Error *error)
{
    SpriteName name = sprite_of(node);
    if (!sprite_stamp(tree, &name, &facts->stamp, error))
        return false;
    facts->stamp |= 1;
    return true;
}

static bool save_new_frame(Tree *tree, const Node *node, Save *save, Error *error)
{
    SCOPED Picture *picture = picture_read(save->content, error);
    return picture && paint_new_frame(tree, sprite_of(node), node->index, picture, save, error);
}

const NodeKind new_frame_file = {
    .save = save_new_frame, .prove = png_prove, .style = SAVED_AS_PICTURE};

/* The next unused number, or one that this batch has added already. */
static Answer admit_frame(Tree *tree, const Node *node, const char *name, NodeType type,
                          Node *fresh, Error *error)
{
    size_t number;
    if (type != NODE_FILE || !is_frame_name(name, &number))
        return ABSENT;
    SCOPED Sprite *shown = tree_sprite(tree, sprite_of(node), error);
    if (!shown)
        return error_answer(error);
    SCOPED Sprite *latest = tree_sprite_latest(tree, sprite_of(node), error);
    if (!latest)
        return error_answer(error);
    *fresh = (Node){&new_frame_file, .key = node->key, .index = (uint32_t)number};
    return number >= shown->frame_count && number <= latest->frame_count ? FOUND : ABSENT;
}

static Blob *blank_sprite(const ResourceType *type, Bytes first_picture, Error *error)
{
    if (type->blank)
        return type->blank();
    if (!type->blank_of_size || !first_picture.size)
        return FAIL_NULL(error, EPERM, "a %s cannot be started from nothing; copy one into _files",
                         type->extension);
    SCOPED Picture *picture = picture_read(first_picture, error);
    if (!picture || !rect_check(picture->box, error))
        return NULL;
    return type->blank_of_size(picture->box.width, picture->box.height);
}

/* An import gives the folder's first picture as the content. */
static bool start_sprite(Tree *tree, const Node *node, Save *save, Error *error)
{
    Name name = node->key.subject;
    const ResourceType *type = resource_type(tree->game->types, name);
    if (store_version(tree->store, name))
        return FAIL(error, EEXIST, "it is there already");
    if (tree->game->check_name && !tree->game->check_name(name, error))
        return false;
    Blob *blank = blank_sprite(type, save->content, error);
    return blank && save_put(save, name, blank, error);
}

static const NodeKind sprite_folder = {NODE_FOLDER, list_sprite, .admit = admit_frame,
                                       .stat = stat_sprite, .save = start_sprite};

/* All of them */

static bool node_for(const Tree *tree, Name name, Node *node)
{
    const ResourceType *type = name ? resource_type(tree->game->types, name) : NULL;
    *node = (Node){&sprite_folder, {.subject = name}, &all_frames, 0};
    return type && type->is_sprite;
}

static bool list_sprites(Tree *tree, const Node *node, Listing *listing, Error *error)
{
    (void)node;
    const Strings *names = store_names(tree->store, error);
    if (!names)
        return false;
    Node folder;
    for (size_t i = 0; i < names->count; i++)
        if (node_for(tree, names->items[i], &folder))
            listing_add(listing, names->items[i], folder);
    return true;
}

static Answer look_up(Tree *tree, const Node *node, const char *name, Node *found, Error *error)
{
    (void)node, (void)error;
    Name file = name_of_resource(bytes_of_text(name));
    return node_for(tree, file, found) && store_version(tree->store, file) ? FOUND : ABSENT;
}

static Answer admit_sprite(Tree *tree, const Node *node, const char *name, NodeType type,
                           Node *fresh, Error *error)
{
    (void)node, (void)error;
    return type == NODE_FOLDER && node_for(tree, resource_named(tree, name), fresh) ? FOUND
                                                                                    : ABSENT;
}

const NodeKind sprites_folder = {NODE_FOLDER, list_sprites, look_up, .lookup_is_complete = true,
                                 .admit = admit_sprite};
