/*
 * Where ways meet, a variable that differs is its value on the first way plus a symbol for how far
 * it has moved. Variables that have moved in step share that symbol, and so keep their distance.
 */
#include "loop/address/entry_values.h"

#include "base/util.h"
#include "loop/address/approach.h"
#include "loop/address/prelude.h"

#include <stdlib.h>

enum {
    MOST_TERMS = 6,        /* of a register, so that a base and an index still make a sum */
    CAREFUL_RUNS = 8,      /* of a block, on average: twice for each of three nested loops */
    MOST_RUNS = 24,        /* likewise, before the search is given up */
    NEIGHBOUR_BYTES = 256, /* pointers into the stack that lie farther apart are to two arrays */
    AT_START = 1 << 8,     /* added to a variable: its symbol is made where ways meet */
};

struct visit {
    struct prelude_state forward; /* on the ways that do not come round a loop */
    struct prelude_state before, after;
    struct instruction *code;
    uint32_t count;
    bool reached, stale;
};

struct finder {
    struct prelude prelude;
    struct arena *arena;
    struct decoder *decoder;
    const struct cfg *cfg;
    const struct nest *nest;
    const struct nest_loop *loop;
    struct approach approach;
    struct visit *visits;
    struct key_table exported; /* numbers the entry symbols */
    struct entry_symbol *symbols;
    size_t symbol_capacity;
};

static bool states_equal(const struct prelude_state *a, const struct prelude_state *b)
{
    for (uint32_t n = REGISTER_RAX; n < PRELUDE_VARIABLES; n++)
        if (!affine_equal(a->of[n], b->of[n]))
            return false;
    return true;
}

/* Whether a value that moves from `from` by `distance` may get into another array. */
static bool leaps(struct prelude *prelude, struct affine from, struct affine distance)
{
    if (!distance.sum) {
        const bool absolute = !from.sum && prelude->globals && prelude->globals->absolute;
        const struct symbol *global =
            absolute ? symbols_find(prelude->globals, from.constant) : NULL;
        return global &&
               global != symbols_find(prelude->globals, from.constant + distance.constant);
    }
    struct affine_term terms[AFFINE_MAX_TERMS];
    for (uint32_t n = affine_terms(&prelude->algebra, distance.sum, terms); n--;) {
        const struct entry_symbol *symbol = &prelude_about(prelude, terms[n].symbol)->entry;
        if ((terms[n].factor == 1 || terms[n].factor == -1) && symbol->kind != ENTRY_NUMBER &&
            (symbol->kind != ENTRY_MOVED || symbol->leaps))
            return true;
    }
    return false;
}

/* How far each variable has moved where ways meet. */
struct moves {
    struct affine of[PRELUDE_VARIABLES]; /* one value for the distances on all ways */
    uint32_t newest[PRELUDE_VARIABLES];  /* its newest symbol, which its multiples share */
    uint32_t moved, unlike, leaping;     /* a bit per variable; `unlike`: its ways differ */
};
_Static_assert(PRELUDE_VARIABLES <= 32, "each has a bit");

/* The first variable with the least move of which that of `own` is a multiple, and which multiple.
 */
static uint32_t find_pacer(struct algebra *algebra, const struct moves *moves, uint32_t own,
                           int64_t *factor)
{
    uint32_t pacer = own;
    *factor = 0;
    for (uint32_t rest = moves->moved; rest; rest &= rest - 1) {
        const uint32_t n = (uint32_t)__builtin_ctz(rest);
        if (moves->newest[n] != moves->newest[own])
            continue;
        const int64_t ratio = affine_ratio(algebra, moves->of[own], moves->of[n]);
        if (llabs(ratio) > llabs(*factor)) {
            *factor = ratio;
            pacer = n;
        }
    }
    *factor += !*factor;
    return pacer;
}

