#include "output/csv_writer.h"

#include <ctype.h>
#include <string.h>

static const char *skip_digits(const char *text, const char *end)
{
    while (text < end && isdigit((unsigned char)*text))
        text++;
    return text;
}

/* What follows a sign: digits with a decimal point or comma, then an exponent or a per cent sign.
 */
static bool is_magnitude(const char *text, const char *end)
{
    if (end - text == 3 && memcmp(text, "inf", 3) == 0)
        return true;
    const char *at = skip_digits(text, end);
    bool has_digits = at > text;
    if (at < end && (*at == '.' || *at == ',')) {
        const char *fraction = at + 1;
        at = skip_digits(fraction, end);
        has_digits |= at > fraction;
    }
    if (at < end && (*at == 'e' || *at == 'E')) {
        const char *exponent = at + 1;
        exponent += exponent < end && (*exponent == '-' || *exponent == '+');
        at = skip_digits(exponent, end);
        has_digits &= at > exponent;
    }
    at += at < end && *at == '%';
    return has_digits && at == end;
}

static bool is_formula(const char *text, const char *end)
{
    if (text < end && (*text == '\t' || *text == '\r'))
        return true;
    while (text < end && isspace((unsigned char)*text)) /* some importers trim cells */
        text++;
    if (text == end)
        return false;
    if (*text == '+' || *text == '-')
        return text + 1 < end && !is_magnitude(text + 1, end);
    return *text == '=' || *text == '@';
}

/* Semicolons and tabs too: some locales split cells there, which would unguard a formula. */
static bool needs_quotes(const char *text, size_t size)
{
    static const bool special[256] = {
        ['"'] = true, [','] = true, [';'] = true, ['\t'] = true, ['\r'] = true, ['\n'] = true};
    for (size_t i = 0; i < size; i++)
        if (special[(unsigned char)text[i]])
            return true;
    return false;
}

/* Bytes that are no UTF-8 stay, as a batch may come in another encoding. */
static void write_content(FILE *out, const char *text, size_t size)
{
    size_t written = 0;
    for (size_t at = 0; at < size; at++) {
        if (text[at] > '"' && text[at] < '\x7f')
            continue;
        const size_t length = utf8_character_size(text + at, size - at);
        const bool blank = text[at] == '\t' || text[at] == '\r' || text[at] == '\n';
        if (text[at] == '"' || (!blank && utf8_is_control(text + at, length))) {
            fwrite_unlocked(text + written, 1, at - written, out);
            fputs_unlocked(text[at] == '"' ? "\"\"" : "?", out);
            written = at + length;
        }
    }
    fwrite_unlocked(text + written, 1, size - written, out);
}

/* Most cells are only digits and small letters, and a batch's may be long. */
static bool is_word(const char *text, size_t size)
{
    uint8_t others = 0;
#pragma omp simd reduction(| : others)
    for (size_t i = 0; i < size; i++)
        others |= (uint8_t)(text[i] - '.') > '9' - '.' && (uint8_t)(text[i] - 'a') > 'z' - 'a';
    return !others;
}

void csv_write_bytes(struct csv_writer *csv, const char *text, size_t size)
{
    if (csv->in_row)
        putc_unlocked(',', csv->out);
    csv->in_row = true;
    if (is_word(text, size)) {
        fwrite_unlocked(text, 1, size, csv->out);
        return;
    }
    const bool quoted = needs_quotes(text, size);
    if (quoted)
        putc_unlocked('"', csv->out);
    if (is_formula(text, text + size))
        putc_unlocked('\'', csv->out);
    write_content(csv->out, text, size);
    if (quoted)
        putc_unlocked('"', csv->out);
}

void csv_write_text(struct csv_writer *csv, const char *text)
{
    csv_write_bytes(csv, text ? text : "", text ? strlen(text) : 0);
}

void csv_write_number(struct csv_writer *csv, double value)
{
    char text[NUMBER_TEXT_SIZE];
    csv_write_text(csv, number_text(value, text));
}

void csv_end_row(struct csv_writer *csv)
{
    putc_unlocked('\n', csv->out);
    csv->in_row = false;
}
