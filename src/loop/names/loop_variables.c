/*
 * Each pass runs the function's blocks once, without the edges that close loops. What those edges
 * would change is then noted at their targets, and the next pass starts afresh, so that a name
 * which an early pass guessed cannot linger.
 */
#include "loop/names/loop_variables.h"

#include "base/hash.h"
#include "base/text_table.h"
#include "base/util.h"
#include "binary/demangle.h"
#include "loop/names/transfer.h"

#include <stdlib.h>

enum {
    MAX_FUNCTION_BYTES = 64 * 1024,
    MAX_PASSES = 16, /* nests of loops take about one for each level */
};

/* Another variable that was seen to point into the array `of`. */
struct alias {
    const char *of, *name;
};

struct loop_variables {
    struct key_table operands; /* by the instruction's address and the operand's index */
    const char **names;
    struct alias *aliases;
    size_t alias_count, alias_capacity;
};

/* A binding of a register, to be applied before the block's `at`th instruction. */
struct naming {
    uint32_t at;
    const struct debug_binding *binding;
};

struct block {
    struct provenance_state before;
    uint8_t limits[PLACE_COUNT]; /* the certainty that the edges back to it leave */
    const struct instruction *instructions;
    uint32_t count;
    struct naming *namings; /* by instruction, and then as the bindings come */
    size_t naming_count;
    uint32_t rank; /* in the order, from 1; 0 if the entry does not lead to it */
    bool reached;  /* in this pass */
};

struct tracer {
    struct arena *scratch;
    const struct cfg *cfg;
    struct block *blocks;
    uint32_t *order; /* reverse postorder */
    uint32_t order_count;
    struct debug_bindings bindings;
    struct provenance_machine machine;
    const struct key_table *operands; /* to name */
    const char **names;               /* per operand */
    struct key_table alias_keys;
    struct alias *aliases;
    size_t alias_capacity;
    bool untyped; /* the bindings are symbols, which may be indexes as well as pointers */
    bool changed;
};

static const uint8_t dwarf_registers[DEBUG_REGISTERS] = {
    REGISTER_RAX, REGISTER_RDX, REGISTER_RCX, REGISTER_RBX, REGISTER_RSI, REGISTER_RDI,
    REGISTER_RBP, REGISTER_RSP, REGISTER_R8,  REGISTER_R9,  REGISTER_R10, REGISTER_R11,
    REGISTER_R12, REGISTER_R13, REGISTER_R14, REGISTER_R15};

static void order_blocks(struct tracer *tracer)
{
    const struct cfg *cfg = tracer->cfg;
    uint32_t *stack = ARENA_NEW(tracer->scratch, uint32_t, cfg->block_count);
    uint32_t *tried = ARENA_NEW(tracer->scratch, uint32_t, cfg->block_count);
    tracer->order = ARENA_NEW(tracer->scratch, uint32_t, cfg->block_count) + cfg->block_count;
    tracer->blocks[0].rank = 1;
    for (uint32_t height = 1; height > 0;) {
        const uint32_t from = stack[height - 1];
        if (tried[from] == cfg->blocks[from].edge_count) {
            *--tracer->order = from;
            tracer->order_count++;
            height--;
            continue;
        }
        const uint32_t to = cfg->edges[cfg->blocks[from].first_edge + tried[from]++];
        if (!tracer->blocks[to].rank) {
            tracer->blocks[to].rank = 1;
            stack[height++] = to;
        }
    }
    for (uint32_t n = 0; n < tracer->order_count; n++)
        tracer->blocks[tracer->order[n]].rank = n + 1;
}

/* Returns how many instructions it has put at `next`, which has room for all of the block's. */
static uint32_t decode_block(struct instruction *next, struct decoder *decoder,
                             const struct cfg *cfg, uint32_t index)
{
    const struct basic_block *code = &cfg->blocks[index];
    uint32_t count = 0;
    for (uint32_t at = code->offset, end = at + code->size;
         count < code->instructions &&
         decoder_decode(decoder, cfg->bytes + at, end - at, cfg->address + at, next) == DECODE_OK;
         count++)
        at += next++->length;
    return count;
}

