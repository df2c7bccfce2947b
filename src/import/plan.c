/* The top of the folder, _files and _sprites. */
#include "plan.h"

#include "import/input/scan.h"
#include "import/unit/kinds.h"

#include "creaturefs/base/path.h"
#include "creaturefs/base/text.h"

#include <fnmatch.h>
#include <string.h>

const SourceFormat *format_of(const SourceFormat *formats, const Item *item)
{
    for (const SourceFormat *format = formats; format && format->pattern; format++)
        if (format->is_folder == item->is_folder &&
            fnmatch(format->pattern, item->name, FNM_CASEFOLD) == 0 &&
            (!format->marker || item_find(item, format->marker)))
            return format;
    return NULL;
}

static Name resource_of(const Item *item)
{
    return name_of_resource(bytes_of_text(item->name));
}

static bool is_sprite_folder(const Game *game, const Item *item)
{
    const ResourceType *type = resource_type(game->types, item->name);
    return item->is_folder && type && type->is_sprite;
}

static bool plan_format(ImportPlan *plan, const Item *item)
{
    const SourceFormat *format =
        format_of(plan->game->maker ? plan->game->maker->formats : NULL, item);
    if (format)
        units_add(plan->resources, (Unit){&format_unit, item, item->path, .format = format});
    return format != NULL;
}

static void plan_resource(ImportPlan *plan, const Item *file)
{
    SCOPED char *path = path_join("_files", resource_of(file));
    units_add(plan->resources, (Unit){&file_unit, file, .path = path});
}

/* An archive may hold resources of kinds that are only passed through. */
static void plan_files(ImportPlan *plan, const Item *folder)
{
    for (const Item *item = folder->items; item < folder->items + folder->count; item++) {
        if (plan_format(plan, item))
            continue;
        if (!item->is_folder && (resource_type(plan->game->types, item->name) ||
                                 store_version(plan->store, resource_of(item))))
            plan_resource(plan, item);
        else
            report_add(plan->report, LOG_WARNING, "%s: it is no resource of %s, and is passed over",
                       item->path, plan->game->title);
    }
}

static bool plan_file_of_sprite(Units *units, const Item *folder, const char *path,
                                const char *name)
{
    const Item *file = item_find(folder, name);
    SCOPED char *whole = path_join(path, name);
    if (file)
        units_add(units, (Unit){&file_unit, file, .path = whole});
    return file != NULL;
}

static void plan_sprite(ImportPlan *plan, const Item *folder)
{
    SCOPED Strip *strip = strip_of_folder(folder, (Ground){0});
    if (!is_sprite_folder(plan->game, folder)) {
        if (strip->count)
            report_add(plan->report, LOG_REFUSED, "%s: %s has no sprite files with this ending",
                       folder->path, plan->game->title);
        return;
    }
    SCOPED char *path = path_join("_sprites", resource_of(folder));
    bool has_palette = plan_file_of_sprite(plan->palettes, folder, path, "palette.gpl");
    bool has_settings = plan_file_of_sprite(plan->sprite_settings, folder, path, "sprite.ini");
    if (strip->count || has_palette || has_settings)
        units_add(plan->sprites, (Unit){&sprite_unit, folder, path, .strip = strip});
}

static void plan_sprites(ImportPlan *plan, const Item *folder)
{
    for (size_t i = 0; folder && i < folder->count; i++)
        if (!plan_format(plan, &folder->items[i]) && folder->items[i].is_folder)
            plan_sprite(plan, &folder->items[i]);
}

/* A copy that followed a creature's links has real folders in its _sprites. */
static void plan_possible_creature(ImportPlan *plan, const Item *folder)
{
    APPEND(plan, plan->folders, plan->folder_count) = folder;
    plan_sprites(plan, item_find(folder, "_sprites"));
}

static void plan_top_item(ImportPlan *plan, const Item *item)
{
    if (plan_format(plan, item))
        return;
    if (!item->is_folder) {
        if (plan->game->rules.is_resource(resource_of(item)))
            plan_resource(plan, item);
    } else if (strcasecmp(item->name, "_sprites") == 0) {
        plan_sprites(plan, item);
    } else if (strcasecmp(item->name, "_files") == 0) {
        plan_files(plan, item);
    } else if (is_sprite_folder(plan->game, item)) {
        report_add(plan->report, LOG_WARNING,
                   "%s: it is passed over; the frames of a sprite file go into _sprites/%s",
                   item->path, item->name);
    } else if (*item->name != '_') {
        plan_possible_creature(plan, item);
    }
}

ImportPlan *plan_resources(Tree *tree, const Item *top, Report *report)
{
    ImportPlan *plan = NEW(ImportPlan);
    *plan = (ImportPlan){tree->game,
                         tree->store,
                         top,
                         report,
                         .resources = object_adopt(plan, NEW(Units)),
                         .sprites = object_adopt(plan, NEW(Units)),
                         .palettes = object_adopt(plan, NEW(Units)),
                         .sprite_settings = object_adopt(plan, NEW(Units))};
    if (item_find(top, DESCRIPTION_FILE)) {
        plan_possible_creature(plan, top);
        return plan;
    }
    for (size_t i = 0; i < top->count; i++)
        plan_top_item(plan, &top->items[i]);
    return plan;
}
