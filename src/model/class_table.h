/* classes.xml: which class an instruction is in and which extensions it needs, on any core. */
#ifndef UFS_MODEL_CLASS_TABLE_H
#define UFS_MODEL_CLASS_TABLE_H

#include "model/name_index.h"
#include "model/pattern.h"
#include "model/xml_document.h"

enum {
    CLASS_NAME_SIZE = 64,
    MAX_EXTENSIONS = 128,
    MAX_LIKE_DEPTH = 16,
};

__extension__ typedef unsigned __int128 extension_set; /* bit n: the table's extension n */
#define EXTENSION_BIT(number) ((extension_set)1 << (number))

/* The extensions that an encoding implies have fixed numbers. */
enum {
    EXTENSION_AVX,
    EXTENSION_AVX2,
    EXTENSION_AVX512F,
    EXTENSION_AVX512VL,
};

struct class_definition {
    const char *name;
    const char *about; /* or "" */
    uint32_t like;     /* the class whose timing it takes if it has none, or NAME_ABSENT */
};

/* Traits of an instruction that a form can ask for. */
enum trait {
    TRAIT_LEGACY = 1 << ENCODING_LEGACY,
    TRAIT_VEX = 1 << ENCODING_VEX,
    TRAIT_EVEX = 1 << ENCODING_EVEX,
    TRAIT_LOCKED = 1 << 3,
    TRAIT_REPEATED = 1 << 4,
    TRAIT_MASKED = 1 << 5,
};

enum address_trait {
    ADDRESS_THREE_PART = 1 << 0,
    ADDRESS_SCALED = 1 << 1,
    ADDRESS_INDEXED = 1 << 2,
    ADDRESS_RIP = 1 << 3,
};

struct form {
    extension_set isa, vex, evex;   /* 0 where the attribute is absent */
    const struct pattern *operands; /* or NULL */
    uint32_t class_id;
    uint8_t required, refused; /* enum trait */
    uint8_t addresses;         /* enum address_trait: one of them must hold, unless this is 0 */
    uint8_t condition_count;
};

/* The forms of one mnemonic are a ring, in the order of the file. */
struct form_link {
    uint32_t form, next;
};

enum {
    CLASS_TABLE_MATCHES = 1024
};

struct class_table {
    struct class_definition *classes;
    struct form *forms;
    _Atomic uint64_t *matches; /* CLASS_TABLE_MATCHES that any thread has found: see classify.c */
    struct form_link *links;
    uint32_t class_count, form_count, link_count;
    struct name_index class_index;
    struct name_index mnemonic_index; /* to the last link */
    struct name_index extension_index;
    struct span extensions[MAX_EXTENSIONS];
};

/* Builds a zeroed table, which borrows from the document. */
bool class_table_build(struct class_table *table, const struct xml_document *document,
                       struct arena *arena, struct error *error);

/* The bit of an extension that some form needs, or an error that suggests similar names. */
bool class_table_find_extension(const struct class_table *table, struct span name,
                                extension_set *bit, struct error *error);

/* Fails unless the word can be a mnemonic. */
bool class_table_check_mnemonic(struct span mnemonic, struct error *error);

/* The number of a class, or an error that suggests similar names. */
bool class_table_find(const struct class_table *table, struct span name, uint32_t *class_id,
                      struct error *error);

#endif