static void note_alias(struct tracer *tracer, struct provenance value, const char *name)
{
    const char *of =
        origins_name(&tracer->machine.origins, provenance_weaken(value, CERTAINTY_MOVING));
    if (!of || strcmp(of, name) == 0)
        return;
    size_t count = tracer->alias_keys.count;
    const struct key key = {{hash_text(0, of), hash_text(0, name)}};
    if (key_table_add(&tracer->alias_keys, &key) == count)
        *ARENA_PUSH(tracer->scratch, tracer->aliases, count, tracer->alias_capacity) =
            (struct alias){of, name};
}

/* gcc often gives the parameter of an inlined call a place only between two instructions. */
static bool is_fleeting(const struct debug_binding *binding)
{
    return binding->start == binding->end;
}

/*
 * A register keeps the name that it came with, so that a cursor has that of its array. But a
 * pointer that was just loaded is better known by the variable that it was loaded into.
 */
static void bind_register(struct tracer *tracer, const struct debug_binding *binding)
{
    struct provenance_machine *machine = &tracer->machine;
    struct provenance *value = &machine->state.of[dwarf_registers[binding->base]];
    const struct provenance before = *value;
    const uint32_t known = provenance_origin(*value);
    /* LLVM at times gives a pointer the place of the index that has replaced it. */
    const bool counts = !value->origins[0] && value->certainty <= CERTAINTY_MOVING;
    if (binding->base == DEBUG_RSP || counts)
        return;
    if (is_fleeting(binding) ||
        (known && !(origins_is_loaded(&machine->origins, known) && !binding->offset &&
                    !value->offset && value->certainty == CERTAINTY_EXACT))) {
        note_alias(tracer, *value, binding->name);
        return;
    }
    const uint32_t origin =
        origins_add_pointer(&machine->origins, binding->name, binding->type, false);
    if (!origin)
        return;
    *value = provenance_exact(origin, -(uint64_t)binding->offset);
    if (known)
        note_alias(tracer, *value, origins_name(&machine->origins, before));
}

static int compare_namings(const void *first, const void *second)
{
    const struct naming *a = first, *b = second;
    if (a->at != b->at)
        return a->at < b->at ? -1 : 1;
    return (a->binding > b->binding) - (a->binding < b->binding);
}

/* A binding is applied where it starts, and where paths meet. */
static void list_namings(struct tracer *tracer, struct block *block)
{
    if (!block->count)
        return;
    const uint64_t head = block->instructions[0].address;
    const uint64_t last = block->instructions[block->count - 1].address;
    size_t capacity = 0;
    for (size_t i = 0; i < tracer->bindings.count; i++) {
        const struct debug_binding *binding = &tracer->bindings.items[i];
        if (binding->start > last || binding->end < head || binding->kind != BINDING_POINTER)
            continue;
        uint32_t at = 0;
        while (block->instructions[at].address < binding->start)
            at++;
        const uint64_t address = block->instructions[at].address;
        /* At the head of a later block, a fleeting one may belong to the block before it. */
        if (is_fleeting(binding) ? address == binding->start && (at > 0 || block == tracer->blocks)
                                 : address < binding->end && (at == 0 || address == binding->start))
            *ARENA_PUSH(tracer->scratch, block->namings, block->naming_count, capacity) =
                (struct naming){at, binding};
    }
    if (block->naming_count)
        qsort(block->namings, block->naming_count, sizeof *block->namings, compare_namings);
}

static void name_operands(struct tracer *tracer, const struct instruction *instruction)
{
    for (unsigned i = 0; i < instruction->operand_count; i++) {
        const struct operand *operand = &instruction->operands[i];
        const struct key key = {{instruction->address, i}};
        const uint32_t number =
            operand->kind == OPERAND_MEMORY ? key_table_find(tracer->operands, &key) : KEY_ABSENT;
        if (number == KEY_ABSENT)
            continue;
        const struct provenance address = provenance_address(&tracer->machine, &operand->address);
        const bool may_be_index = tracer->untyped && address.certainty >= CERTAINTY_OPAQUE;
        tracer->names[number] =
            may_be_index ? NULL : origins_name(&tracer->machine.origins, address);
    }
}

