#include "loop/paths/callees.h"

#include "binary/demangle.h"
#include "binary/lookup.h"

#include <string.h>

enum {
    NOWHERE = CALLEE_MAX_INSTRUCTIONS
};

static const char IMPORTED[] = "is not in this file";

/* An instruction of the callee. */
struct stop {
    uint64_t address;
    uint32_t next; /* on the first way to a return, or NOWHERE */
    bool returns;  /* there is such a way */
    bool closed;   /* all ways from it are explored */
};

struct explorer {
    struct decoder *decoder;
    const struct binary *binary;
    const char *name, *reason; /* as in a role, but mangled */
    struct stop stops[CALLEE_MAX_INSTRUCTIONS];
    uint32_t count;
};

/* The loop as it is put together. */
struct draft {
    struct arena *arena;
    struct instruction *instructions;
    bool *taken;
    struct role *roles;
    size_t count, capacities[3];
};

static bool give_up(struct explorer *explorer, const char *reason)
{
    explorer->reason = reason;
    return false;
}

static void note_name(struct explorer *explorer, const char *name)
{
    if (!explorer->name && *name)
        explorer->name = name;
}

static bool decode_at(const struct explorer *explorer, uint64_t address,
                      struct instruction *instruction)
{
    const struct function *function = function_by_address(explorer->binary, address);
    if (!function)
        return false;
    const uint64_t offset = address - function->address;
    return decoder_decode(explorer->decoder, function->bytes + offset, function->size - offset,
                          address, instruction) == DECODE_OK;
}

/* Checks the code that a call or a jump enters. */
static bool enter(struct explorer *explorer, uint64_t address)
{
    const struct binary *binary = explorer->binary;
    const struct function *function = function_by_address(binary, address);
    if (!function) {
        const struct symbol *undefined = symbols_find(&binary->data, address);
        note_name(explorer, undefined ? undefined->name : "");
        return give_up(explorer, IMPORTED);
    }
    const struct function *const end = binary->functions + binary->function_count;
    for (; function < end && function->address <= address; function++) {
        if (function->address < address)
            continue;
        note_name(explorer, function->name);
        if (function->kind == FUNCTION_RESOLVER)
            return give_up(explorer, "is chosen at run time");
    }
    return true;
}

/* Where a call or a jump goes. */
static bool find_target(struct explorer *explorer, const struct instruction *instruction,
                        uint64_t *target)
{
    *target = instruction->target;
    if (!instruction->indirect)
        return enter(explorer, *target);
    const struct operand *pointer = &instruction->operands[0];
    const bool global = pointer->kind == OPERAND_MEMORY && pointer->address.rip_relative;
    const struct symbol *entry =
        global ? symbols_find(&explorer->binary->data, (uint64_t)pointer->address.displacement)
               : NULL;
    if (!entry)
        return give_up(explorer, global || instruction->control == CONTROL_CALL
                                     ? "is chosen at run time"
                                     : "has an indirect jump");
    note_name(explorer, entry->name);
    const struct function *function = binary_export(explorer->binary, entry->name);
    if (!function)
        return give_up(explorer, IMPORTED);
    *target = function->address;
    return enter(explorer, *target);
}

static bool explore(struct explorer *explorer, uint64_t address, uint32_t *index);

// NOLINTNEXTLINE(misc-no-recursion): no deeper than CALLEE_MAX_INSTRUCTIONS
static bool go_on(struct explorer *explorer, struct stop *from, uint64_t address)
{
    uint32_t next = 0;
    if (!explore(explorer, address, &next))
        return false;
    if (!from->returns && explorer->stops[next].returns) {
        from->returns = true;
        from->next = next;
    }
    return true;
}

