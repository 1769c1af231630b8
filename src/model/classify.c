/* From an instruction to its class and timing on a core, or to the extension that the core lacks.
 */
#include "base/number_table.h"
#include "base/util.h"
#include "model/class_list.h"
#include "model/internal.h"
#include "model/model.h"

#include <stdatomic.h>
#include <string.h>

struct shape {
    const struct instruction *instruction;
    unsigned traits, addresses; /* enum trait, enum address_trait */
    unsigned vector_bits;       /* of its widest vector register, or 0 */
    unsigned bits;              /* the width that picks its timing */
    uint64_t operands;          /* a hash of what patterns see of them */
};

struct match {
    const struct form *form; /* or NULL */
    extension_set needs;
    unsigned rank;
    bool stripped; /* the form has the instruction's mnemonic without its `v` */
};

static unsigned address_traits(const struct address *address, bool displaced)
{
    if (address->index == REGISTER_NONE)
        return address->rip_relative ? ADDRESS_RIP : 0;
    return ADDRESS_INDEXED | (address->scale > 1 ? ADDRESS_SCALED : 0U) |
           (address->base != REGISTER_NONE && displaced ? ADDRESS_THREE_PART : 0U);
}

static uint64_t mix(uint64_t hash, uint64_t word)
{
    return number_hash((hash ^ hash >> 32) + word);
}

static struct shape shape_of(const struct instruction *instruction)
{
    struct shape shape = {
        .instruction = instruction,
        .traits = 1U << instruction->encoding | (instruction->locked ? TRAIT_LOCKED : 0U) |
                  (instruction->repeated ? TRAIT_REPEATED : 0U) |
                  (instruction->mask != REGISTER_NONE ? TRAIT_MASKED : 0U),
    };
    for (size_t i = 0; i < instruction->explicit_count; i++) {
        const struct operand *operand = &instruction->operands[i];
        shape.operands = mix(shape.operands, pattern_view_of(operand));
        if (operand->kind == OPERAND_IMMEDIATE)
            continue;
        if (!shape.bits)
            shape.bits = operand->bits;
        if (operand->kind == OPERAND_MEMORY) {
            shape.addresses |= address_traits(&operand->address, instruction->displacement_bytes);
            shape.vector_bits = MAX(shape.vector_bits, operand->address.index_bits);
        } else if (reg_is_vector(operand->reg)) {
            shape.vector_bits = MAX(shape.vector_bits, operand->bits);
        } else if (reg_is_mmx(operand->reg)) {
            shape.vector_bits = MAX(shape.vector_bits, 64);
        }
    }
    if (shape.vector_bits || !shape.bits)
        shape.bits = MAX(shape.vector_bits, 64);
    return shape;
}

static bool form_fits(const struct form *form, const struct shape *shape)
{
    return (shape->traits & form->required) == form->required && !(shape->traits & form->refused) &&
           (!form->addresses || form->addresses & shape->addresses) &&
           (!form->operands || pattern_matches(form->operands, shape->instruction));
}

static struct match match_of(const struct form *form, bool stripped, const struct shape *shape)
{
    const bool evex = shape->traits & TRAIT_EVEX;
    extension_set needs = evex && form->evex ? form->evex : form->isa;
    if (stripped)
        needs = evex ? form->evex : form->vex;
    /* Of forms with as many conditions, one that speaks of this encoding comes first. */
    const unsigned rank = 2U * form->condition_count + (!stripped || needs);
    /* AVX has the 128-bit forms of the integer instructions that AVX2 widened. */
    if (stripped && !evex && shape->vector_bits < 256)
        needs &= ~EXTENSION_BIT(EXTENSION_AVX2);
    return (struct match){form, needs, rank, stripped};
}

static void match_form(const struct form *form, bool stripped, const struct shape *shape,
                       struct match *best)
{
    if (stripped && !form->vex && !form->evex)
        return;
    const struct match match = match_of(form, stripped, shape);
    const bool beaten =
        best->form && (match.rank < best->rank || (match.rank == best->rank && form > best->form));
    if (!beaten && form_fits(form, shape))
        *best = match;
}

static void match_mnemonic(const struct class_table *table, struct span mnemonic, bool stripped,
                           const struct shape *shape, struct match *best)
{
    const uint32_t last = name_index_find(&table->mnemonic_index, mnemonic);
    if (last == NAME_ABSENT)
        return;
    uint32_t link = last;
    do {
        link = table->links[link].next;
        match_form(&table->forms[table->links[link].form], stripped, shape, best);
    } while (link != last);
}

static struct match find_match(const struct class_table *table, struct span mnemonic,
                               const struct shape *shape)
{
    struct match best = {0};
    match_mnemonic(table, mnemonic, false, shape, &best);
    if (!(shape->traits & TRAIT_LEGACY) && span_skip(&mnemonic, "v"))
        match_mnemonic(table, mnemonic, true, shape, &best);
    return best;
}

/*
 * For the instruction's own mnemonic. A few hundred shapes make up most code, so the table keeps
 * each match in a word: a hash of all that decides it, and below that the form and `stripped`.
 */