static void pass_forward(struct tracer *tracer, struct block *to)
{
    const struct provenance_machine *machine = &tracer->machine;
    if (!to->reached)
        to->before = machine->state;
    for (size_t i = 0; to->reached && i < PLACE_FIRST_SLOT + machine->slot_count; i++)
        to->before.of[i] = origins_join(&machine->origins, to->before.of[i], machine->state.of[i]);
    to->reached = true;
}

static void pass_back(struct tracer *tracer, struct block *to)
{
    const struct provenance_machine *machine = &tracer->machine;
    for (size_t i = 0; i < PLACE_FIRST_SLOT + machine->slot_count; i++) {
        const struct provenance first = to->before.of[i], next = machine->state.of[i];
        uint8_t limit = origins_join(&machine->origins, first, next).certainty;
        if (limit == CERTAINTY_INDEXED && first.certainty < limit && next.certainty < limit)
            limit = CERTAINTY_MOVING;
        if (limit > first.certainty) {
            to->limits[i] = MAX(to->limits[i], limit);
            tracer->changed = true;
        }
    }
}

static void run_block(struct tracer *tracer, uint32_t index)
{
    struct block *block = &tracer->blocks[index];
    for (size_t i = 0; i < PLACE_COUNT; i++)
        if (block->limits[i] > block->before.of[i].certainty)
            block->before.of[i] = provenance_weaken(block->before.of[i], block->limits[i]);
    tracer->machine.state = block->before;
    size_t named = 0;
    for (uint32_t n = 0; n < block->count; n++) {
        for (; named < block->naming_count && block->namings[named].at == n; named++)
            bind_register(tracer, block->namings[named].binding);
        name_operands(tracer, &block->instructions[n]);
        provenance_transfer(&tracer->machine, &block->instructions[n]);
    }
    const struct basic_block *code = &tracer->cfg->blocks[index];
    for (uint32_t i = 0; i < code->edge_count; i++) {
        struct block *to = &tracer->blocks[tracer->cfg->edges[code->first_edge + i]];
        (to->rank > block->rank ? pass_forward : pass_back)(tracer, to);
    }
}

static void run_pass(struct tracer *tracer)
{
    struct provenance_state *entry = &tracer->blocks[0].before;
    for (size_t i = 0; i < PLACE_COUNT; i++)
        entry->of[i] = provenance_vague(CERTAINTY_OPAQUE);
    entry->of[REGISTER_RSP] = provenance_exact(ORIGIN_FRAME, -(uint64_t)sizeof(uint64_t));
    tracer->changed = false;
    key_table_clear(&tracer->alias_keys);
    for (uint32_t n = 0; n < tracer->order_count; n++)
        tracer->blocks[tracer->order[n]].reached = false;
    for (uint32_t n = 0; n < tracer->order_count; n++)
        run_block(tracer, tracer->order[n]);
}

/* Places on the stack count from rsp or rbp as the loop finds them. */
static void place_objects(struct tracer *tracer, const struct provenance_state *at_loop)
{
    for (size_t i = 0; i < tracer->bindings.count; i++) {
        const struct debug_binding *binding = &tracer->bindings.items[i];
        struct provenance address =
            provenance_exact(binding->base == DEBUG_IMAGE ? ORIGIN_IMAGE : ORIGIN_FRAME, 0);
        if (binding->base == DEBUG_RSP || binding->base == DEBUG_RBP)
            address = at_loop->of[dwarf_registers[binding->base]];
        else if (binding->base < DEBUG_REGISTERS)
            continue;
        address.offset += (uint64_t)binding->offset;
        if (binding->kind != BINDING_POINTER && address.certainty == CERTAINTY_EXACT)
            origins_add_object(&tracer->machine.origins, binding, address);
    }
}

