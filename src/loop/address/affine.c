#include "loop/address/affine.h"

#include "base/number_table.h"
#include "base/util.h"

#include <math.h>

/*
 * A sum is a list of terms by falling symbol number, and a lone symbol is its own sum. The first
 * word of a node's key is its kind, with a detail in the upper half.
 */
enum node_kind {
    NODE_TERM,     /* symbol, factor, rest of the list */
    NODE_ENTRY,    /* detail: enum term_kind; source */
    NODE_LOADED,   /* detail: bytes; the address's sum and constant */
    NODE_UNKNOWN,  /* a serial number */
    NODE_FUNCTION, /* detail: which; both sums, left constant, right constant */
    NODE_PRODUCT,  /* both sums */
    NODE_LONG_SUM, /* the sum */
};

struct list {
    uint32_t symbol, rest;
    uint64_t factor;
};

/* sum = left + factor * right */
struct addition {
    uint64_t factor;
    uint32_t left, right, sum;
};

enum {
    MANY_NODES = 128, /* from here on, recent additions are kept */
    ADDITION_BITS = 10,
};

static uint64_t pack(uint32_t low, uint32_t high)
{
    return low | (uint64_t)high << 32;
}

static const uint64_t *words_of(const struct algebra *algebra, uint32_t sum)
{
    return algebra->table.keys[sum - 1].words;
}

void algebra_clear(struct algebra *algebra)
{
    key_table_clear(&algebra->table);
    algebra->additions = NULL;
}

struct affine_facts affine_facts(const struct algebra *algebra, uint32_t sum)
{
    return sum ? algebra->facts[sum - 1] : (struct affine_facts){.zero_bits = 64};
}

/* Finds or adds a node. A new one gets the facts of a symbol that depends on two sums. */
static uint32_t intern(struct algebra *algebra, const struct key *key, uint32_t left,
                       uint32_t right, struct affine_facts **added)
{
    const uint32_t count = algebra->table.count;
    const uint32_t number = key_table_add(&algebra->table, key);
    *added = NULL;
    if (number == count) {
        const struct affine_facts a = affine_facts(algebra, left), b = affine_facts(algebra, right);
        size_t facts = count;
        *added = ARENA_APPEND(algebra->table.arena, algebra->facts, facts, algebra->capacity);
        **added = (struct affine_facts){.load_depth = MAX(a.load_depth, b.load_depth),
                                        .newest_load = MAX(a.newest_load, b.newest_load),
                                        .source = algebra->instruction,
                                        .term_count = 1};
    }
    return number + 1;
}

static struct affine symbol_of(struct algebra *algebra, const struct key *key, uint32_t left,
                               uint32_t right)
{
    struct affine_facts *added = NULL;
    return (struct affine){.sum = intern(algebra, key, left, right, &added)};
}

struct affine affine_entry(struct algebra *algebra, enum term_kind kind, uint32_t source)
{
    const struct affine value =
        symbol_of(algebra, &(struct key){{pack(NODE_ENTRY, kind), source}}, 0, 0);
    algebra->facts[value.sum - 1].source = source;
    return value;
}

struct affine affine_loaded(struct algebra *algebra, struct affine address, uint32_t bytes,
                            uint32_t access)
{
    const struct key key = {{pack(NODE_LOADED, bytes), address.sum, address.constant}};
    struct affine_facts *added = NULL;
    const uint32_t symbol = intern(algebra, &key, address.sum, 0, &added);
    if (added) {
        added->load_depth++;
        added->newest_load = symbol;
        added->source = access;
    }
    return (struct affine){.sum = symbol};
}

struct affine affine_unknown(struct algebra *algebra)
{
    return symbol_of(algebra, &(struct key){{NODE_UNKNOWN, algebra->table.count}}, 0, 0);
}

struct affine affine_apply(struct algebra *algebra, uint32_t function, struct affine left,
                           struct affine right)
{
    const struct key key = {
        {pack(NODE_FUNCTION, function), pack(left.sum, right.sum), left.constant, right.constant}};
    return symbol_of(algebra, &key, left.sum, right.sum);
}

