/* When a draft becomes a save, and what its file shows afterwards. */
#include "internal.h"

#include "creaturefs/base/hash.h"

#define BATCH_QUIET_TIME (2 * SECOND)

bool target_find(Mount *mount, Inode *folder, const char *name, Target *target)
{
    *target = (Target){.folder = folder, .name = name};
    return folder->standing == ATTACHED &&
           (tree_lookup(mount->tree, &folder->node, name, &target->node) ||
            tree_admit(mount->tree, &folder->node, name, NODE_FILE, &target->node)) &&
           target->node.kind->type == NODE_FILE;
}

bool target_save(Mount *mount, Target *target, Bytes content, bool rehearsal, Error *error)
{
    SCOPED char *path = inode_path(target->folder, target->name);
    const Inode *shown = inode_child(mount, target->folder, target->name);
    target->request = (SaveRequest){.path = path,
                                    .content = content,
                                    .rehearsal = rehearsal,
                                    .repeated = shown && shown->local && shown->local->repeated};
    if (tree_prove(&target->node, content) == PROOF_CUT_SHORT)
        return FAIL(error, EINVAL, "%s: it is cut short after %zu bytes%s", path, content.size,
                    target->node.kind->style == SAVED_AS_TEXT
                        ? ": it has the comment \"creaturefs: begin\" and lacks \"creaturefs: end\""
                        : "");
    bool saved = tree_save(mount->tree, &target->node, &target->request, error);
    target->request.path = NULL;
    return saved;
}

/* A file manager may copy frame 5 before frame 4, which makes it the next one. */
static void adopt_next_frame(Mount *mount, Inode *folder)
{
    SCOPED Inodes *children = inodes_in(folder);
    size_t number;
    for (size_t i = 0; i < children->count; i++) {
        Inode *child = children->items[i];
        Target target;
        if (child->origin == SCRATCH && child->standing == ATTACHED && !child->local->writers &&
            is_frame_name(child->name, &number) &&
            target_find(mount, folder, child->name, &target)) {
            draft_of(child)->differs = true;
            commit_last(mount, child);
        }
    }
}

void target_accept(Mount *mount, const Target *target, Inode *inode)
{
    Local *local = inode->local;
    Draft *draft = local->draft;
    SaveStyle style = target->node.kind->style;
    bool was_scratch = inode->origin != REAL;
    SCOPED Blob *content = blob_copy(bytes_of(draft->bytes));
    if (target->request.changed && inode->modified == draft->modified_before)
        inode_touch(inode);
    draft->modified_before = inode->modified;
    draft->differs = false;
    inode_set_origin(mount, inode, REAL);
    inode->node = target->node;
    inode->pinned = true;
    local->typed = style != SAVED_AS_BYTES;
    local->batched = style == SAVED_AS_PICTURE;
    local->repeated = local->batched && (target->request.repeated || target->request.changed);
    if (local->batched)
        mount->batch_ends = clock_steady() + BATCH_QUIET_TIME;

    local->saving = true;
    follow_store(mount);
    local->saving = local->outdated = false;
    Node listed;
    local->awaited = !tree_lookup(mount->tree, &target->folder->node, inode->name, &listed);
    inode_learn(inode, local->awaited ? &target->node : &listed,
                local->awaited ? (Facts){.writable = true} : tree_stat(mount->tree, &listed));
    inode_set_content(mount, inode, content);
    inode->served = hash_bytes(0, bytes_of(content));
    attributes_changed(mount, inode);
    note_remove(mount, target->folder, inode->name);
    if (was_scratch && local->awaited && !mount->adopting) {
        mount->adopting = true;
        for (size_t before = SIZE_MAX; mount->scratch_names && mount->scratch_names < before;) {
            before = mount->scratch_names;
            adopt_next_frame(mount, target->folder);
        }
        mount->adopting = false;
    }
}

static int refuse_draft(Mount *mount, const Inode *inode, Draft *draft, const Error *cause)
{
    draft->refused =
        refuse(mount, inode->parent, inode->name, bytes_of(draft->bytes), cause, &draft->kept);
    return draft->refused;
}

