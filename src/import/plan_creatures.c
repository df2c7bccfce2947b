/* The folders of creatures. */
#include "plan.h"

#include "import/input/scan.h"
#include "import/unit/frames.h"
#include "import/unit/kinds.h"
#include "import/unit/making.h"

#include "creaturefs/base/path.h"
#include "creaturefs/base/text.h"

#include <string.h>

#define BODY "default"

enum { WEAPON_DEPTH = 1, ACTION_DEPTH, ORIENTATION_DEPTH };

/* A folder inside a creature's, or that one itself. */
typedef struct {
    ImportPlan *plan;
    CreaturePlan *creature;
    Tree *tree;
    const Item *folder;
    Name path; /* in the tree, from the creature's folder */
    unsigned depth;
    Name weapon, action;
} CreatureSpot;

static void add_list(const CreatureSpot *spot, Name path, const Strip *strip, Name action,
                     Name orientation)
{
    units_add(spot->creature->lists,
              (Unit){&list_unit, strip->item, path, spot->creature->description, strip, action,
                     .orientation = orientation});
}

static bool is_body(const CreatureSpot *spot)
{
    return spot->weapon == name_of(BODY);
}

/* Files with several animations */

static Unit unit_at(const CreatureSpot *spot, const Item *item, Name path)
{
    return (Unit){&file_unit, item, path, .owner = spot->creature->description};
}

static Answer find_node(const CreatureSpot *spot, Name path, Error *error)
{
    Node node;
    Unit unit = unit_at(spot, NULL, path);
    return unit_find(&unit, spot->tree, &node, error);
}

/* The orientations of the spot's action that are stored, in the order of a sheet's rows. */
static Strings *list_rows(const CreatureSpot *spot, Error *error)
{
    SCOPED Places *places = making_places(spot->tree, spot->creature->description, error);
    if (!places)
        return NULL;
    SCOPED Strings *rows = NEW(Strings);
    for (const Place *place = places->places; place < places->places + places->count; place++)
        if (place->action == spot->action && !place->is_mirror)
            APPEND(rows, rows->items, rows->count) = place->orientation;
    if (!rows->count)
        return FAIL_NULL(error, EINVAL, "this kind of creature has no action %s", spot->action);
    return hold(rows);
}

static Strips *split_sheet(const CreatureSpot *spot, const Item *file, Error *error)
{
    SCOPED Strings *rows = list_rows(spot, error);
    if (!rows)
        return FAIL_IN_NULL(error, "%s", file->path);
    return strips_of_sheet(file, rows->items, rows->count, error);
}

/* "ACTION/ORIENTATION" for a part of a file. */
static Name place_of(const CreatureSpot *spot, const Strip *strip, Error *error)
{
    SCOPED char *label = text_format("%s", strip->label ? strip->label : "");
    char *rest = label;
    Name action = spot->action;
    if (!action)
        action = name_for_tree(bytes_of_text(text_split(&rest, '/')), true);
    if (rest && *rest)
        return name_format("%s/%s", action, name_for_tree(bytes_of_text(rest), true));
    SCOPED Strings *rows = spot->action ? list_rows(spot, error) : NULL;
    if (rows && rows->count == 1)
        return name_format("%s/%s", action, rows->items[0]);
    if (rows || !spot->action)
        error_set(error, EINVAL, "each animation needs a tag that is named %s",
                  spot->action ? "after its orientation" : "ACTION/ORIENTATION");
    return FAIL_IN_NULL(error, "%s", strip->item->path);
}

/* Whether the served file would have this part: FOUND if so, and DAMAGED for a mirror image. */
static Answer find_part(const CreatureSpot *spot, Name path, Error *error)
{
    Unit unit = unit_at(spot, NULL, path);
    SCOPED Sequence *sequence = frames_sequence(&unit, spot->tree, NULL, error);
    if (!sequence)
        return is_unreadable(error) ? UNREADABLE : ABSENT;
    if (sequence->why_read_only)
        return ABSENT;
    return sequence->cel_count && sequence->cels[0].mirrored ? DAMAGED : FOUND;
}

