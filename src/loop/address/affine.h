/*
 * Symbolic 64-bit values: a constant plus a sum of multiples of symbols. Equal sums, and equal
 * functions of equal values, get the same number, so comparing two values is comparing numbers.
 */
#ifndef UFS_LOOP_ADDRESS_AFFINE_H
#define UFS_LOOP_ADDRESS_AFFINE_H

#include "base/key_table.h"
#include "loop/address/access.h"

struct affine {
    uint64_t constant;
    uint32_t sum;    /* 0: the value is its constant */
    uint32_t masked; /* 1 + the instruction that last masked a part of it, or 0; only a remark */
};

enum {
    AFFINE_MAX_TERMS = 8 /* a longer sum becomes one symbol, which bounds each operation's time */
};

/* What is known of the size of a symbol. */
struct value_estimate {
    double most; /* it lies between 0 and this, which may be INFINITY */
    bool near;   /* it is `of` times `ratio`, rounded down by less than `rounding` */
    struct affine of;
    double ratio, rounding;
    bool wraps; /* it is near only until it starts again from 0 */
};

/* What is known of a sum. */
struct affine_facts {
    uint32_t load_depth;  /* the longest chain of loads that it depends on */
    uint32_t newest_load; /* the symbol of the last such load, or 0; later ones are greater */
    uint32_t source;      /* of a symbol: as in `struct term` */
    uint8_t term_count;
    uint8_t zero_bits;                     /* this many of its lowest bits are 0 */
    const struct value_estimate *estimate; /* of a symbol, or NULL */
};

/* Owns the sums and symbols. `struct algebra algebra = {.table.arena = arena}` is empty. */
struct algebra {
    struct key_table table;
    struct affine_facts *facts; /* of sum n at n - 1 */
    size_t capacity;
    struct addition *additions; /* recent ones, by a hash; or NULL */
    uint32_t instruction;       /* the source of the opaque symbols that are made next */
};

/* Forgets them all, and keeps most of the memory. */
void algebra_clear(struct algebra *algebra);

static inline struct affine affine_constant(uint64_t constant)
{
    return (struct affine){.constant = constant};
}

static inline struct affine affine_plus(struct affine value, uint64_t constant)
{
    value.constant += constant;
    return value;
}

static inline bool affine_equal(struct affine a, struct affine b)
{
    return a.sum == b.sum && a.constant == b.constant;
}

/* A register's value at loop entry, or a segment's base. */
struct affine affine_entry(struct algebra *algebra, enum term_kind kind, uint32_t source);

/* What memory held at loop entry. */
struct affine affine_loaded(struct algebra *algebra, struct affine address, uint32_t bytes,
                            uint32_t access);

/* A value that equals no other. */
struct affine affine_unknown(struct algebra *algebra);

/* The result of the pure function that `function` stands for. */
struct affine affine_apply(struct algebra *algebra, uint32_t function, struct affine left,
                           struct affine right);

/* Whether the value is a result of that function, and if so of which arguments. */
bool affine_unapply(const struct algebra *algebra, struct affine value, uint32_t function,
                    struct affine *left, struct affine *right);

/* Records that the lowest bits of a result of affine_apply() are 0. */
void affine_note_zero_bits(struct algebra *algebra, struct affine result, unsigned zero_bits);

/* Records an estimate of a symbol, unless it has one. */
void affine_note_estimate(struct algebra *algebra, struct affine symbol,
                          const struct value_estimate *estimate);

struct value_estimate affine_estimate(const struct algebra *algebra, uint32_t symbol);

struct affine_term {
    uint32_t symbol;
    int64_t factor;
};

/* Lists the terms of a sum, the newest symbol first, and returns how many there are. */
uint32_t affine_terms(const struct algebra *algebra, uint32_t sum,
                      struct affine_term terms[AFFINE_MAX_TERMS]);

/* The first of them, or 0. */
uint32_t affine_newest_symbol(const struct algebra *algebra, uint32_t sum);

/* left + factor * right */
struct affine affine_add(struct algebra *algebra, struct affine left, struct affine right,
                         uint64_t factor);

/* The whole number that `unit` must be multiplied by to give the value, or 0 if there is none. */
int64_t affine_ratio(struct algebra *algebra, struct affine value, struct affine unit);

struct affine affine_multiply(struct algebra *algebra, struct affine left, struct affine right);

struct affine_facts affine_facts(const struct algebra *algebra, uint32_t sum);

/* The value's terms, in the algebra's arena. */
struct affine_form affine_export(struct arena *arena, const struct algebra *algebra,
                                 struct affine value);

/* The value of a form that has only registers and entry symbols. */
struct affine affine_import(struct algebra *algebra, const struct affine_form *form);

/* How many low bits are 0 in the terms that are not the same in both values. */
unsigned affine_changing_zero_bits(const struct algebra *algebra, struct affine value,
                                   struct affine earlier);

#endif
