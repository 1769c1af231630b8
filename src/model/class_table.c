#include "model/class_table.h"

#include "base/util.h"
#include "model/suggestion.h"
#include "model/value.h"

static bool add_extension(struct class_table *table, struct span name, extension_set *bit,
                          struct arena *arena, struct error *error)
{
    uint32_t number = name_index_find(&table->extension_index, name);
    if (number == NAME_ABSENT) {
        number = table->extension_index.count;
        if (number == MAX_EXTENSIONS)
            return FAIL(error, "more than %d extensions", MAX_EXTENSIONS);
        *name_index_insert(&table->extension_index, name, arena) = number;
        table->extensions[number] = name;
    }
    *bit = EXTENSION_BIT(number);
    return true;
}

bool class_table_find_extension(const struct class_table *table, struct span name,
                                extension_set *bit, struct error *error)
{
    const uint32_t number = name_index_find(&table->extension_index, name);
    if (number != NAME_ABSENT) {
        *bit = EXTENSION_BIT(number);
        return true;
    }
    struct suggestion suggestion = {.wanted = name};
    for (uint32_t i = 0; i < table->extension_index.count; i++)
        suggestion_consider(&suggestion, table->extensions[i]);
    error_set(error, "unknown extension '%.*s': no instruction class needs it",
              SPAN_ARGUMENTS(name));
    suggestion_append(&suggestion, error);
    return false;
}

bool class_table_check_mnemonic(struct span mnemonic, struct error *error)
{
    return value_check_name(mnemonic, "_", MNEMONIC_SIZE, error) ||
           FAIL(error, "'%.*s' is no mnemonic", SPAN_ARGUMENTS(mnemonic));
}

bool class_table_find(const struct class_table *table, struct span name, uint32_t *class_id,
                      struct error *error)
{
    *class_id = name_index_find(&table->class_index, name);
    if (*class_id != NAME_ABSENT)
        return true;
    struct suggestion suggestion = {.wanted = name};
    for (uint32_t i = 0; i < table->class_count; i++)
        suggestion_consider(&suggestion, span_of(table->classes[i].name));
    error_set(error, "unknown class '%.*s'", SPAN_ARGUMENTS(name));
    suggestion_append(&suggestion, error);
    return false;
}

static bool read_extensions(struct class_table *table, const char *text, extension_set *set,
                            struct arena *arena, struct error *error)
{
    struct span rest = span_of(text), name;
    extension_set bit = 0;
    while (span_next(&rest, ' ', &name)) {
        if (!add_extension(table, name, &bit, arena, error))
            return false;
        *set |= bit;
    }
    return true;
}

static bool read_mnemonics(struct class_table *table, const char *text, struct arena *arena,
                           struct error *error)
{
    struct span rest = span_of(text), mnemonic;
    while (span_next(&rest, ' ', &mnemonic)) {
        if (!class_table_check_mnemonic(mnemonic, error))
            return false;
        uint32_t *last = name_index_insert(&table->mnemonic_index, mnemonic, arena);
        const uint32_t link = table->link_count++;
        table->links[link] = (struct form_link){table->form_count, link};
        if (*last != NAME_ABSENT) {
            table->links[link].next = table->links[*last].next;
            table->links[*last].next = link;
        }
        *last = link;
    }
    return true;
}

static bool read_trait(struct form *form, enum trait trait, const char *text, struct error *error)
{
    bool wanted = false;
    if (!value_parse_switch(span_of(text), &wanted, error))
        return false;
    *(wanted ? &form->required : &form->refused) |= (uint8_t)trait;
    return true;
}

static bool read_encoding(struct form *form, const char *text, struct error *error)
{
    uint8_t encoding = 0;
    if (!value_parse_choice(span_of(text), "legacy vex evex", &encoding, error))
        return false;
    form->required |= (uint8_t)(1U << encoding);
    return true;
}

static bool read_addresses(struct form *form, const char *text, struct error *error)
{
    struct span rest = span_of(text), name;
    uint8_t trait = 0;
    while (span_next(&rest, ' ', &name)) {
        if (!value_parse_choice(name, "three-part scaled indexed rip", &trait, error))
            return false;
        form->addresses |= (uint8_t)(1U << trait);
    }
    return true;
}

static bool read_condition(struct form *form, enum attribute_kind kind, const char *text,
                           struct arena *arena, struct error *error)
{
    form->condition_count++;
    switch (kind) {
    case ATTRIBUTE_ENCODING:
        return read_encoding(form, text, error);
    case ATTRIBUTE_LOCKED:
        return read_trait(form, TRAIT_LOCKED, text, error);
    case ATTRIBUTE_REPEATED:
        return read_trait(form, TRAIT_REPEATED, text, error);
    case ATTRIBUTE_MASKED:
        return read_trait(form, TRAIT_MASKED, text, error);
    case ATTRIBUTE_ADDRESS:
        return read_addresses(form, text, error);
    default:
        form->operands = pattern_compile(text, arena, error);
        return form->operands != NULL;
    }
}

