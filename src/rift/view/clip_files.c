#include "clip_files.h"

#include "action.h"
#include "creaturefs/base/hash.h"
#include "model_files.h"

/* sequence.nif */

static Blob *read_clip(Tree *tree, const Node *node, Error *error)
{
    SCOPED RiftAction *action = action_of(tree, &node->key, error);
    if (!action)
        return NULL;
    return decoded_payload(tree, action->place.file, action->place.index, error);
}

/* The stated size may be wrong, so the clip is inflated. One that is damaged can be saved over. */
static bool stat_clip(Tree *tree, const Node *node, Facts *facts, Error *error)
{
    SCOPED RiftAction *action = action_of(tree, &node->key, error);
    if (!action)
        return false;
    if (!action->kfb)
        return resource_facts(tree, action->place.file, facts, error);
    facts->stamp = hash_bytes(0, action->group->stored);
    facts->writable = store_can_save(tree->store, action->place.file);
    SCOPED Blob *clip = decoded_payload(tree, action->place.file, action->place.index, error);
    if (!clip)
        return false;
    facts->size = clip->size;
    return true;
}

static bool save_clip(Tree *tree, const Node *node, Save *save, Error *error)
{
    SCOPED RiftAction *action = action_of(tree, &node->key, error);
    if (!action)
        return false;
    SCOPED Blob *old = decoded_payload(tree, action->place.file, action->place.index, error);
    if (!old && is_unreadable(error))
        return false;
    /* An unchanged clip is left alone, since compressing it again could give other bytes. */
    if (old && bytes_equal(bytes_of(old), save->content))
        return true;
    if (!check_saved_nif(save, error))
        return false;
    SCOPED Blob *content = blob_copy(save->content);
    Error unread;
    SCOPED Clip *clip = clip_read(content, 0, &unread);
    if (!clip)
        save_warn(save, "saved, but it cannot be shown: %s", unread.text);
    return action_put_clip(action, save->content, save, error);
}

const NodeKind clip_file = {
    .stat = stat_clip, .read = read_clip, .save = save_clip, .prove = nif_prove};

/* triggers.bin */

/* A node may outlive its KFB, and then name a .kf. */
static RiftAction *packed_action(Tree *tree, const Node *node, Error *error)
{
    SCOPED RiftAction *action = action_of(tree, &node->key, error);
    if (action && !action->kfb)
        return FAIL_NULL(error, ENOENT, "%s: a .kf has no triggers", action->place.file);
    return hold(action);
}

static Blob *read_triggers(Tree *tree, const Node *node, Error *error)
{
    SCOPED RiftAction *action = packed_action(tree, node, error);
    if (!action)
        return NULL;
    return blob_copy(action->group->triggers);
}

static bool stat_triggers(Tree *tree, const Node *node, Facts *facts, Error *error)
{
    SCOPED RiftAction *action = packed_action(tree, node, error);
    if (!action)
        return false;
    *facts = (Facts){action->group->triggers.size, hash_bytes(0, action->group->triggers),
                     store_can_save(tree->store, action->place.file)};
    return true;
}

static bool save_triggers(Tree *tree, const Node *node, Save *save, Error *error)
{
    SCOPED RiftAction *action = packed_action(tree, node, error);
    if (!action)
        return false;
    return action_put_triggers(action, save->content, save, error);
}

const NodeKind triggers_file = {
    .stat = stat_triggers, .read = read_triggers, .save = save_triggers};

/* sequence.ini */

#define WHOLE(bytes) (int)(bytes).size, (const char *)(bytes).data

static void print_clip(Blob *text, const Clip *clip)
{
    ini_put(text, "clip-name", "%.*s", WHOLE(clip->name));
    blob_printf(text, "; Times are in seconds, at a frequency of 1.\n");
    ini_put(text, "duration", "%.6f", clip->duration);
    ini_put(text, "frequency", "%g", clip->frequency);
    ini_put(text, "cycle", "%s", clip_cycle_name(clip));
    ini_put(text, "tracks", "%zu", clip->track_count + clip->skipped_count);
    ini_put(text, "tracks-not-shown", "%zu", clip->skipped_count);
    for (size_t i = 0; i < clip->text_key_count; i++)
        ini_put(text, name_format("text-key-%zu", i + 1), "%.6f %.*s", clip->text_keys[i].time,
                WHOLE(clip->text_keys[i].text));
}

static Blob *read_clip_ini(Tree *tree, const Node *node, Error *error)
{
    SCOPED RiftAction *action = action_of(tree, &node->key, error);
    if (!action)
        return NULL;
    SCOPED Kfm *kfm = kfm_if_sound(tree, action->creature->kfm, error);
    if (!kfm && is_unreadable(error))
        return NULL;
    /* Damage to the clip is logged when its folder is listed. */
    SCOPED Clip *clip = decoded_clip(tree, action->place.file, action->place.index, error);
    if (!clip && is_unreadable(error))
        return NULL;
    Bytes label = kfm_label(kfm, action->place.id);
    if (!label.size && clip)
        label = clip->name;
    Blob *text = blob_new();
    blob_printf(
        text, "; About this animation. Read only: save sequence.glb or sequence.nif to change it.\n"
              "[sequence]\n");
    ini_put(text, "id", "%d", action->place.id);
    ini_put(text, "name", "%.*s", WHOLE(label));
    ini_put(text, "file", "%s", action->place.file);
    if (clip)
        print_clip(text, clip);
    return text;
}

const NodeKind clip_ini_file = {.read = read_clip_ini};