/* Adds the distances from `state` to that of one more way, and loses what that way has lost. */
static void add_way(struct prelude *prelude, struct moves *moves, struct prelude_state *state,
                    const struct prelude_state *way, bool first)
{
    for (uint32_t n = REGISTER_RAX; n < PRELUDE_FIRST_SLOT + prelude->slot_count; n++) {
        const struct affine own = state->of[n], other = way->of[n];
        const uint32_t bit = 1U << n;
        if (other.sum == PRELUDE_LOST || own.sum == PRELUDE_LOST) {
            state->of[n] = other.sum == PRELUDE_LOST ? other : own;
            moves->moved &= ~bit;
            continue;
        }
        struct affine distance = {0};
        if (!affine_equal(own, other)) {
            distance = affine_add(&prelude->algebra, other, own, UINT64_MAX);
            if (!(moves->leaping & bit) && leaps(prelude, own, distance))
                moves->leaping |= bit;
        } else if (!(moves->moved & bit)) {
            continue;
        }
        const struct affine before = moves->moved & bit ? moves->of[n] : affine_constant(0);
        moves->unlike |= !first && !affine_equal(before, distance) ? bit : 0;
        moves->of[n] = moves->unlike & bit
                           ? affine_apply(&prelude->algebra, AT_START, before, distance)
                           : distance;
        moves->moved |= bit;
    }
}

/* Joins the states of the block's sources that come `backwards`, or the others, into `state`. */
static void join(struct finder *finder, struct prelude_state *state, uint32_t place, bool backwards)
{
    struct prelude *prelude = &finder->prelude;
    const struct approach_block *block = &finder->approach.blocks[place];
    struct moves moves;
    moves.moved = moves.unlike = moves.leaping = 0;
    uint32_t ways = 0;
    for (const uint32_t *at = block->sources; at < block->sources + block->source_count; at++)
        if ((*at >= place) == backwards && finder->visits[*at].reached)
            add_way(prelude, &moves, state, &finder->visits[*at].after, !ways++);
    for (uint32_t rest = moves.moved; rest; rest &= rest - 1)
        moves.newest[__builtin_ctz(rest)] =
            affine_newest_symbol(&prelude->algebra, moves.of[__builtin_ctz(rest)].sum);
    for (uint32_t rest = moves.moved; rest; rest &= rest - 1) {
        const uint32_t n = (uint32_t)__builtin_ctz(rest);
        int64_t factor;
        const uint32_t first = find_pacer(&prelude->algebra, &moves, n, &factor);
        const struct affine moved =
            prelude_symbol(prelude, ENTRY_MOVED, 2 * (uint64_t)place + backwards, first);
        struct prelude_symbol *about = prelude_about(prelude, moved.sum);
        about->entry.leaps |= moves.leaping >> n & 1;
        about->entry.own = backwards && block->block == finder->loop->header;
        about->entry.has_step = backwards && !(moves.unlike >> n & 1);
        if (about->entry.has_step)
            about->step = affine_add(&prelude->algebra, moves.of[first], moved, UINT64_MAX);
        state->of[n] = affine_add(&prelude->algebra, state->of[n], moved, (uint64_t)factor);
    }
}

static struct prelude_state forward_state(struct finder *finder, uint32_t place)
{
    const struct approach_block *block = &finder->approach.blocks[place];
    struct prelude_state state;
    uint32_t ways = 0;
    for (uint32_t i = 0; !block->open && i < block->source_count; i++)
        if (block->sources[i] < place && !ways++)
            state = finder->visits[block->sources[i]].after;
    if (ways > 1)
        join(finder, &state, place, false);
    for (uint32_t n = 0; !ways && n < PRELUDE_VARIABLES; n++)
        state.of[n] = (struct affine){.sum = PRELUDE_LOST};
    if (block->block == 0)
        state.of[REGISTER_RSP] = prelude_symbol(&finder->prelude, ENTRY_STACK, 0, 0);
    state.tested.sum = PRELUDE_LOST;
    return state;
}

static void decode(struct finder *finder, struct visit *visit, const struct basic_block *block)
{
    const struct cfg *cfg = finder->cfg;
    visit->code = ARENA_NEW_RAW(finder->arena, struct instruction, block->instructions + 1);
    for (uint32_t at = block->offset, end = at + block->size;
         at < end && visit->count < block->instructions; at += visit->code[visit->count++].length)
        if (decoder_decode(finder->decoder, cfg->bytes + at, end - at, cfg->address + at,
                           &visit->code[visit->count]) != DECODE_OK)
            break;
}