/* A file whose animations all exist is saved whole, as in the mount. Any other is taken apart. */
static bool plan_parts(const CreatureSpot *spot, const Item *file, Name path, const Strips *strips,
                       bool is_served, Error *error)
{
    SCOPED Name *places = object_new(strips->count * sizeof *places);
    SCOPED Answer *answers = object_new(strips->count * sizeof *answers);
    bool is_whole = is_served;
    for (size_t i = 0; i < strips->count && (strips->strips[i]->label || !is_served); i++) {
        places[i] = place_of(spot, strips->strips[i], error);
        if (!places[i])
            return false;
        answers[i] = find_part(spot, name_format(BODY "/%s", places[i]), error);
        if (answers[i] == UNREADABLE)
            return false;
        is_whole &= answers[i] == FOUND;
    }
    if (is_whole)
        units_add(spot->creature->files, unit_at(spot, file, path));
    for (size_t i = 0; !is_whole && i < strips->count; i++) {
        SCOPED char *action = path_parent(places[i]);
        if (strips->strips[i]->has_direction)
            report_add(
                spot->plan->report, LOG_WARNING,
                "%s: the direction and repeats of the tag for %s are ignored, since the game "
                "plays its frames once, from the first",
                file->path, places[i]);
        if (answers[i] == DAMAGED)
            report_add(spot->plan->report, LOG_NOTICE,
                       "%s: %s is passed over, since the game mirrors the other side there",
                       file->path, places[i]);
        else
            add_list(spot, name_format(BODY "/%s", places[i]), strips->strips[i], name_of(action),
                     name_of(path_base(places[i])));
    }
    return true;
}

static bool plan_animations(const CreatureSpot *spot, const Item *file, Name path, Error *error)
{
    Answer answer = find_node(spot, path, error);
    if (answer == UNREADABLE)
        return false;
    bool is_sheet = item_is_picture(file);
    if (is_sheet && answer == FOUND) {
        units_add(spot->creature->files, unit_at(spot, file, path));
        return true;
    }
    SCOPED Strips *strips =
        is_sheet ? split_sheet(spot, file, error) : strips_of_aseprite(file, error);
    return strips && plan_parts(spot, file, path, strips, answer == FOUND, error);
}

/* Other files */

static bool holds_animations(const CreatureSpot *spot, const Item *file)
{
    bool is_action = spot->depth == ACTION_DEPTH && is_body(spot);
    if (strcasecmp(file->name, "sheet.png") == 0)
        return is_action;
    return strcasecmp(file->name, "animation.aseprite") == 0 && (is_action || !spot->depth);
}

static bool is_passed_over(const CreatureSpot *spot, const Item *file)
{
    return item_is_frame(file) || has_extension(file->name, "GIF") ||
           strcasecmp(file->name, "folder.png") == 0 ||
           (!spot->depth && strcasecmp(file->name, DESCRIPTION_FILE) == 0);
}

/* Whether the game knows the file is seen when its turn comes, as it may be made by then. */
static void plan_file(const CreatureSpot *spot, const Item *file)
{
    if (is_passed_over(spot, file))
        return;
    Name path = name_format("%s%s%s", spot->path, spot->depth ? "/" : "", id_from(file->name));
    Error error;
    bool is_setting = !spot->depth;
    if (!holds_animations(spot, file))
        units_add(is_setting ? spot->creature->settings : spot->creature->files,
                  unit_at(spot, file, path));
    else if (!plan_animations(spot, file, path, &error))
        report_fault(spot->plan->report, &error);
}

/* Folders */