static bool trace(struct tracer *tracer, struct decoder *decoder, uint32_t loop_block)
{
    tracer->blocks = ARENA_NEW(tracer->scratch, struct block, tracer->cfg->block_count);
    order_blocks(tracer);
    if (!tracer->blocks[loop_block].rank)
        return false;
    for (uint32_t n = 0; n < tracer->order_count; n++) {
        const uint32_t index = tracer->order[n];
        struct block *block = &tracer->blocks[index];
        struct instruction *instructions =
            ARENA_NEW(tracer->scratch, struct instruction, tracer->cfg->blocks[index].instructions);
        block->instructions = instructions;
        block->count = decode_block(instructions, decoder, tracer->cfg, index);
        list_namings(tracer, block);
    }
    run_pass(tracer); /* only to find the frame */
    place_objects(tracer, &tracer->blocks[loop_block].before);
    for (uint32_t n = 0; n < tracer->order_count; n++)
        for (size_t i = 0; i < PLACE_COUNT; i++)
            tracer->blocks[tracer->order[n]].limits[i] = CERTAINTY_EXACT;
    for (unsigned pass = 0; pass < MAX_PASSES; pass++) {
        run_pass(tracer);
        if (!tracer->changed)
            return true;
    }
    return false;
}

static struct loop_variables *list_operands(struct arena *arena, const struct loop *loop)
{
    struct loop_variables *variables = ARENA_NEW(arena, struct loop_variables, 1);
    variables->operands.arena = arena;
    for (uint32_t n = 0; n < loop->count; n++)
        for (unsigned i = 0; i < loop->instructions[n].operand_count; i++)
            if (loop->instructions[n].operands[i].kind == OPERAND_MEMORY)
                key_table_add(&variables->operands,
                              &(struct key){{loop->instructions[n].address, i}});
    variables->names = ARENA_NEW(arena, const char *, variables->operands.count);
    return variables;
}

static int compare_addresses(const void *first, const void *second)
{
    const uint64_t *a = first, *b = second;
    return (*a > *b) - (*a < *b);
}

static const uint64_t *sorted_addresses(struct arena *arena, const struct loop *loop)
{
    uint64_t *addresses = ARENA_NEW(arena, uint64_t, loop->count);
    for (uint32_t n = 0; n < loop->count; n++)
        addresses[n] = loop->instructions[n].address;
    qsort(addresses, loop->count, sizeof *addresses, compare_addresses);
    return addresses;
}

static uint64_t code_bytes(const struct cfg *cfg)
{
    uint64_t bytes = 0;
    for (uint32_t n = 0; n < cfg->block_count; n++)
        bytes += cfg->blocks[n].size;
    return bytes;
}

static struct tracer tracer_make(struct arena *scratch, const struct cfg *cfg,
                                 const struct loop_variables *variables)
{
    return (struct tracer){.scratch = scratch,
                           .cfg = cfg,
                           .machine.origins.numbers.arena = scratch,
                           .operands = &variables->operands,
                           .names = ARENA_NEW(scratch, const char *, variables->operands.count),
                           .alias_keys.arena = scratch};
}

static void add_alias(struct loop_variables *variables, const char *of, const char *name,
                      size_t length)
{
    struct arena *arena = variables->operands.arena;
    *ARENA_PUSH(arena, variables->aliases, variables->alias_count, variables->alias_capacity) =
        (struct alias){arena_strdup(arena, of), arena_strndup(arena, name, length)};
}

/* Keeps what the tracer has found, for the operands that have no name yet. */
static void keep_names(struct loop_variables *variables, const struct tracer *tracer)
{
    for (uint32_t n = 0; n < variables->operands.count; n++)
        if (!variables->names[n] && tracer->names[n])
            variables->names[n] = arena_strdup(variables->operands.arena, tracer->names[n]);
    /* From the last, so that the list reads backwards in the order of the code. */
    for (size_t i = tracer->alias_keys.count; i-- > 0;) {
        const struct alias *alias = &tracer->aliases[i];
        add_alias(variables, alias->of, alias->name, strlen(alias->name));
    }
}