static bool starts_loop(const struct approach_block *block, uint32_t place)
{
    for (uint32_t i = 0; i < block->source_count; i++)
        if (block->sources[i] >= place)
            return true;
    return false;
}

/*
 * Returns whether the block was run. What came round a loop under an earlier state before it would
 * make constants seem to move, so a `careful` visit forgets that.
 */
static bool visit_block(struct finder *finder, uint32_t place, bool careful)
{
    const struct approach_block *block = &finder->approach.blocks[place];
    struct visit *visit = &finder->visits[place];
    struct prelude *prelude = &finder->prelude;
    prelude->block = block->block;
    struct prelude_state state = forward_state(finder, place);
    if (starts_loop(block, place) && (!block->open || block->block == 0)) {
        /* What the loop finds there has been made outside it. */
        prelude->block = CFG_NONE;
        for (uint32_t i = 0; i < block->source_count; i++)
            if (block->sources[i] < place)
                prelude->block = finder->approach.blocks[block->sources[i]].block;
        for (uint32_t n = REGISTER_RAX; n < PRELUDE_FIRST_SLOT + prelude->slot_count; n++)
            if (state.of[n].sum == PRELUDE_LOST)
                state.of[n] = prelude_symbol(prelude, ENTRY_UNKNOWN, place, AT_START + n);
        prelude->block = block->block;
        const bool anew = careful && !states_equal(&state, &visit->forward);
        visit->forward = state;
        for (uint32_t i = 0; anew && i < block->source_count; i++)
            finder->visits[block->sources[i]].reached &= block->sources[i] < place;
        for (uint32_t i = 0; anew && i < block->source_count; i++)
            finder->visits[block->sources[i]].stale |= block->sources[i] > place;
        join(finder, &state, place, true);
    }
    if (visit->reached && states_equal(&state, &visit->before))
        return false;
    if (!visit->code)
        decode(finder, visit, &finder->cfg->blocks[block->block]);
    visit->before = visit->after = state;
    visit->reached = true;
    for (uint32_t n = 0; n < visit->count; n++)
        prelude_run(prelude, &visit->after, &visit->code[n]);
    return true;
}

static bool settle(struct finder *finder)
{
    const struct approach *approach = &finder->approach;
    finder->visits = ARENA_NEW(finder->arena, struct visit, approach->count);
    for (uint32_t n = 0; n < approach->count; n++)
        finder->visits[n].stale = true;
    for (uint32_t n = 0, runs = 0; n < approach->count;) {
        const uint32_t place = n++;
        if (!finder->visits[place].stale)
            continue;
        finder->visits[place].stale = false;
        if (!visit_block(finder, place, runs < CAREFUL_RUNS * approach->count + MOST_RUNS))
            continue;
        if (++runs > MOST_RUNS * (approach->count + 1))
            return false;
        const struct basic_block *block = &finder->cfg->blocks[approach->blocks[place].block];
        for (uint32_t i = 0; i < block->edge_count; i++) {
            const uint32_t next = approach->places[finder->cfg->edges[block->first_edge + i]];
            if (next == CFG_NONE)
                continue;
            finder->visits[next].stale = true;
            n = MIN(n, next);
        }
    }
    return true;
}

/* What an iteration of the loop around ours adds to a sum. False if that is not known. */
static bool outer_step(struct finder *finder, uint32_t sum, struct affine *step, unsigned depth)
{
    struct algebra *algebra = &finder->prelude.algebra;
    const uint32_t parent = finder->loop->parent;
    struct affine_term terms[AFFINE_MAX_TERMS];
    *step = affine_constant(0);
    for (uint32_t n = affine_terms(algebra, sum, terms); n--;) {
        const struct prelude_symbol about = *prelude_about(&finder->prelude, terms[n].symbol);
        struct affine own = about.step, steps[2];
        if (about.factors[0]) {
            if (!depth || !outer_step(finder, about.factors[0], &steps[0], depth - 1) ||
                !outer_step(finder, about.factors[1], &steps[1], depth - 1))
                return false;
            const bool first = steps[0].sum || steps[0].constant;
            if (first && (steps[1].sum || steps[1].constant))
                return false;
            own = affine_multiply(algebra, steps[!first],
                                  (struct affine){.sum = about.factors[first]});
        } else if (about.entry.own || about.block == CFG_NONE ||
                   !nest_holds(finder->nest, parent, about.block)) {
            continue;
        } else if (!about.entry.has_step || about.block != finder->nest->loops[parent].header) {
            return false;
        }
        *step = affine_add(algebra, *step, own, (uint64_t)terms[n].factor);
    }
    return true;
}