bool affine_unapply(const struct algebra *algebra, struct affine value, uint32_t function,
                    struct affine *left, struct affine *right)
{
    if (!value.sum || value.constant)
        return false;
    const uint64_t *words = words_of(algebra, value.sum);
    if (words[0] != pack(NODE_FUNCTION, function))
        return false;
    *left = (struct affine){.constant = words[2], .sum = (uint32_t)words[1]};
    *right = (struct affine){.constant = words[3], .sum = (uint32_t)(words[1] >> 32)};
    return true;
}

void affine_note_zero_bits(struct algebra *algebra, struct affine result, unsigned zero_bits)
{
    algebra->facts[result.sum - 1].zero_bits = (uint8_t)zero_bits;
}

void affine_note_estimate(struct algebra *algebra, struct affine symbol,
                          const struct value_estimate *estimate)
{
    struct affine_facts *facts = &algebra->facts[symbol.sum - 1];
    if (facts->estimate)
        return;
    struct value_estimate *kept = ARENA_NEW(algebra->table.arena, struct value_estimate, 1);
    *kept = *estimate;
    facts->estimate = kept;
}

struct value_estimate affine_estimate(const struct algebra *algebra, uint32_t symbol)
{
    const uint64_t head = words_of(algebra, symbol)[0];
    if ((uint32_t)head == NODE_LOADED && head >> 32 < sizeof(uint32_t))
        return (struct value_estimate){.most = (1 << 8 * (head >> 32)) - 1};
    const struct value_estimate *estimate = algebra->facts[symbol - 1].estimate;
    return estimate ? *estimate : (struct value_estimate){.most = INFINITY};
}

/* The empty sum has symbol 0, which sorts last. */
static struct list list_of(const struct algebra *algebra, uint32_t sum)
{
    if (!sum)
        return (struct list){0};
    const uint64_t *words = words_of(algebra, sum);
    if (words[0] != NODE_TERM)
        return (struct list){.symbol = sum, .factor = 1};
    return (struct list){
        .symbol = (uint32_t)words[1], .factor = words[2], .rest = (uint32_t)words[3]};
}

uint32_t affine_terms(const struct algebra *algebra, uint32_t sum,
                      struct affine_term terms[AFFINE_MAX_TERMS])
{
    uint32_t count = 0;
    for (struct list at = list_of(algebra, sum); at.symbol; at = list_of(algebra, at.rest))
        terms[count++] = (struct affine_term){at.symbol, (int64_t)at.factor};
    return count;
}

static unsigned term_zero_bits(const struct algebra *algebra, struct list term)
{
    const unsigned bits = affine_facts(algebra, term.symbol).zero_bits;
    return MIN(bits + (unsigned)__builtin_ctzll(term.factor), 64);
}

static uint32_t sum_of(struct algebra *algebra, struct list list)
{
    if (!list.factor)
        return list.rest;
    if (list.factor == 1 && !list.rest)
        return list.symbol;
    const struct key key = {{NODE_TERM, list.symbol, list.factor, list.rest}};
    struct affine_facts *added = NULL;
    const uint32_t sum = intern(algebra, &key, list.symbol, list.rest, &added);
    if (added) {
        const struct affine_facts rest = affine_facts(algebra, list.rest);
        added->term_count = rest.term_count + 1;
        added->zero_bits = (uint8_t)MIN(term_zero_bits(algebra, list), rest.zero_bits);
    }
    return sum;
}

static uint32_t add_sums(struct algebra *algebra, uint32_t left, uint32_t right, uint64_t factor)
{
    struct list terms[2 * AFFINE_MAX_TERMS];
    size_t count = 0;
    uint32_t sum = left;
    for (uint32_t other = right; other; count++) {
        const struct list a = list_of(algebra, sum), b = list_of(algebra, other);
        terms[count] = (struct list){.symbol = MAX(a.symbol, b.symbol)};
        if (a.symbol >= b.symbol) {
            terms[count].factor += a.factor;
            sum = a.rest;
        }
        if (b.symbol >= a.symbol) {
            terms[count].factor += b.factor * factor;
            other = b.rest;
        }
    }
    while (count--) {
        terms[count].rest = sum;
        sum = sum_of(algebra, terms[count]);
    }
    if (affine_facts(algebra, sum).term_count <= AFFINE_MAX_TERMS)
        return sum;
    return symbol_of(algebra, &(struct key){{NODE_LONG_SUM, sum}}, sum, 0).sum;
}

