/* The decoder against Zydis, which knows nothing of our role table or of our cache of forms. */
#include "support/test.h"
#include "x86/decoder.h"
#include "x86/effects.h"
#include "x86/encodings.h"
#include "x86/mnemonic.h"
#include "x86/oracle.h"

#include <string.h>

struct trial {
    struct decoder *decoder;
    uint64_t address;
    unsigned compared, faults;
    bool seen[ZYDIS_MNEMONIC_MAX_VALUE + 1];
    bool reported[ZYDIS_MNEMONIC_MAX_VALUE + 1];
};

static void report(struct trial *trial, ZydisMnemonic mnemonic, const uint8_t *bytes, size_t length,
                   const char *ours, const char *expected)
{
    trial->faults++;
    if (trial->reported[mnemonic])
        return;
    trial->reported[mnemonic] = true;
    for (size_t i = 0; i < length; i++)
        print_error("%02x", bytes[i]);
    print_error(": %s <> %s\n", ours, expected);
}

static bool same_layout(const struct instruction *ours, const struct instruction *expected,
                        const ZydisDecodedInstruction *head, const uint8_t *bytes)
{
    for (unsigned i = 0; i < ours->explicit_count; i++)
        if (ours->operands[i].bits != expected->operands[i].bits)
            return false;
    const bool opcode_last = head->encoding == ZYDIS_INSTRUCTION_ENCODING_3DNOW;
    return ours->length == expected->length && ours->encoding == expected->encoding &&
           ours->address == expected->address && memcmp(ours->bytes, bytes, ours->length) == 0 &&
           ours->displacement_bytes == expected->displacement_bytes &&
           (opcode_last || (ours->immediate_bytes == expected->immediate_bytes &&
                            bytes[ours->opcode_offset] == head->opcode));
}

static void compare(const uint8_t *bytes, size_t size, void *context)
{
    struct trial *trial = context;
    struct zydis_instruction from;
    struct instruction ours;
    trial->address += 0x1001;
    const bool valid = zydis_decode(bytes, size, &from) == DECODE_OK;
    if (decoder_decode(trial->decoder, bytes, size, trial->address, &ours) != DECODE_OK) {
        if (valid)
            report(trial, from.head.mnemonic, bytes, from.head.length, "refused",
                   mnemonic_name(from.head.mnemonic));
        return;
    }
    if (!valid) {
        report(trial, ZYDIS_MNEMONIC_INVALID, bytes, ours.length, ours.mnemonic, "refused");
        return;
    }

    const ZydisMnemonic mnemonic = from.head.mnemonic;
    trial->seen[mnemonic] = true;
    trial->compared++;
    if (!encoding_is_user_code(&from.head)) {
        if (strcmp(ours.mnemonic, mnemonic_name(mnemonic)) != 0 || ours.length != from.head.length)
            report(trial, mnemonic, bytes, ours.length, ours.mnemonic, mnemonic_name(mnemonic));
        return;
    }
    const struct instruction expected = oracle_instruction(&from, trial->address);
    ours.x87_pushes = ours.x87_pops = 0;
    const struct effects found = effects_of(&ours);
    const struct effects wanted = effects_of(&expected);
    if (strcmp(found.text, wanted.text) != 0)
        report(trial, mnemonic, bytes, ours.length, found.text, wanted.text);
    else if (!same_layout(&ours, &expected, &from.head, bytes))
        report(trial, mnemonic, bytes, ours.length, found.text, "another layout");
}

/* Those of 16- and 32-bit code, of MPX and of Knights Corner. */
static bool is_foreign(const char *name)
{
    return mnemonic_listed(
        name,
        "aa* arpl bound daa das into jcxz lds les popa* popfd pusha* pushfd salc bnd* "
        "clevict* delay jk* kand kandn kandnr kconcat* kextract kmerge* kmov knot kor "
        "kortest kxnor kxor spflt tzcnti vaddnp* vaddsetsps vcvtfxpnt* vexp223ps vfixupnan* "
        "vfmadd233ps vgatherpf0hint* vscatterpf0hint* vgm* vloadunpack* vlog2ps vmovnr* "
        "vpackstore* vpadcd vpaddset* vpcmpltd vpermf32x4 vpmadd23* vpmulhd vpmulhud "
        "vprefetch* vpsbb* vpsubr* vpsubsetbd vrcp23ps vrndfxpnt* vrsqrt23ps vscaleps vsubrp*");
}

TEST(every_mnemonic_agrees_with_zydis)
{
    struct trial trial = {.decoder = decoder_new()};
    encodings_sweep(8, compare, &trial);
    decoder_free(trial.decoder);
    for (unsigned mnemonic = 1; mnemonic <= ZYDIS_MNEMONIC_MAX_VALUE; mnemonic++)
        if (!trial.seen[mnemonic] && !is_foreign(mnemonic_name(mnemonic)))
            report(&trial, mnemonic, NULL, 0, "never tried", mnemonic_name(mnemonic));
    assert_int_equal(trial.faults, 0);
}

TEST(the_hosts_libraries_agree_with_zydis)
{
    struct trial trial = {.decoder = decoder_new()};
    encodings_of_host(compare, &trial);
    decoder_free(trial.decoder);
    if (trial.compared == 0)
        skip();
    assert_int_equal(trial.faults, 0);
}

TEST_GROUP()
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_mnemonic_agrees_with_zydis),
        cmocka_unit_test(the_hosts_libraries_agree_with_zydis),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