static struct match recall_match(const struct class_table *table, const struct shape *shape)
{
    const uint64_t low_bits = (1 << 20) - 1;
    uint64_t words[MNEMONIC_SIZE / sizeof(uint64_t)];
    memcpy(words, shape->instruction->mnemonic, sizeof words);
    uint64_t hash = mix(shape->operands, (uint64_t)shape->traits << 32 | shape->addresses);
    for (size_t n = 0; n < COUNT_OF(words); n++)
        hash = mix(hash, words[n]);
    _Atomic uint64_t *slot = &table->matches[(hash ^ hash >> 32) % CLASS_TABLE_MATCHES];
    const uint64_t kept = atomic_load_explicit(slot, memory_order_relaxed);
    if (kept && (kept ^ hash) <= low_bits)
        return match_of(&table->forms[(kept & low_bits) / 2], kept % 2, shape);

    const struct match match = find_match(table, span_of(shape->instruction->mnemonic), shape);
    const uint64_t found =
        match.form ? 2 * (uint64_t)(match.form - table->forms) + match.stripped : UINT64_MAX;
    if (found <= low_bits)
        atomic_store_explicit(slot, (hash & ~low_bits) | found, memory_order_relaxed);
    return match;
}

/* Whether an EVEX instruction has one length only, so that it does without AVX512VL. */
static bool is_scalar(const char *mnemonic)
{
    struct span word = span_of(mnemonic);
    if (span_skip(&word, "vpextr") || span_skip(&word, "vpinsr"))
        return true;
    if (span_skip(&word, "vp") || span_skip(&word, "vbroadcast"))
        return false;
    return span_is_among(word, "vmovd vmovq vmovw vmovhps vmovhpd vmovlps vmovlpd vmovhlps "
                               "vmovlhps vextractps vinsertps") ||
           span_chop(&word, "ss") || span_chop(&word, "sd") || span_chop(&word, "sh") ||
           span_chop(&word, "si");
}

static bool is_full_length(const struct shape *shape)
{
    /* The registers may all be narrower, as in `vcvtpd2ps ymm, m512`: ask EVEX.L'L as well. */
    const struct instruction *instruction = shape->instruction;
    return shape->vector_bits == 512 || (instruction->opcode_offset &&
                                         instruction->bytes[instruction->opcode_offset - 1] & 0x40);
}

static extension_set missing_extensions(extension_set present, const struct shape *shape,
                                        extension_set needs)
{
    if (shape->traits & TRAIT_VEX && shape->vector_bits)
        needs |= EXTENSION_BIT(EXTENSION_AVX);
    if (shape->traits & TRAIT_EVEX) {
        needs |= EXTENSION_BIT(EXTENSION_AVX512F);
        if (!(present & EXTENSION_BIT(EXTENSION_AVX512VL)) && !is_full_length(shape) &&
            !is_scalar(shape->instruction->mnemonic))
            needs |= EXTENSION_BIT(EXTENSION_AVX512VL);
    }
    return needs & ~present;
}

static bool fail_missing(const struct model_base *base, const char *mnemonic, extension_set missing,
                         struct error *error)
{
    error_set(error, "%s cannot run %s, which needs", base->heading.name, mnemonic);
    const char *separator = " ";
    for (uint32_t i = 0; i < base->table.extension_index.count; i++) {
        if (missing & EXTENSION_BIT(i)) {
            error_append(error, "%s%.*s", separator, SPAN_ARGUMENTS(base->table.extensions[i]));
            separator = " and ";
        }
    }
    return false;
}

/* Without `error`, a missing extension is no fault. */
static bool classify(const struct model *model, const struct instruction *instruction,
                     struct classification *classification, struct error *error)
{
    const struct model_base *base = model->base;
    const struct shape shape = shape_of(instruction);
    struct match match = recall_match(&base->table, &shape);

    const char *alias = NULL;
    const extension_set missing = missing_extensions(base->extensions, &shape, match.needs);
    if (missing && error) {
        const uint32_t number = name_index_find(&base->alias_index, span_of(instruction->mnemonic));
        if (number == NAME_ABSENT)
            return fail_missing(base, instruction->mnemonic, missing, error);
        alias = base->aliases[number].as;
        match = find_match(&base->table, span_of(alias), &shape);
    }

    uint32_t class_id = match.form ? match.form->class_id : NAME_ABSENT;
    const struct class_timing *timing = model_class_timing(model, class_id);
    if (!timing) {
        class_id = shape.vector_bits ? base->unknown_vector : base->unknown;
        timing = model_class_timing(model, class_id);
    }
    *classification = (struct classification){
        .name = base->table.classes[class_id].name,
        .timing = &class_timing_at(timing, shape.bits)->timing,
        .alias = alias,
        .fallback = class_id == base->unknown || class_id == base->unknown_vector,
        .ignored = alias && span_is_nocase(span_of(alias), "nop"),
    };
    return true;
}

bool model_classify(const struct model *model, const struct instruction *instruction,
                    struct classification *classification, struct error *error)
{
    return classify(model, instruction, classification, error);
}

struct classification model_stand_in(const struct model *model,
                                     const struct instruction *instruction)
{
    struct classification classification;
    classify(model, instruction, &classification, NULL);
    return classification;
}

struct identity model_identify(const struct model *model, const struct instruction *instruction)
{
    const struct shape shape = shape_of(instruction);
    const struct match match = recall_match(&model->base->table, &shape);
    return (struct identity){
        .class_id = match.form ? match.form->class_id : NAME_ABSENT,
        .bits = shape.bits,
        .needs = missing_extensions(0, &shape, match.needs),
    };
}
