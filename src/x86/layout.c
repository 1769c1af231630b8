#include "x86/layout.h"

#include "base/util.h"

/*
 * What follows each opcode, after the opcode maps in appendix A of Intel's manual, volume 2.
 *
 *   .  nothing             m  ModRM                 c  ModRM that never names memory
 *   b  signed byte         B  ModRM, signed byte    t  ModRM, and for `test` a byte
 *   u  unsigned byte       U  ModRM, unsigned byte  T  ModRM, and for `test` as z
 *   z  2 or 4 bytes        Z  ModRM, 2 or 4 bytes   v  2, 4 or 8 bytes
 *   w  2 bytes             e  3 bytes               j  4 bytes
 *   o  an absolute address D  ModRM, 4 bytes        X  ModRM, and for SSE4a 2 bytes
 *   p  it is a prefix      r  it is a REX prefix    x  it may start another map
 */
static const char primary_map[] = "mmmmbz..mmmmbz.x"
                                  "mmmmbz..mmmmbz.."
                                  "mmmmbzp.mmmmbzp."
                                  "mmmmbzp.mmmmbzp."
                                  "rrrrrrrrrrrrrrrr"
                                  "................"
                                  "..xmppppzZbB...."
                                  "bbbbbbbbbbbbbbbb"
                                  "BZBBmmmmmmmmmmmx"
                                  "................"
                                  "oooo....bz......"
                                  "bbbbbbbbvvvvvvvv"
                                  "UUw.xxBZe.w..u.."
                                  "mmmm....mmmmmmmm"
                                  "bbbbuuuujj.b...."
                                  "p.pp..tT......mm";
static const char secondary_map[] = "mmmm.........m.U"
                                    "mmmmmmmmmmmmmmmm"
                                    "cccc....mmmmmmmm"
                                    "................"
                                    "mmmmmmmmmmmmmmmm"
                                    "mmmmmmmmmmmmmmmm"
                                    "mmmmmmmmmmmmmmmm"
                                    "UUUUmmm.Xmmmmmmm"
                                    "jjjjjjjjjjjjjjjj"
                                    "mmmmmmmmmmmmmmmm"
                                    "...mUmmm...mUmmm"
                                    "mmmmmmmmmmUmmmmm"
                                    "mmUmUUUm........"
                                    "mmmmmmmmmmmmmmmm"
                                    "mmmmmmmmmmmmmmmm"
                                    "mmmmmmmmmmmmmmmm";

enum {
    REX_W = 8
};

/* Bytes past the end read as 0, so that one check of the length is enough. */
struct cursor {
    const uint8_t *bytes;
    unsigned size, at;
};

static uint8_t peek(const struct cursor *cursor)
{
    return cursor->at < cursor->size ? cursor->bytes[cursor->at] : 0;
}

static uint8_t take(struct cursor *cursor)
{
    const uint8_t byte = peek(cursor);
    cursor->at++;
    return byte;
}

static enum prefix prefix_of(uint8_t byte)
{
    switch (byte) {
    case 0x66:
        return PREFIX_OPERAND_SIZE;
    case 0x67:
        return PREFIX_ADDRESS_SIZE;
    case 0xf0:
        return PREFIX_LOCK;
    case 0xf2:
        return PREFIX_REPNE;
    case 0xf3:
        return PREFIX_REP;
    default:
        return PREFIX_SEGMENT;
    }
}

static void scan_prefixes(struct cursor *cursor, struct layout *layout)
{
    for (;; cursor->at++) {
        const uint8_t byte = peek(cursor);
        if (primary_map[byte] == 'r') {
            layout->rex = byte;
        } else if (primary_map[byte] == 'p') {
            layout->prefixes |= prefix_of(byte);
            layout->rex = 0;
            if (byte == 0x64 || byte == 0x65)
                layout->segment = byte == 0x64 ? SEGMENT_FS : SEGMENT_GS;
        } else {
            break;
        }
    }
    layout->wide = layout->rex & REX_W;
}

/* Passes the escape that starts with `first`. False if it is none, but `pop`. */
static bool scan_escape(struct cursor *cursor, uint8_t first, struct layout *layout)
{
    const uint8_t second = peek(cursor);
    if (first == 0x0f) {
        layout->map = second == 0x38 ? MAP_0F38 : second == 0x3a ? MAP_0F3A : MAP_0F;
        cursor->at += layout->map != MAP_0F;
        return true;
    }
    if (first == 0x8f && (second & 31) < MAP_XOP8)
        return false;
    layout->encoding = first == 0x62 ? ENCODING_EVEX : ENCODING_VEX;
    layout->map = first == 0xc5 ? MAP_0F : second & (first == 0x62 ? 7 : 31);
    cursor->at++;
    if (first != 0xc5)
        layout->wide = take(cursor) & 0x80;
    cursor->at += first == 0x62;
    return true;
}