// NOLINTNEXTLINE(misc-no-recursion): likewise
static bool explore(struct explorer *explorer, uint64_t address, uint32_t *index)
{
    for (*index = 0; *index < explorer->count; ++*index)
        if (explorer->stops[*index].address == address)
            return explorer->stops[*index].closed || give_up(explorer, "has a loop");
    if (explorer->count == CALLEE_MAX_INSTRUCTIONS)
        return give_up(explorer, "is too long");
    struct instruction instruction;
    if (!decode_at(explorer, address, &instruction))
        return give_up(explorer, "cannot be decoded");
    const enum control control = instruction.control;
    if (control == CONTROL_CALL)
        return give_up(explorer, "makes calls itself");

    struct stop *stop = &explorer->stops[explorer->count++];
    *stop = (struct stop){address, NOWHERE, .returns = control == CONTROL_RETURN};
    if ((control == CONTROL_NEXT || control == CONTROL_BRANCH) &&
        !go_on(explorer, stop, address + instruction.length))
        return false;
    uint64_t target = 0;
    if ((control == CONTROL_JUMP || control == CONTROL_BRANCH) &&
        !(find_target(explorer, &instruction, &target) && go_on(explorer, stop, target)))
        return false;
    stop->closed = true;
    return true;
}

static bool explore_call(struct explorer *explorer, const struct instruction *call)
{
    explorer->name = explorer->reason = NULL;
    explorer->count = 0;
    uint64_t target = 0;
    uint32_t first = 0;
    if (!find_target(explorer, call, &target) || !explore(explorer, target, &first))
        return false;
    return (explorer->stops[first].returns && target != call->address + call->length) ||
           give_up(explorer, "does not return");
}

static void add(struct draft *draft, const struct instruction *instruction, bool taken,
                struct role role)
{
    const size_t n = draft->count++;
    draft->instructions = arena_grow(draft->arena, draft->instructions, n, &draft->capacities[0],
                                     sizeof *instruction);
    draft->taken = arena_grow(draft->arena, draft->taken, n, &draft->capacities[1], sizeof taken);
    draft->roles = arena_grow(draft->arena, draft->roles, n, &draft->capacities[2], sizeof role);
    draft->instructions[n] = *instruction;
    draft->taken[n] = taken;
    draft->roles[n] = role;
    draft->roles[n].number = (uint32_t)n;
}

static void add_callee(struct draft *draft, const struct explorer *explorer,
                       const struct role *call)
{
    for (uint32_t at = 0; at != NOWHERE; at = explorer->stops[at].next) {
        const struct stop *stop = &explorer->stops[at];
        struct instruction instruction;
        if (!decode_at(explorer, stop->address, &instruction))
            return;
        const bool taken = stop->next == NOWHERE || explorer->stops[stop->next].address !=
                                                        stop->address + instruction.length;
        add(draft, &instruction, taken,
            (struct role){.iteration = call->iteration, .in_callee = true, .callee = call->callee});
    }
}

void callees_follow(struct loop *loop, struct arena *arena, struct decoder *decoder,
                    const struct binary *binary)
{
    if (!loop_has(loop, CONTROL_CALL))
        return;
    struct explorer explorer = {.decoder = decoder, .binary = binary};
    struct draft draft = {.arena = arena};
    for (uint32_t n = 0; n < loop->count; n++) {
        const struct instruction *instruction = &loop->instructions[n];
        struct role role = loop->roles ? loop->roles[n] : (struct role){0};
        bool follows = false;
        if (instruction->control == CONTROL_CALL) {
            follows = explore_call(&explorer, instruction) &&
                      (draft.count + explorer.count + loop->count - n <= LOOP_MAX_INSTRUCTIONS ||
                       give_up(&explorer, "would make the loop too long"));
            role.callee =
                explorer.name ? arena_strdup(arena, demangle(arena, explorer.name)) : NULL;
            role.reason = explorer.reason;
        }
        add(&draft, instruction, follows || loop->taken[n], role);
        if (follows)
            add_callee(&draft, &explorer, &role);
    }
    loop->instructions = draft.instructions;
    loop->taken = draft.taken;
    loop->roles = draft.roles;
    loop->count = (uint32_t)draft.count;
}

bool callee_is_imported(const struct role *role)
{
    return role->callee && role->reason == IMPORTED;
}