/* False if they cannot be followed. */
static bool follow_variables(struct loop_variables *variables, struct decoder *decoder,
                             struct source_lines *lines, const struct cfg *cfg,
                             const struct loop *loop)
{
    const uint64_t address = loop->instructions[0].address;
    const uint32_t loop_block = cfg_block_at(cfg, address);
    if (!lines || code_bytes(cfg) > MAX_FUNCTION_BYTES || loop_block == CFG_NONE)
        return false;
    struct arena scratch = {0};
    struct tracer tracer = tracer_make(&scratch, cfg, variables);
    struct debug_unit *unit = source_lines_lock(lines, address);
    if (unit && variables->operands.count > 0)
        tracer.bindings = debug_variables_find(&scratch, unit, cfg->address + cfg->blocks[0].offset,
                                               sorted_addresses(&scratch, loop), loop->count);
    const bool traced = tracer.bindings.count > 0 && trace(&tracer, decoder, loop_block);
    source_lines_unlock();
    if (traced)
        keep_names(variables, &tracer);
    arena_free(&scratch);
    return traced;
}

const struct loop_variables *loop_variables_find(struct arena *arena, struct decoder *decoder,
                                                 struct source_lines *lines, const struct cfg *cfg,
                                                 const struct loop *loop)
{
    struct loop_variables *variables = lines ? list_operands(arena, loop) : NULL;
    return variables && follow_variables(variables, decoder, lines, cfg, loop) ? variables : NULL;
}

static const char *name_at(const struct loop_variables *variables, uint64_t address,
                           unsigned operand)
{
    const uint32_t number =
        variables ? key_table_find(&variables->operands, &(struct key){{address, operand}})
                  : KEY_ABSENT;
    return number == KEY_ABSENT ? NULL : variables->names[number];
}

const char *loop_variable(const struct loop *loop, uint32_t instruction, unsigned operand)
{
    return name_at(loop->variables, loop->instructions[instruction].address, operand);
}

/* The instructions of all blocks from `first` on and round, or of those in the same loop as it. */
static struct loop gather_blocks(struct arena *arena, struct decoder *decoder,
                                 const struct cfg *cfg, const struct nest *nest, uint32_t first)
{
    size_t most = 0;
    for (uint32_t n = 0; n < cfg->block_count; n++)
        if (!nest || nest->block_loop[n] == nest->block_loop[first])
            most += cfg->blocks[n].instructions;
    struct instruction *instructions = ARENA_NEW(arena, struct instruction, most);
    struct loop part = {.instructions = instructions};
    for (uint32_t n = 0; n < cfg->block_count; n++) {
        const uint32_t index = (first + n) % cfg->block_count;
        if (!nest || nest->block_loop[index] == nest->block_loop[first])
            part.count += decode_block(instructions + part.count, decoder, cfg, index);
    }
    return part;
}

/* Each global whose first word the function loads may be a pointer, or begin with one. */
static struct debug_bindings bind_symbols(struct arena *arena, const struct symbols *symbols,
                                          const struct loop *function)
{
    struct debug_bindings bindings = {0};
    struct key_table bound = {.arena = arena};
    for (uint32_t n = 0; n < function->count; n++) {
        const struct instruction *instruction = &function->instructions[n];
        const struct operand *from = &instruction->operands[1];
        if (instruction->explicit_count != 2 || from->kind != OPERAND_MEMORY || !from->read ||
            from->bits != 64 || !from->address.rip_relative)
            continue;
        const uint64_t address = (uint64_t)from->address.displacement;
        const struct symbol *symbol = symbols_find(symbols, address);
        if (symbol && symbol->address == address &&
            key_table_add(&bound, &(struct key){{address}}) == bindings.count)
            *ARENA_PUSH(arena, bindings.items, bindings.count, bindings.capacity) =
                (struct debug_binding){.name = demangle_variable(arena, symbol->name),
                                       .end = UINT64_MAX,
                                       .offset = from->address.displacement,
                                       .base = DEBUG_IMAGE,
                                       .kind = symbol->got_entry ? BINDING_GOT : BINDING_SLOT};
    }
    return bindings;
}