static struct affine_form export_value(struct finder *finder, struct affine value, bool with_steps);

static uint32_t export_symbol(struct finder *finder, uint32_t symbol, uint64_t offset,
                              bool with_step)
{
    const size_t known = finder->exported.count;
    const uint32_t number = key_table_add(&finder->exported, &(struct key){{symbol, offset}});
    if (number == known) {
        finder->symbols = arena_grow(finder->arena, finder->symbols, known,
                                     &finder->symbol_capacity, sizeof *finder->symbols);
        finder->symbols[number] = prelude_about(&finder->prelude, symbol)->entry;
        finder->symbols[number].value += offset;
        finder->symbols[number].has_step = false;
    }
    struct affine step;
    if (with_step && finder->loop->parent != CFG_NONE && !finder->symbols[number].has_step &&
        outer_step(finder, symbol, &step, 2)) {
        const struct affine_form form = export_value(finder, step, false);
        finder->symbols[number].step = form;
        finder->symbols[number].has_step = true;
    }
    return number;
}

/* The start of the array on the stack that a pointer at this offset is taken to be in. */
static uint64_t stack_array_at(const struct finder *finder, uint64_t offset)
{
    for (size_t n = 0; n < finder->exported.count; n++)
        if (finder->symbols[n].kind == ENTRY_STACK &&
            offset - finder->symbols[n].value + NEIGHBOUR_BYTES < 2 * NEIGHBOUR_BYTES)
            return finder->symbols[n].value;
    return offset;
}

static struct affine_form export_value(struct finder *finder, struct affine value, bool with_steps)
{
    struct affine_term found[AFFINE_MAX_TERMS];
    const uint32_t count = affine_terms(&finder->prelude.algebra, value.sum, found);
    struct term *terms = ARENA_NEW(finder->arena, struct term, count);
    for (uint32_t n = 0; n < count; n++) {
        const struct affine_term *term = &found[count - 1 - n];
        uint64_t offset = 0;
        if (prelude_about(&finder->prelude, term->symbol)->entry.kind == ENTRY_STACK &&
            term->factor == 1)
            offset = stack_array_at(finder, value.constant);
        value.constant -= offset;
        terms[n] = (struct term){
            term->factor, export_symbol(finder, term->symbol, offset, with_steps), TERM_ENTRY};
    }
    return (struct affine_form){terms, count, (int64_t)value.constant};
}

/* The iterations until a counter that a block's branch tests meets its end, or 0. */
static uint64_t trips_at(struct finder *finder, struct affine tested)
{
    struct affine_term terms[AFFINE_MAX_TERMS];
    if (tested.sum == PRELUDE_LOST ||
        affine_terms(&finder->prelude.algebra, tested.sum, terms) != 1)
        return 0;
    const struct prelude_symbol *about = prelude_about(&finder->prelude, terms->symbol);
    if (!about->entry.own || !about->entry.has_step || about->step.sum)
        return 0;
    const double trips = -(double)(int64_t)tested.constant /
                         ((double)terms->factor * (double)(int64_t)about->step.constant);
    return about->step.constant && trips >= 1 && trips < UINT32_MAX ? (uint64_t)trips + 1 : 0;
}

static uint64_t find_trips(struct finder *finder, const struct cfg_path *path)
{
    uint64_t least = 0;
    for (uint32_t n = 0; n < path->block_count; n++) {
        const struct basic_block *block = &finder->cfg->blocks[path->blocks[n]];
        const uint32_t place = finder->approach.places[path->blocks[n]];
        const uint32_t *next = &finder->cfg->edges[block->first_edge];
        if (place == CFG_NONE || block->edge_count != 2 ||
            (nest_holds(finder->nest, path->loop, next[0]) &&
             nest_holds(finder->nest, path->loop, next[1])))
            continue;
        const uint64_t trips = trips_at(finder, finder->visits[place].after.tested);
        least = trips && (!least || trips < least) ? trips : least;
    }
    return least;
}