static bool read_form_attribute(struct class_table *table, enum attribute_kind kind,
                                const char *text, struct arena *arena, struct error *error)
{
    struct form *form = &table->forms[table->form_count];
    switch (kind) {
    case ATTRIBUTE_NOTE:
        return true;
    case ATTRIBUTE_MNEMONICS:
        return read_mnemonics(table, text, arena, error);
    case ATTRIBUTE_ISA:
        return read_extensions(table, text, &form->isa, arena, error);
    case ATTRIBUTE_VEX:
        return read_extensions(table, text, &form->vex, arena, error);
    case ATTRIBUTE_EVEX:
        return read_extensions(table, text, &form->evex, arena, error);
    default:
        return read_condition(form, kind, text, arena, error);
    }
}

static bool add_form(struct class_table *table, struct node node, struct arena *arena,
                     struct error *error)
{
    const struct attribute *attributes = &node.document->attributes[node.element->first_attribute];
    for (size_t i = 0; i < node.element->attribute_count; i++)
        if (!read_form_attribute(table, attributes[i].kind,
                                 node.document->strings + attributes[i].value, arena, error))
            return ATTRIBUTE_FAIL_AT(node, attributes[i].kind, error);
    table->forms[table->form_count++].class_id = table->class_count;
    return true;
}

static bool add_class(struct class_table *table, struct node node, struct arena *arena,
                      struct error *error)
{
    const char *name = node_get(node, ATTRIBUTE_NAME), *about = node_get(node, ATTRIBUTE_ABOUT);
    if (!value_check_name(span_of(name), "._-", CLASS_NAME_SIZE, error))
        return ATTRIBUTE_FAIL_AT(node, ATTRIBUTE_NAME, error);
    uint32_t *number = name_index_insert(&table->class_index, span_of(name), arena);
    if (*number != NAME_ABSENT)
        return NODE_FAIL(node, error, "class '%s' is defined twice", name);
    *number = table->class_count;
    while (node_step(&node, ELEMENT_FORM))
        if (!add_form(table, node, arena, error))
            return false;
    table->classes[table->class_count++] =
        (struct class_definition){name, about ? about : "", NAME_ABSENT};
    return true;
}

static bool link_likenesses(struct class_table *table, struct node root, struct error *error)
{
    struct node node = root;
    for (uint32_t i = 0; node_find_next(&node, ELEMENT_CLASS_DEFINITION); i++) {
        const char *like = node_get(node, ATTRIBUTE_LIKE);
        if (like && !class_table_find(table, span_of(like), &table->classes[i].like, error))
            return NODE_FAIL_AT(node, error);
    }
    node = root;
    for (uint32_t i = 0; node_find_next(&node, ELEMENT_CLASS_DEFINITION); i++) {
        size_t depth = 0;
        for (uint32_t class_id = i; class_id != NAME_ABSENT;
             class_id = table->classes[class_id].like)
            if (depth++ > MAX_LIKE_DEPTH)
                return NODE_FAIL(node, error,
                                 "'like' leads from class '%s' in a circle, or over %d steps",
                                 table->classes[i].name, MAX_LIKE_DEPTH);
    }
    return true;
}

/* Everything gets its final size at once: fresh pages are much of what a short run costs. */
static void allocate(struct class_table *table, const struct xml_document *document,
                     struct arena *arena)
{
    size_t classes = 0, forms = 0, mnemonics = 0;
    for (size_t i = 0; i < document->element_count; i++) {
        const struct node node = xml_document_node(document, i);
        classes += node.element->kind == ELEMENT_CLASS_DEFINITION;
        forms += node.element->kind == ELEMENT_FORM;
        for (const char *c = node_get(node, ATTRIBUTE_MNEMONICS); c; c = strchr(c + 1, ' '))
            mnemonics++;
    }
    table->classes = ARENA_NEW(arena, struct class_definition, classes);
    table->forms = ARENA_NEW(arena, struct form, forms);
    table->matches = arena_alloc(arena, CLASS_TABLE_MATCHES, sizeof *table->matches);
    table->links = ARENA_NEW(arena, struct form_link, mnemonics);
    name_index_reserve(&table->class_index, classes, arena);
    /* Many mnemonics have several forms. */
    name_index_reserve(&table->mnemonic_index, mnemonics / 2, arena);
}

bool class_table_build(struct class_table *table, const struct xml_document *document,
                       struct arena *arena, struct error *error)
{
    const struct node root = xml_document_node(document, 0);
    if (root.element->kind != ELEMENT_CLASS_LIST)
        return NODE_FAIL(root, error, "expected the instruction classes, but found a %s",
                         grammar_element_name(root.element->kind));
    allocate(table, document, arena);
    extension_set implied = 0;
    if (!read_extensions(table, "avx avx2 avx512f avx512vl", &implied, arena, error))
        return false;
    for (struct node node = root; node_find_next(&node, ELEMENT_CLASS_DEFINITION);)
        if (!add_class(table, node, arena, error))
            return false;
    return link_likenesses(table, root, error);
}