/* Passes the opcode, and returns its letter. */
static char scan_opcode(struct cursor *cursor, struct layout *layout)
{
    layout->opcode = take(cursor);
    if (primary_map[layout->opcode] != 'x')
        return primary_map[layout->opcode];
    if (!scan_escape(cursor, layout->opcode, layout))
        return 'm';

    layout->opcode = take(cursor);
    switch (layout->map) {
    case MAP_0F:
        if (layout->encoding == ENCODING_EVEX && layout->opcode == 0x78)
            return 'm';
        return secondary_map[layout->opcode];
    case MAP_0F3A:
    case MAP_XOP8:
        return 'U';
    case MAP_XOP10:
        return 'D';
    default:
        return 'm';
    }
}

static uint8_t scan_modrm(struct cursor *cursor, struct layout *layout)
{
    const uint8_t modrm = take(cursor);
    const unsigned mode = modrm >> 6;
    if (mode == 3)
        return modrm;
    const unsigned base = ((modrm & 7) == 4 ? take(cursor) : modrm) & 7;
    layout->displacement_bytes = mode == 1 ? 1 : mode == 2 || base == 5 ? 4 : 0;
    return modrm;
}

static void expect_number(struct layout *layout, unsigned bytes)
{
    layout->immediate_bytes = (uint8_t)bytes;
    layout->plain_immediate = true;
}

static void expect_sized_number(struct layout *layout, unsigned most_bytes)
{
    expect_number(layout, MIN(layout_operand_bits(layout, 32) / 8, most_bytes));
    layout->length_changing_prefix = layout->immediate_bytes == 2;
}

static void expect_immediate(char letter, uint8_t modrm, struct layout *layout)
{
    const bool is_test = (modrm & 0x30) == 0;
    const bool is_transaction = (layout->opcode & 0xfe) == 0xc6 && modrm == 0xf8;
    switch (letter) {
    case 'b':
    case 'B':
        expect_number(layout, 1);
        layout->plain_immediate = !is_transaction;
        break;
    case 'z':
    case 'Z':
        expect_sized_number(layout, 4);
        break;
    case 'v':
        expect_sized_number(layout, 8);
        break;
    case 'j':
        expect_number(layout, 4);
        break;
    case 't':
        if (is_test)
            expect_number(layout, 1);
        break;
    case 'T':
        if (is_test)
            expect_sized_number(layout, 4);
        break;
    case 'u':
    case 'U':
        layout->immediate_bytes = 1;
        break;
    case 'w':
        layout->immediate_bytes = 2;
        break;
    case 'e':
        layout->immediate_bytes = 3;
        break;
    case 'D':
        layout->immediate_bytes = 4;
        break;
    case 'X':
        layout->immediate_bytes = layout->prefixes & (PREFIX_OPERAND_SIZE | PREFIX_REPNE) ? 2 : 0;
        break;
    case 'o':
        layout->length_changing_prefix = layout->prefixes & PREFIX_ADDRESS_SIZE;
        layout->displacement_bytes = layout->length_changing_prefix ? 4 : 8;
        break;
    default:
        break;
    }
}

bool layout_scan(const uint8_t *bytes, size_t size, struct layout *layout)
{
    struct cursor cursor = {bytes, (unsigned)MIN(size, (size_t)INSTRUCTION_MAX_BYTES), 0};
    *layout = (struct layout){0};
    scan_prefixes(&cursor, layout);
    const char letter = scan_opcode(&cursor, layout);
    layout->opcode_offset = (uint8_t)(cursor.at - 1);

    const bool has_modrm = letter == 'm' || letter == 't' || (letter >= 'A' && letter <= 'Z');
    const uint8_t modrm = has_modrm ? scan_modrm(&cursor, layout) : 0;
    cursor.at += letter == 'c';
    if (letter != 'm')
        expect_immediate(letter, modrm, layout);

    /* EVEX scales a displacement of one byte by a size that depends on the instruction. */
    layout->plain_displacement = layout->displacement_bytes > (layout->encoding == ENCODING_EVEX);
    layout->length = (uint8_t)(cursor.at + layout->displacement_bytes + layout->immediate_bytes);
    return layout->length <= cursor.size;
}

unsigned layout_operand_bits(const struct layout *layout, unsigned usual)
{
    if (layout->wide)
        return 64;
    return layout->prefixes & PREFIX_OPERAND_SIZE ? 16 : usual;
}
