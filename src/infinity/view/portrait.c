#include "portrait.h"
#include "sequences.h"

#include <string.h>

/* Sets the key to the action, or to any for NULL, from the first side that it has. */
static Answer find_portrait(const Outfit *outfit, const char *action, Key *key, Error *error)
{
    const Scheme *scheme = outfit->body->scheme;
    for (key->action = 0; key->action < scheme->move_count; key->action++) {
        const Move *move = &scheme->moves[key->action];
        if (action && strcmp(move->action, action) != 0)
            continue;
        for (unsigned turn = 0; turn < SIDE_COUNT; turn++) {
            key->side = (PORTRAIT_SIDE + SIDE_COUNT - turn) % SIDE_COUNT;
            Answer art =
                find_art(outfit, &outfit->body->art, (MoveView){move, 0, key->side}, error);
            if (art != ABSENT)
                return art;
        }
    }
    return ABSENT;
}

/* What fades in begins with nothing, or with a speck. */
static void keep_telling_step(Sequence *sequence)
{
    size_t largest = 0, step = 0;
    for (size_t i = 0; i < sequence->step_count; i++)
        largest = MAX(largest, rect_area(sequence->steps[i].box));
    if (!largest)
        return;
    while (rect_area(sequence->steps[step].box) * 3 < largest * 2)
        step++;
    sequence->steps[0] = sequence->steps[step];
    sequence->step_count = 1;
}

bool build_outfit_portrait(Tree *tree, Key *key, Purpose purpose, Sequence *sequence, Error *error)
{
    static const char *const actions[] = {"stand", "stance", NULL};
    Outfit outfit;
    if (!outfit_of(tree, key, &outfit, error))
        return false;
    Answer answer = ABSENT;
    for (size_t i = 0; i < COUNT_OF(actions) && answer == ABSENT; i++)
        answer = find_portrait(&outfit, actions[i], key, error);
    if (answer != FOUND)
        return answer == ABSENT;
    if (!move_sequence.build(tree, key, purpose, sequence, error))
        return false;
    keep_telling_step(sequence);
    return true;
}

static bool build_portrait(Tree *tree, const Key *key, Purpose purpose, Sequence *sequence,
                           Error *error)
{
    Key bare = {key->subject, .weapon = name_of(BARE_OUTFIT)};
    return build_outfit_portrait(tree, &bare, purpose, sequence, error);
}

const SequenceKind infinity_portrait = {.build = build_portrait};
