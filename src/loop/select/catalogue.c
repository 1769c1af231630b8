#include "loop/select/catalogue.h"

#include "base/text.h"
#include "base/util.h"
#include "binary/hex.h"
#include "loop/cfg/discovery.h"
#include "output/terminal.h"

#include <string.h>
#include <sys/stat.h>

static void take_code(struct catalogue *catalogue, struct arena *arena, const uint8_t *bytes,
                      size_t size)
{
    struct function *code = ARENA_NEW(arena, struct function, 1);
    *code = (struct function){.name = "", .bytes = bytes, .size = size, .kind = FUNCTION_UNNAMED};
    struct object *object = ARENA_NEW(arena, struct object, 1);
    *object =
        (struct object){.binary = {.functions = code, .function_count = 1, .relocatable = true},
                        .lines_opened = true};
    catalogue->objects = (struct objects){.items = object, .count = 1};
}

static bool take_hex(struct catalogue *catalogue, struct arena *arena, const char *text,
                     struct error *error)
{
    const uint8_t *bytes = NULL;
    size_t size = 0;
    if (!hex_parse(&bytes, &size, arena, text, error))
        return false;
    take_code(catalogue, arena, bytes, size);
    return true;
}

static bool read_file(struct file *file, const struct catalogue_input *input, struct error *error)
{
    if (!file_read(file, input->path, error))
        return false;
    if (input->copied)
        file_detach(file);
    return true;
}

static bool find_kind(struct catalogue *catalogue, const struct catalogue_input *input,
                      struct error *error)
{
    switch (input->format) {
    case INPUT_DETECT:
        return file_detect(&catalogue->kind, &catalogue->file, input->path, error);
    case INPUT_BINARY:
        catalogue->kind = file_is_archive(&catalogue->file) ? FILE_ARCHIVE : FILE_ELF;
        return true;
    case INPUT_RAW:
        catalogue->kind = FILE_RAW;
        return true;
    default:
        catalogue->kind = input->format == INPUT_HEX ? FILE_HEX : FILE_ASSEMBLY;
        return true;
    }
}

/* Turns the file into its object. The error names the file. */
static bool assemble(struct catalogue *catalogue, struct arena *arena,
                     const struct catalogue_input *input, struct error *error)
{
    enum dialect dialect = DIALECT_DETECT;
    if (input->format == INPUT_ATT || input->format == INPUT_INTEL)
        dialect = input->format == INPUT_ATT ? DIALECT_ATT : DIALECT_INTEL;
    struct file object;
    if (!assembler_run(&object, &catalogue->assembled, arena, &catalogue->file, input->path,
                       dialect, error))
        return false;
    file_free(&catalogue->file);
    catalogue->file = object;
    return true;
}

static bool read_contents(struct catalogue *catalogue, struct arena *arena,
                          const struct catalogue_input *input, struct error *error)
{
    struct file *file = &catalogue->file;
    if (catalogue->kind == FILE_RAW) {
        take_code(catalogue, arena, file->bytes, file->size);
        return true;
    }
    if (catalogue->kind == FILE_HEX) {
        char *text = text_decode(arena, file->bytes, file->size, error);
        if (text)
            hex_drop_wrapping(text);
        return text && take_hex(catalogue, arena, text, error);
    }
    if (!objects_open(&catalogue->objects, arena, file, input->path, input->member, error))
        return false;
    for (size_t i = 0; i < catalogue->objects.count; i++) {
        functions_discover(&catalogue->objects.items[i].binary, arena);
        binary_index_exports(&catalogue->objects.items[i].binary, arena);
    }
    struct stat status;
    if (catalogue->kind == FILE_ASSEMBLY)
        catalogue->comments = markers_from_symbols(arena, file);
    else if (strcmp(input->path, "-") != 0 && stat(input->path, &status) == 0 &&
             S_ISREG(status.st_mode))
        catalogue->built = MAX(status.st_mtime, 1);
    return true;
}

bool catalogue_open(struct catalogue *catalogue, struct arena *arena,
                    const struct catalogue_input *input, struct error *error)
{
    *catalogue = (struct catalogue){.kind = FILE_HEX};
    if (!input->path)
        return take_hex(catalogue, arena, input->hex, error);
    const char *name = catalogue->name = note_printable(arena, file_name(input->path));
    if (!read_file(&catalogue->file, input, error) || !find_kind(catalogue, input, error))
        return FAIL_AT(error, "%s", name);
    if (catalogue->kind != FILE_ARCHIVE && input->member)
        return FAIL(error, "%s: --member needs an archive", name);
    if (catalogue->kind == FILE_ASSEMBLY && !assemble(catalogue, arena, input, error))
        return false;
    return read_contents(catalogue, arena, input, error) || FAIL_AT(error, "%s", name);
}

void catalogue_close(struct catalogue *catalogue)
{
    objects_close(&catalogue->objects);
    file_free(&catalogue->file);
}

void catalogue_warn(const struct catalogue *catalogue, size_t undecodable, struct notes *warnings,
                    struct arena *arena)
{
    const struct objects *objects = &catalogue->objects;
    if (undecodable)
        notes_printf(warnings, arena,
                     "bytes that are no instruction may hide loops in %zu function%s", undecodable,
                     text_plural((double)undecodable));
    if (objects->warning)
        notes_printf(warnings, arena, "%s: %s", catalogue->name, objects->warning);
    const char *damage = NULL;
    for (size_t i = 0; !damage && i < objects->count; i++)
        damage = source_lines_warning(objects->items[i].lines);
    if (damage)
        notes_printf(warnings, arena, "%s: %s", catalogue->name, damage);
}
