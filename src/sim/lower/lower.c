#include "sim/lower/lower.h"

#include "base/util.h"
#include "sim/lower/accesses.h"
#include "sim/lower/binding.h"
#include "sim/lower/bypass.h"
#include "sim/lower/fences.h"
#include "sim/lower/fetch_once.h"
#include "sim/lower/front_end.h"
#include "sim/lower/fusion.h"
#include "sim/lower/instruction.h"
#include "sim/lower/memo.h"
#include "sim/lower/mispredictions.h"
#include "sim/lower/phases.h"
#include "sim/lower/shared_registers.h"
#include "sim/lower/upper_halves.h"
#include "sim/lower/values.h"
#include "sim/lower/wide.h"

struct lowerer {
    struct builder start; /* with the classes and the values of flags that all bodies share */
    struct memo *memo;
    struct arena *arena;
};

/* In the order in which they run, so that an error names the first that the core meets. */
static bool classify(struct builder *builder, struct error *error)
{
    const struct body *body = builder->body;
    for (uint32_t n = 0; n < body->count; n++) {
        const uint32_t number = body->order[n].instruction;
        struct classification *class = &builder->classes[number];
        if (!class->timing &&
            !model_classify(builder->model, &body->instructions[number], class, error))
            return FAIL_AT(error, "instruction %u", number);
    }
    return true;
}

static bool check_fit(const struct builder *builder, const struct op *op, struct error *error)
{
    const struct core *core = builder->core;
    const struct {
        const char *key;
        uint32_t size, need;
    } buffers[] = {
        {"prf.int", core->prf_int, op->int_registers},
        {"prf.vec", core->prf_vec, op->vector_registers},
        {"lb", core->lb, op->loads},
        {"rob", core->rob,
         builder_class(builder, op->instruction)->timing->microcoded
             ? 1
             : builder->lowered[op->instruction].slots},
    };
#pragma GCC unroll 4
    for (size_t n = 0; n < COUNT_OF(buffers); n++)
        if (buffers[n].need > buffers[n].size)
            return FAIL(error, "instruction %u (%s) needs %u entries of %s, which has only %u",
                        builder->body->order[op->instruction].instruction,
                        body_instruction(builder->body, op->instruction)->mnemonic, buffers[n].need,
                        buffers[n].key, buffers[n].size);
    return true;
}

static const uint16_t *find_iterations(const struct builder *builder)
{
    if (builder->body->unrolling <= 1 || builder->body->repetition == REPEAT_NEVER)
        return NULL;
    uint16_t *unrolling = ARENA_NEW(builder->arena, uint16_t, builder->uop_count);
    for (uint32_t n = 0; n < builder->uop_count; n++)
        unrolling[n] = builder->body->order[builder->uops[n].instruction].iteration;
    return unrolling;
}

/* Results are summed by instruction, so ops and uops forget their instances. */
static void name_instructions(const struct builder *builder)
{
    const struct instance *order = builder->body->order;
    for (struct op *op = builder->ops, *end = op + builder->op_count; op < end; op++)
        op->instruction = order[op->instruction].instruction;
    for (struct uop *uop = builder->uops, *end = uop + builder->uop_count; uop < end; uop++)
        uop->instruction = order[uop->instruction].instruction;
}

static const struct lowered *list_instructions(const struct builder *builder)
{
    const struct body *body = builder->body;
    struct lowered *firsts = ARENA_NEW(builder->arena, struct lowered, body->instruction_count);
    for (uint32_t n = body->count; n-- > 0;)
        firsts[body->order[n].instruction] = builder->lowered[n];
    return firsts;
}

static void begin(struct builder *builder, struct arena *arena, const struct body *body)
{
    builder->arena = arena;
    builder->body = body;
    builder->lowered = ARENA_NEW_RAW(arena, struct lowered, body->count);
    builder->first_ops = ARENA_NEW_RAW(arena, uint32_t, body->count + 1);
    builder->first_uops = ARENA_NEW_RAW(arena, uint32_t, body->count);
    /* Enough for most code; both grow if need be. */
    builder->op_capacity = (size_t)body->count + body->access_count + 16;
    builder->uop_capacity = 2 * (size_t)body->count + body->access_count + 16;
    builder->ops = ARENA_NEW_RAW(arena, struct op, builder->op_capacity);
    builder->uops = ARENA_NEW_RAW(arena, struct uop, builder->uop_capacity);
}

