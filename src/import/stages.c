/* A file that holds much comes before one that holds a part of it, so that each builds on those
 * before: resources, sprite files, new creatures, their settings, and last their animations. */
#include "stages.h"
#include "creature_stages.h"

#include "import/unit/kinds.h"

#include "creaturefs/base/path.h"

static void save_all(ImportRun *run, const Units *units, SaveMode mode)
{
    for (size_t i = 0; i < units->count; i++) {
        run_enrol(run, units->units[i]);
        run_save(run, units->units[i], mode);
    }
    run_settle(run);
}

/* Sprite files */

static bool has_sprite(const Tree *tree, const char *folder)
{
    return store_version(tree->store, name_of(path_base(folder)));
}

/* Where the sprite could not be made, that is the one fault. A new one that has no palette of its
 * own takes nothing from its palette.gpl but the meaning of its pictures' indices. */
static bool is_of_use(const ImportRun *run, const Unit *unit)
{
    SCOPED char *folder = path_parent(unit->path);
    if (has_sprite(run->original, folder) || !has_sprite(run->settled, folder))
        return has_sprite(run->settled, folder);
    Node node;
    Error told_by_its_save;
    Answer answer = unit_find(unit, run->settled, &node, &told_by_its_save);
    return answer == UNREADABLE || (answer == FOUND && node.kind->save);
}

static void save_files_of_sprites(ImportRun *run, const Units *units)
{
    SCOPED Units *useful = NEW(Units);
    for (size_t i = 0; i < units->count; i++)
        if (is_of_use(run, units->units[i]))
            units_include(useful, units->units[i]);
    save_all(run, useful, SAVE_PART);
}

static void save_sprites(ImportRun *run)
{
    const ImportPlan *plan = run->plan;
    SCOPED Units *painted = NEW(Units);
    for (size_t i = 0; i < plan->sprites->count; i++) {
        Unit *unit = plan->sprites->units[i];
        Attempt attempt = run_attempt(run);
        sprite_start(unit, &attempt);
        if (unit->strip->count && has_sprite(run->change->working, unit->path))
            units_include(painted, unit);
    }
    run_settle(run);
    save_files_of_sprites(run, plan->palettes);
    save_all(run, painted, SAVE_PART);
    save_files_of_sprites(run, plan->sprite_settings);
    for (size_t i = 0; i < painted->count; i++) {
        Attempt attempt = run_attempt(run);
        if (painted->units[i]->changed)
            sprite_shorten(painted->units[i], &attempt);
    }
    run_settle(run);
}

/* All of them */

static void for_each_creature(ImportRun *run, void (*stage)(ImportRun *run, CreaturePlan *creature))
{
    for (size_t i = 0; i < run->plan->creature_count; i++)
        stage(run, run->plan->creatures[i]);
    run_settle(run);
}

void stages_run(ImportRun *run, const Item *top)
{
    static void (*const after_creation[])(ImportRun * run, CreaturePlan * creature) = {
        stage_save_settings,        stage_save_lists,   stage_extend,
        stage_save_left_over_lists, stage_check_orders, stage_retry_settings,
        stage_save_other_files,     stage_check_orders, stage_warn_of_other_name};
    run->plan = object_adopt(run, plan_resources(run->original, top, run->report));
    save_all(run, run->plan->resources, SAVE_WHOLE);
    save_sprites(run);
    plan_creatures(run->plan, run->settled);
    for_each_creature(run, stage_enrol_lists);
    stage_create_all(run);
    for (size_t i = 0; i < COUNT_OF(after_creation); i++)
        for_each_creature(run, after_creation[i]);
}