static bool is_finished_move(struct finder *finder, const struct prelude_symbol *about)
{
    if (about->entry.kind != ENTRY_MOVED || !about->entry.has_step || about->step.sum ||
        about->entry.own)
        return false;
    for (uint32_t n = finder->loop->parent; n != CFG_NONE; n = finder->nest->loops[n].parent)
        if (finder->nest->loops[n].header == about->block)
            return false;
    return true;
}

static void subtract_step(struct finder *finder, struct prelude_state *state, uint32_t symbol)
{
    const uint64_t step = prelude_about(&finder->prelude, symbol)->step.constant;
    struct affine_term terms[AFFINE_MAX_TERMS];
    for (struct affine *value = state->of; value <= &state->of[REGISTER_R15]; value++)
        if (value->sum != PRELUDE_LOST)
            for (uint32_t n = affine_terms(&finder->prelude.algebra, value->sum, terms); n--;)
                value->constant -= terms[n].symbol == symbol ? (uint64_t)terms[n].factor * step : 0;
}

/*
 * An earlier loop leaves a pointer one step past its unknown move. That step says nothing of the
 * pointer's place in a line, so it is counted as a part of the move.
 */
static void absorb_last_steps(struct finder *finder, struct prelude_state *state)
{
    struct affine_term terms[AFFINE_MAX_TERMS];
    for (struct affine *value = state->of; value <= &state->of[REGISTER_R15]; value++) {
        if (value->sum == PRELUDE_LOST)
            continue;
        for (uint32_t n = affine_terms(&finder->prelude.algebra, value->sum, terms); n--;) {
            const struct prelude_symbol *about = prelude_about(&finder->prelude, terms[n].symbol);
            const uint64_t step = (uint64_t)terms[n].factor * about->step.constant;
            if (is_finished_move(finder, about) && value->constant % LINE_BYTES &&
                (value->constant - step) % LINE_BYTES == 0)
                subtract_step(finder, state, terms[n].symbol);
        }
    }
}

static const struct entry_values *export_state(struct finder *finder, const struct cfg_path *path,
                                               const struct prelude_state *state)
{
    struct entry_values *entry = ARENA_NEW(finder->arena, struct entry_values, 1);
    struct term *registers = ARENA_NEW(finder->arena, struct term, REGISTER_R15 + 1);
    for (uint32_t n = REGISTER_RAX; n <= REGISTER_R15; n++) {
        const struct affine value = state->of[n];
        registers[n] = (struct term){1, n, TERM_REGISTER};
        entry->of[n] =
            n == REGISTER_RSP || value.sum == PRELUDE_LOST ||
                    affine_facts(&finder->prelude.algebra, value.sum).term_count > MOST_TERMS
                ? (struct affine_form){&registers[n], 1, 0}
                : export_value(finder, value, true);
    }
    const struct affine rsp = state->of[REGISTER_RSP];
    entry->has_frame = rsp.sum && rsp.sum != PRELUDE_LOST &&
                       prelude_about(&finder->prelude, rsp.sum)->entry.kind == ENTRY_STACK;
    entry->frame = entry->has_frame ? -rsp.constant : 0;
    entry->symbols = finder->symbols;
    entry->nested = finder->loop->parent != CFG_NONE;
    entry->trips = find_trips(finder, path);
    return entry;
}

const struct entry_values *entry_values_find(struct arena *arena, struct decoder *decoder,
                                             const struct cfg *cfg, const struct nest *nest,
                                             const struct cfg_path *path,
                                             const struct symbols *symbols)
{
    struct finder finder = {
        .prelude = {.algebra.table.arena = arena, .globals = symbols},
        .arena = arena,
        .decoder = decoder,
        .cfg = cfg,
        .nest = nest,
        .loop = &nest->loops[path->loop],
        .approach = approach_find(arena, cfg, path->blocks[0]),
        .exported.arena = arena,
    };
    const uint32_t place = finder.approach.places[path->blocks[0]];
    if (place == CFG_NONE || !settle(&finder))
        return NULL;
    absorb_last_steps(&finder, &finder.visits[place].before);
    return export_state(&finder, path, &finder.visits[place].before);
}