/* `memo` may be NULL. */
static void make_ops(struct builder *builder, struct memo *memo)
{
    accesses_count_stores(builder);
    upper_halves_find(builder);
    shared_registers_find(builder);
    order_find(builder);
    if (!builder->body->warm_up)
        carried_around_the_loop(builder);
    while (builder->number < builder->body->count) {
        if (memo)
            memo_lower(memo, builder);
        else
            instruction_lower(builder);
    }
    builder->first_ops[builder->body->count] = builder->op_count;
    accesses_add_forwarding(builder);
    pack_nops(builder);
    bypass_add_delays(builder);
    wide_close_ports(builder);
}

static bool check_fits(const struct builder *builder, struct error *error)
{
    for (uint32_t n = 0; n < builder->op_count; n++)
        if (!check_fit(builder, &builder->ops[n], error))
            return false;
    return true;
}

static void finish(struct program *program, struct builder *builder)
{
    const struct body *body = builder->body;
    *program = (struct program){
        .ops = builder->ops,
        .uops = builder->uops,
        .op_count = builder->op_count,
        .uop_count = builder->uop_count,
        .store_count = builder->stores_before[body->access_count],
        .access_count = body->access_count,
        .instruction_count = body->instruction_count,
        .unrolling = body->unrolling,
        .trips = body->repetition == REPEAT_NEVER ? MAX(body->unrolling, 1) : body->trips,
        .warm_up_ops = MIN(builder->first_ops[body->warm_up], builder->op_count - 1),
        .first_ops = body->repetition == REPEAT_NEVER ? builder->first_ops : NULL,
        .uop_iterations = find_iterations(builder),
    };
    mispredictions_draw(program, builder);
    binding_assign(program, builder);
    phases_find(program, builder);
    front_end_deliver(program, builder);
    name_instructions(builder);
}

bool program_lower(struct program *program, struct arena *arena, const struct body *body,
                   const struct model *model, struct error *error)
{
    struct builder builder = {
        .model = model,
        .core = model_core(model),
        .classes = ARENA_NEW(arena, struct classification, body->instruction_count),
    };
    begin(&builder, arena, body);
    if (!classify(&builder, error))
        return false;
    make_ops(&builder, NULL);
    if (!check_fits(&builder, error))
        return false;
    finish(program, &builder);
    program->instructions = list_instructions(&builder);
    return true;
}

struct lowerer *lowerer_new(struct arena *arena, const struct body *each, const struct model *model,
                            struct classification *classes, struct error *error)
{
    struct builder builder = {
        .body = each, .model = model, .core = model_core(model), .classes = classes};
    values_number_flags(&builder);
    uint8_t *orders = ARENA_NEW(arena, uint8_t, each->instruction_count);
    uint8_t *upper_uses = ARENA_NEW(arena, uint8_t, each->instruction_count);
    for (uint32_t n = 0; n < each->count; n++) {
        orders[each->order[n].instruction] = (uint8_t)order_of(&builder, n);
        upper_uses[each->order[n].instruction] = (uint8_t)upper_use_of(&builder, n);
    }
    builder.upper_uses = upper_uses;
    builder.own_orders = orders;
    struct lowerer *lowerer = ARENA_NEW(arena, struct lowerer, 1);
    *lowerer = (struct lowerer){builder, NULL, arena};

    struct arena scratch = {0};
    begin(&builder, &scratch, each);
    make_ops(&builder, NULL);
    const bool fits = check_fits(&builder, error);
    arena_free(&scratch);
    return fits ? lowerer : NULL;
}

struct lowerer *lowerer_copy(struct arena *arena, const struct lowerer *lowerer)
{
    struct lowerer *copy = ARENA_NEW(arena, struct lowerer, 1);
    *copy = (struct lowerer){lowerer->start, NULL, arena};
    return copy;
}

void lowerer_run(struct lowerer *lowerer, struct program *program, struct arena *arena,
                 const struct body *body)
{
    if (!lowerer->memo) {
        lowerer->memo = memo_new(lowerer->arena, body->instruction_count);
        lowerer->start.known = known_stretches_new(lowerer->arena);
    }
    struct builder builder = lowerer->start;
    begin(&builder, arena, body);
    make_ops(&builder, lowerer->memo);
    finish(program, &builder);
}