typedef enum { WAIT, JUDGE, COMMIT } Action;

static Action action_for(const Target *target, Bytes content, Moment moment)
{
    if (moment == AT_OPENERS_CLOSE)
        return COMMIT;
    bool is_lines =
        target->node.kind->style == SAVED_AS_TEXT && content.data[content.size - 1] == '\n';
    if (moment == AT_APPEND && !is_lines)
        return WAIT;
    Proof proof = tree_prove(&target->node, content);
    if (proof == PROOF_CUT_SHORT)
        return WAIT;
    if (moment == AT_SYNC || (moment == AT_OTHERS_CLOSE && proof == PROOF_WHOLE))
        return COMMIT;
    /* Only finished lines can be wrong for certain, and half a palette would seem so. */
    return is_lines && (target->node.kind->prove || moment == AT_APPEND) ? JUDGE : WAIT;
}

static int judge_and_commit(Mount *mount, Inode *inode, Target *target, Moment moment)
{
    Draft *draft = draft_of(inode);
    Bytes content = bytes_of(draft->bytes);
    Error error;
    Action action = action_for(target, content, moment);
    if (action == WAIT || (moment == AT_SYNC && !target_save(mount, target, content, true, &error)))
        return 0;
    if (!target_save(mount, target, content, action == JUDGE, &error)) {
        if (moment == AT_APPEND)
            draft_poison(inode, error.code, error.text);
        follow_store(mount);
        return refuse_draft(mount, inode, draft, &error);
    }
    if (action == COMMIT)
        target_accept(mount, target, inode);
    return 0;
}

int commit_draft(Mount *mount, Inode *inode, Moment moment)
{
    /* Held, since following the disk may take the whole folder away. */
    SCOPED Draft *draft = hold(draft_of(inode));
    if (!draft || !draft->differs || inode->standing == UNLINKED || inode->origin == NOTE)
        return 0;
    if (draft->refused || (!draft->bytes->size && !draft->poisoned))
        return draft->refused;
    Target target;
    size_t mishaps = file_mishaps();
    if (inode->origin == SCRATCH &&
        (moment == AT_APPEND || !target_find(mount, inode->parent, inode->name, &target)))
        return draft->poisoned ? draft->poison.code : file_mishaps() == mishaps ? 0 : EIO;

    if (moment != AT_APPEND)
        follow_disk_before_save(mount);
    SCOPED char *path = inode_path(inode->parent, inode->name);
    Error error = draft->poison;
    if (draft->poisoned) {
        if (!bytes_begin_with(bytes_of_text(error.text), path))
            error_prefix(&error, "%s", path);
        return refuse_draft(mount, inode, draft, &error);
    }
    if (!target_find(mount, inode->parent, inode->name, &target)) {
        error_set(&error, ENOENT, "%s: it left the tree while it was being written", path);
        return refuse_draft(mount, inode, draft, &error);
    }
    return judge_and_commit(mount, inode, &target, moment);
}

void commit_last(Mount *mount, Inode *inode)
{
    commit_draft(mount, inode, AT_OPENERS_CLOSE);
    Draft *draft = draft_of(inode);
    if (!draft || inode->standing != ATTACHED)
        return;
    if (inode->origin != REAL) {
        /* A new resource that was refused must not stand there as if it had been added. */
        bool is_fresh = draft->differs;
        draft->differs = false;
        if (draft->refused && draft->kept)
            inode_remove(mount, inode);
        else if (is_fresh)
            note_if_stray_frame(mount, inode);
        return;
    }
    bool outdated = inode->local->outdated;
    if (!draft->differs && !outdated) {
        draft_discard(mount, inode);
        return;
    }
    /* Readers who saw the draft keep it. */
    Inode *shown = inode_renew(mount, inode);
    if (shown == inode) {
        inode->modified = draft->modified_before;
        draft_discard(mount, inode);
    }
    if (outdated)
        inode_show_tree(mount, shown);
}
