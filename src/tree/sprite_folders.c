/* /_sprites: a folder for each sprite file, with every stored frame once. */
#include "internal.h"

#include "creaturefs/base/log.h"
#include "creaturefs/base/text.h"

#include <string.h>

static SpriteName sprite_of(const Node *node)
{
    return (SpriteName){.file = node->key.subject};
}

/* palette.gpl */

static Blob *read_palette(Tree *tree, const Node *node, Error *error)
{
    SCOPED Sprite *sprite = tree_sprite(tree, sprite_of(node), error);
    return sprite ? gpl_write(sprite->palette, node->key.subject) : NULL;
}

static bool save_palette(Tree *tree, const Node *node, Save *save, Error *error)
{
    SCOPED Sprite *sprite = tree_sprite(tree, sprite_of(node), error);
    if (!sprite)
        return false;
    if (!sprite->kind->recolour || !sprite->palette)
        return FAIL(error, EACCES, "this palette is not the sprite's own, so it is read only");
    const Palette *palette = sprite->palette;
    SCOPED Colour *colours = object_new(palette->count * sizeof *colours);
    if (!gpl_read(save->content, colours, palette->count, error))
        return false;
    ColourEdit *edits = object_alloc(save, palette->count, sizeof *edits);
    size_t count = 0;
    for (Pixel i = 0; i < palette->count; i++) {
        colours[i].a = palette->swatches[i].colour.a;
        if (!same_rgb(colours[i], palette->swatches[i].colour))
            edits[count++] = (ColourEdit){i, colours[i]};
    }
    Blob *content = count ? sprite->kind->recolour(sprite, edits, count, error) : NULL;
    if (content)
        save_put(save, node->key.subject, content);
    return content || !count;
}

static const NodeKind fixed_palette_file = {.read = read_palette};
static const NodeKind palette_file = {
    .read = read_palette, .save = save_palette, .style = SAVED_AS_TEXT};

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
    Blob *text = blob_new();
    if (!sprite)
        blob_printf(text, "%s\n", error->text);
    return text;
}

static bool list_sprite(Tree *tree, const Node *node, Listing *listing, Error *error)
{
    static const NodeKind cause_file = {.read = read_cause};
    SCOPED Sprite *sprite = tree_sprite(tree, sprite_of(node), error);
    SCOPED Sequence *sequence = sprite ? sequence_of(tree, node, FOR_FRAMES, error) : NULL;
    if (!sequence) {
        listing_add(listing, "error.txt", (Node){&cause_file, .key = node->key});
        return false;
    }
    frames_list(sequence, *node, listing);
    if (sprite->palette)
        listing_add(
            listing, "palette.gpl",
            (Node){sprite->kind->recolour ? &palette_file : &fixed_palette_file, .key = node->key});
    return true;
}

static bool stat_sprite(Tree *tree, const Node *node, Facts *facts, Error *error)
{
    (void)error;
    SpriteName name = sprite_of(node);
    facts->stamp = sprite_stamp(tree, &name) | 1;
    return true;
}

static bool save_new_frame(Tree *tree, const Node *node, Save *save, Error *error)
{
    return paint_new_frame(tree, sprite_of(node), node->index, save, error);
}

/* The next unused number, or one that this batch has added already. */
static bool admit_frame(Tree *tree, const Node *node, const char *name, NodeType type, Node *fresh)
{
    static const NodeKind new_frame = {
        .save = save_new_frame, .prove = png_prove, .style = SAVED_AS_PICTURE};
    Error error;
    size_t number;
    if (type != NODE_FILE || !is_frame_name(name, &number))
        return false;
    SCOPED Sprite *shown = tree_sprite(tree, sprite_of(node), &error);
    SCOPED Sprite *latest = tree_sprite_latest(tree, sprite_of(node), &error);
    *fresh = (Node){&new_frame, .key = node->key, .index = (uint32_t)number};
    return shown && latest && number >= shown->frame_count && number <= latest->frame_count;
}

static bool start_sprite(Tree *tree, const Node *node, Save *save, Error *error)
{
    Name name = node->key.subject;
    const ResourceType *type = resource_type(tree->game->types, name);
    if (!type->blank)
        return FAIL(error, EPERM, "a %s cannot be started from nothing; copy one into _files",
                    type->extension);
    if (tree->game->check_name && !tree->game->check_name(name, error))
        return false;
    save_put(save, name, type->blank());
    return true;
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
    (void)node, (void)error;
    const Strings *names = store_names(tree->store);
    Node folder;
    for (size_t i = 0; i < names->count; i++)
        if (node_for(tree, names->items[i], &folder))
            listing_add(listing, names->items[i], folder);
    return true;
}

static bool look_up(Tree *tree, const Node *node, const char *name, Node *found)
{
    (void)node;
    return node_for(tree, name_of_resource(bytes_of_text(name)), found) &&
           store_version(tree->store, found->key.subject);
}

static bool admit_sprite(Tree *tree, const Node *node, const char *name, NodeType type, Node *fresh)
{
    (void)node;
    return type == NODE_FOLDER && node_for(tree, resource_named(tree, name), fresh);
}

const NodeKind sprites_folder = {NODE_FOLDER, list_sprites, look_up, .lookup_is_complete = true,
                                 .admit = admit_sprite};