/* The debug information has no place for another unit's global, if there is any at all. */
static void follow_symbols(struct loop_variables *variables, struct decoder *decoder,
                           const struct symbols *symbols, const struct cfg *cfg, uint32_t block)
{
    struct arena scratch = {0};
    struct tracer tracer = tracer_make(&scratch, cfg, variables);
    const struct loop function = gather_blocks(&scratch, decoder, cfg, NULL, 0);
    tracer.bindings = bind_symbols(&scratch, symbols, &function);
    tracer.untyped = true;
    if (tracer.bindings.count > 0 && trace(&tracer, decoder, block))
        keep_names(variables, &tracer);
    arena_free(&scratch);
}

/* Whether an access of data that is neither on the stack nor at a fixed address has no name. */
static bool lacks_name(const struct loop_variables *variables, const struct loop *part)
{
    for (const struct instruction *next = part->instructions;
         next < part->instructions + part->count; next++)
        for (unsigned i = 0; i < next->operand_count; i++) {
            const struct operand *operand = &next->operands[i];
            if (operand->kind == OPERAND_MEMORY && (operand->read || operand->written) &&
                reg_is_general(operand->address.base) && operand->address.base != REGISTER_RSP &&
                !name_at(variables, next->address, i))
                return true;
        }
    return false;
}

/* Memory that is reached through "grid->rows[]" is so through `rows`, and through `grid`. */
static void add_parts(struct loop_variables *variables, const char *of, const char *name)
{
    const char *member = name + strlen(name);
    while (member > name && member[-1] != '.' && member[-1] != '>')
        member--;
    const size_t root = strcspn(name, "-.[");
    if (name[root])
        add_alias(variables, of, name, root);
    if (member > name)
        add_alias(variables, of, member, strcspn(member, "["));
}

static void add_parts_of_names(struct loop_variables *variables, struct arena *scratch)
{
    for (size_t i = 0, count = variables->alias_count; i < count; i++)
        add_parts(variables, variables->aliases[i].of, variables->aliases[i].name);
    struct text_table seen = {.keys.arena = scratch};
    for (uint32_t n = 0; n < variables->operands.count; n++) {
        const char *name = variables->names[n];
        const uint32_t known = seen.count;
        if (name && text_table_add(&seen, name) == known)
            add_parts(variables, name, name);
    }
}

const struct loop_variables *loop_variables_of_part(struct arena *arena,
                                                    const struct loop_part_code *code)
{
    if (code_bytes(code->cfg) > MAX_FUNCTION_BYTES)
        return NULL;
    struct arena scratch = {0};
    const struct loop part =
        gather_blocks(&scratch, code->decoder, code->cfg, code->nest, code->block);
    struct loop_variables *variables = list_operands(arena, &part);
    if (part.count > 0)
        follow_variables(variables, code->decoder, code->lines, code->cfg, &part);
    if (code->symbols && lacks_name(variables, &part))
        follow_symbols(variables, code->decoder, code->symbols, code->cfg, code->block);
    add_parts_of_names(variables, &scratch);
    arena_free(&scratch);
    return variables;
}

uint32_t loop_variables_list(const struct loop_variables *variables, uint64_t address,
                             unsigned operand, const char **names, uint32_t most)
{
    names[0] = name_at(variables, address, operand);
    uint32_t count = names[0] != NULL;
    /* The last are the parts of the name itself, which matter most. */
    for (size_t i = count ? variables->alias_count : 0; i-- > 0 && count < most;) {
        const struct alias *alias = &variables->aliases[i];
        bool wanted = strcmp(alias->of, names[0]) == 0;
        for (uint32_t n = 0; wanted && n < count; n++)
            wanted = strcmp(names[n], alias->name) != 0;
        if (wanted)
            names[count++] = alias->name;
    }
    return count;
}
