#include "loop/address/addresses.h"

#include "loop/address/entry_values.h"
#include "loop/address/execute.h"

#include <string.h>

struct run {
    struct addresses *addresses;
    struct arena *arena;
    const struct loop *loop;
    const struct streams *streams;
    enum masks masks;
    struct slice slice;
    bool stored_values;    /* the slice has them */
    bool needs_stores;     /* it loads something that it needs, so stores must be watched */
    struct guess *guesses; /* of the steps that make one, in order */
    uint32_t guess_count;
};

static void prepare(struct run *run, bool stored_values)
{
    slice_find(&run->slice, run->arena, run->loop, run->streams->first_access, stored_values);
    run->stored_values = stored_values;
    run->guess_count = 0;
    for (uint32_t i = 0; i < run->slice.count; i++) {
        const struct slice_step *step = &run->slice.steps[i];
        const uint32_t *first = &run->streams->first_access[step->instruction];
        run->guess_count += step_makes_guess(step);
        if (step->wanted && first[0] < first[1] &&
            run->streams->accesses[first[0]].kind == ACCESS_LOAD)
            run->needs_stores = true;
    }
    run->guesses = ARENA_NEW(run->arena, struct guess, run->guess_count);
    for (uint32_t i = 0; run->masks == MASKS_KEPT && i < run->guess_count; i++)
        run->guesses[i].treatment = TREATMENT_OPAQUE;
}

/* A count holds if it is the same in all iterations after the first. A search may end sooner. */
static void note_repeats(const struct run *run, const struct symbolic *machine)
{
    struct addresses *addresses = run->addresses;
    const struct affine count = machine->variables[REGISTER_RCX];
    const uint32_t repeats =
        count.sum || count.constant >= INT32_MAX || machine->instruction->flags_written
            ? 0
            : (uint32_t)count.constant + 1;
    if (!addresses->repeats)
        addresses->repeats = ARENA_NEW(run->arena, uint32_t, run->streams->access_count);
    for (uint32_t i = machine->first_access; i < machine->end_access; i++)
        addresses->repeats[i] =
            addresses->iterations <= 2 || addresses->repeats[i] == repeats ? repeats : 0;
}

static void run_iteration(const struct run *run, struct symbolic *machine)
{
    const bool skips_fixed = run->addresses->iterations > 1 && !run->needs_stores;
    struct guess *guess = run->guesses;
    for (uint32_t i = 0; i < run->slice.count; i++) {
        const struct slice_step *step = &run->slice.steps[i];
        if (step->fixed && skips_fixed)
            continue;
        symbolic_enter(machine, run->loop, step->instruction);
        if (machine->instruction->repeated)
            note_repeats(run, machine);
        if (step->wanted)
            step_execute(step, guess, machine, run->loop);
        if (run->needs_stores && !run->stored_values)
            symbolic_store(machine, affine_constant(0));
        guess += step_makes_guess(step);
    }
}

static bool has_settled(const struct run *run)
{
    const struct addresses *addresses = run->addresses;
    if (addresses->iterations < 2)
        return false;
    const struct affine *last = addresses->of[addresses->iterations - 1];
    const struct affine *before = addresses->of[addresses->iterations - 2];
    for (uint32_t i = 0; i < run->streams->access_count; i++)
        if (last[i].sum != before[i].sum)
            return false;
    for (uint32_t i = 0; i < run->guess_count; i++)
        if (!guess_has_settled(&run->guesses[i]))
            return false;
    return true;
}

/* Fails if a needed value comes from a store that the slice has left out. */
static bool run_from_entry(const struct run *run)
{
    struct addresses *addresses = run->addresses;
    struct symbolic machine = {
        .algebra = &addresses->algebra, .streams = run->streams, .memory.blocks.arena = run->arena};
    algebra_clear(&addresses->algebra);
    for (variable_set rest = run->slice.inputs; rest; rest &= rest - 1) {
        const unsigned variable = (unsigned)__builtin_ctzll(rest);
        if (run->loop->entry && reg_is_general(variable))
            machine.variables[variable] =
                affine_import(machine.algebra, &run->loop->entry->of[variable]);
        else
            machine.variables[variable] =
                reg_is_variable(variable) ? affine_entry(machine.algebra, TERM_REGISTER, variable)
                                          : affine_unknown(machine.algebra);
    }
    addresses->iterations = 0;
    while (addresses->iterations < ADDRESSES_MAX_ITERATIONS && !has_settled(run)) {
        struct affine **row = &addresses->of[addresses->iterations++];
        if (!*row)
            *row = ARENA_NEW(run->arena, struct affine, run->streams->access_count);
        if (addresses->iterations > 1)
            memcpy(*row, row[-1], run->streams->access_count * sizeof **row);
        machine.addresses = *row;
        run_iteration(run, &machine);
        if (machine.forwarded && !run->stored_values)
            return false;
    }
    return true;
}

/* Also notes the masks. Returns whether any guess was wrong. */
static bool review_guesses(const struct run *run, bool final)
{
    if (!run->guess_count)
        return false;
    uint64_t *masks = ARENA_NEW(run->arena, uint64_t, run->loop->count);
    run->addresses->masks = masks;
    run->addresses->ignores_masks = false;
    bool changed = false;
    struct guess *guess = run->guesses;
    for (uint32_t i = 0; i < run->slice.count; i++) {
        const struct slice_step *step = &run->slice.steps[i];
        if (!step_makes_guess(step))
            continue;
        changed |= guess_review(guess, step, &run->addresses->algebra, final);
        run->addresses->ignores_masks |=
            guess->made && guess->treatment != TREATMENT_OPAQUE && step->operation != OPERATION_OR;
        masks[step->instruction] = guess++->constant;
    }
    return changed;
}

/* Most loops pass no address through memory, so what they store is followed only on demand. */
static bool run_widening(struct run *run)
{
    if (run_from_entry(run))
        return false;
    prepare(run, true);
    run_from_entry(run);
    return true;
}

void addresses_find(struct addresses *addresses, struct arena *arena, const struct loop *loop,
                    const struct streams *streams, enum masks masks)
{
    *addresses = (struct addresses){.algebra.table.arena = arena};
    struct run run = {
        .addresses = addresses, .arena = arena, .loop = loop, .streams = streams, .masks = masks};
    prepare(&run, false);
    run_widening(&run);
    for (int reviews = 0; reviews < 2 && review_guesses(&run, reviews == 1); reviews++)
        if (run_widening(&run))
            reviews = -1; /* a wider slice starts with new guesses; that happens once at most */
}