/* A search for a fixed point makes the same sums over and over. */
static uint32_t add_sums_again(struct algebra *algebra, uint32_t left, uint32_t right,
                               uint64_t factor)
{
    if (algebra->table.count < MANY_NODES)
        return add_sums(algebra, left, right, factor);
    if (!algebra->additions)
        algebra->additions = ARENA_NEW(algebra->table.arena, struct addition, 1 << ADDITION_BITS);
    struct addition *known =
        &algebra->additions[number_hash(pack(left, right) + factor) >> (64 - ADDITION_BITS)];
    if (known->left != left || known->right != right || known->factor != factor)
        *known = (struct addition){factor, left, right, add_sums(algebra, left, right, factor)};
    return known->sum;
}

struct affine affine_add(struct algebra *algebra, struct affine left, struct affine right,
                         uint64_t factor)
{
    left.constant += right.constant * factor;
    left.masked = MAX(left.masked, right.masked);
    if (!left.sum && factor == 1)
        left.sum = right.sum;
    else if (right.sum)
        left.sum = add_sums_again(algebra, left.sum, right.sum, factor);
    return left;
}

uint32_t affine_newest_symbol(const struct algebra *algebra, uint32_t sum)
{
    return list_of(algebra, sum).symbol;
}

int64_t affine_ratio(struct algebra *algebra, struct affine value, struct affine unit)
{
    const struct list own = list_of(algebra, value.sum), other = list_of(algebra, unit.sum);
    const int64_t dividend = (int64_t)(value.sum ? own.factor : value.constant);
    const int64_t divisor = (int64_t)(unit.sum ? other.factor : unit.constant);
    if (own.symbol != other.symbol || !divisor || dividend == INT64_MIN || dividend % divisor)
        return 0;
    const int64_t ratio = dividend / divisor;
    return affine_equal(value, affine_add(algebra, affine_constant(0), unit, (uint64_t)ratio))
               ? ratio
               : 0;
}

struct affine affine_multiply(struct algebra *algebra, struct affine left, struct affine right)
{
    /* Multiplied out, (i + 1) * n is i * n + n: a row index times a pitch moves by the pitch. */
    struct affine product = {0};
    if (left.sum && right.sum) {
        const struct key key = {{NODE_PRODUCT, MIN(left.sum, right.sum), MAX(left.sum, right.sum)}};
        product = symbol_of(algebra, &key, left.sum, right.sum);
    }
    product = affine_add(algebra, product, left, right.constant);
    right.constant = 0;
    return affine_add(algebra, product, right, left.constant);
}

struct affine_form affine_export(struct arena *arena, const struct algebra *algebra,
                                 struct affine value)
{
    const uint32_t count = affine_facts(algebra, value.sum).term_count;
    struct term *terms = ARENA_NEW(arena, struct term, count);
    uint32_t sum = value.sum;
    for (uint32_t i = count; i--;) {
        const struct list list = list_of(algebra, sum);
        const uint64_t head = words_of(algebra, list.symbol)[0];
        terms[i].factor = (int64_t)list.factor;
        terms[i].source = affine_facts(algebra, list.symbol).source;
        if ((uint32_t)head == NODE_ENTRY)
            terms[i].kind = (enum term_kind)(head >> 32);
        else
            terms[i].kind = (uint32_t)head == NODE_LOADED ? TERM_LOADED : TERM_OPAQUE;
        sum = list.rest;
    }
    return (struct affine_form){terms, count, (int64_t)value.constant};
}

struct affine affine_import(struct algebra *algebra, const struct affine_form *form)
{
    struct affine value = affine_constant((uint64_t)form->constant);
    for (const struct term *term = form->terms; term < form->terms + form->term_count; term++)
        value = affine_add(algebra, value, affine_entry(algebra, term->kind, term->source),
                           (uint64_t)term->factor);
    return value;
}

unsigned affine_changing_zero_bits(const struct algebra *algebra, struct affine value,
                                   struct affine earlier)
{
    unsigned bits = 64;
    struct list old = list_of(algebra, earlier.sum);
    for (struct list now = list_of(algebra, value.sum); now.symbol;
         now = list_of(algebra, now.rest)) {
        while (old.symbol > now.symbol)
            old = list_of(algebra, old.rest);
        if (old.symbol != now.symbol || old.factor != now.factor)
            bits = MIN(bits, term_zero_bits(algebra, now));
    }
    return bits;
}