static void plan_pictures(const CreatureSpot *spot)
{
    SCOPED Strip *strip = strip_of_folder(spot->folder, spot->creature->description->ground);
    if (!strip->count || (spot->depth < ORIENTATION_DEPTH && !is_body(spot)))
        return;
    if (spot->depth < ORIENTATION_DEPTH)
        report_add(spot->plan->report, LOG_REFUSED,
                   "%s: pictures belong in a folder " BODY "/ACTION/ORIENTATION, and these lie "
                   "higher up",
                   spot->folder->path);
    else if (spot->depth == ORIENTATION_DEPTH && is_body(spot))
        add_list(spot, spot->path, strip, spot->action, name_of(path_base(spot->path)));
    else
        add_list(spot, spot->path, strip, NULL, NULL);
}

static void plan_folder(const CreatureSpot *spot)
{
    plan_pictures(spot);
    const Item *folder = spot->folder;
    for (const Item *item = folder->items; item < folder->items + folder->count; item++) {
        if (!item->is_folder) {
            plan_file(spot, item);
            continue;
        }
        if (*item->name == '_')
            continue;
        Name name = name_for_tree(bytes_of_text(item->name), true);
        CreatureSpot inner = *spot;
        inner.folder = item;
        inner.path = spot->depth ? name_format("%s/%s", spot->path, name) : name;
        inner.depth++;
        inner.weapon = inner.depth == WEAPON_DEPTH ? name : spot->weapon;
        inner.action = inner.depth == ACTION_DEPTH ? name : spot->action;
        plan_folder(&inner);
    }
}

/* Creatures */

/* ABSENT for a folder that is no creature's. */
static Answer identify(Description *description, Tree *tree, Error *error)
{
    if (description->game && strcmp(description->game, tree->game->rules.game) != 0) {
        error_set(error, EINVAL, "its creature.ini says game=%s, and this game is %s",
                  description->game, tree->game->rules.game);
        return DAMAGED;
    }
    if (description->id)
        return FOUND;
    const Creature *creature = creature_named(tree, description->title, error);
    if (creature) {
        description->id = creature->id;
        return FOUND;
    }
    const Item *folder = description->folder;
    if (is_unreadable(error) || !(item_find(folder, DESCRIPTION_FILE) || item_find(folder, BODY)))
        return error_answer(error);
    error_set(error, EINVAL,
              "%s%s To make a new one, give it a creature.ini with a line id=", error->text,
              strchr(error->text, '?') ? "" : ".");
    return DAMAGED;
}

static bool check_id_is_free(const ImportPlan *plan, const CreaturePlan *creature, Error *error)
{
    for (size_t i = 0; creature->is_new && i < plan->creature_count; i++)
        if (plan->creatures[i]->description->id == creature->description->id)
            return FAIL(error, EEXIST, "%s has the id %s too",
                        plan->creatures[i]->description->title, creature->description->id);
    return true;
}

static bool plan_creature(ImportPlan *plan, Tree *tree, const Item *folder, Error *error)
{
    Description *description = object_adopt(plan, description_read(folder, error));
    if (!description)
        return false;
    Answer answer = identify(description, tree, error);
    if (answer != FOUND)
        return answer == ABSENT || FAIL_IN(error, "%s", description->title);
    const Catalogue *catalogue = tree_catalogue(tree, error);
    if (!catalogue)
        return false;
    CreaturePlan *creature = object_adopt(plan, NEW(CreaturePlan));
    *creature =
        (CreaturePlan){description, !map_get(catalogue->by_id, key_of(description->id)),
                       object_adopt(creature, NEW(Units)), object_adopt(creature, NEW(Units)),
                       .lists = object_adopt(creature, NEW(Units))};
    if (!check_id_is_free(plan, creature, error))
        return FAIL_IN(error, "%s", description->title);
    APPEND(plan, plan->creatures, plan->creature_count) = creature;
    plan_folder(&(CreatureSpot){plan, creature, tree, folder, .path = ""});
    return true;
}

void plan_creatures(ImportPlan *plan, Tree *tree)
{
    for (size_t i = 0; i < plan->folder_count; i++) {
        Error error;
        if (!plan_creature(plan, tree, plan->folders[i], &error))
            report_fault(plan->report, &error);
    }
}
