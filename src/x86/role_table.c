/*
 * After the instruction references of Intel's and AMD's manuals. It covers what user code can
 * run; instructions for the kernel or an enclave get the roles of the last row.
 */
#include "x86/role_table.h"

#include "base/util.h"
#include "x86/mnemonic.h"

enum {
    R = ACCESS_READ,
    W = ACCESS_WRITE,
    RW = R | W,
    STATUS = FLAG_CF | FLAG_PF | FLAG_AF | FLAG_ZF | FLAG_SF | FLAG_OF,
    EVERY_FLAG = STATUS | FLAG_DF,
};

/* clang-format off */
#define REG(name, access, size) {REGISTER_##name, access, PLACE_REGISTER, size}
#define AT(name, access, size) {REGISTER_##name, access, PLACE_AT, size}
#define ST(number, access) {REGISTER_ST0 + (number), access, PLACE_REGISTER, 80}
#define CODES(access) REG(X87_STATUS, access, 16)
#define PUSHES(size) REG(RSP, RW, 64), {REGISTER_RSP, W, PLACE_BELOW, size}
#define POPS(size) REG(RSP, RW, 64), {REGISTER_RSP, R, PLACE_STACK, size}
#define WALKS_RSI AT(RSI, R, SIZE_OF_ELEMENT), REG(RSI, RW, SIZE_OF_ADDRESS)
#define WALKS_RDI(access) \
    {REGISTER_RDI, access, PLACE_DESTINATION, SIZE_OF_ELEMENT}, REG(RDI, RW, SIZE_OF_ADDRESS)
#define EDX_EAX(access) REG(RAX, access, 32), REG(RDX, access, 32)
#define LENGTHS REG(RAX, R, SIZE_OF_LENGTH), REG(RDX, R, SIZE_OF_LENGTH)
#define ROW(list, ...) {.names = (list), .letters = __VA_ARGS__}

/*
 * The first row that lists a name counts. Where one name covers forms with different roles, the
 * caller adds a slash and the number of explicit operands: see roles.c.
 */
static const struct roles table[] = {
    /* Integers */
    ROW("mov movzx movsx movsxd movbe movnti movdiri", "w"),
    ROW("lea", "w-"),
    ROW("add sub and or xor neg imul/2", "x", .writes = STATUS),
    ROW("cmp test", "r", .writes = STATUS),
    ROW("inc dec", "x", .writes = STATUS & ~FLAG_CF),
    ROW("adc sbb", "x", .reads = FLAG_CF, .writes = STATUS),
    ROW("adcx", "x", .reads = FLAG_CF, .writes = FLAG_CF),
    ROW("adox", "x", .reads = FLAG_OF, .writes = FLAG_OF),
    ROW("shl shr sar shld shrd", "x", .writes = STATUS, .rule = RULE_SHIFT),
    ROW("rol ror", "x", .writes = FLAG_CF | FLAG_OF, .rule = RULE_SHIFT),
    ROW("rcl rcr", "x", .reads = FLAG_CF, .writes = FLAG_CF | FLAG_OF, .rule = RULE_SHIFT),
    ROW("bt", "r", .writes = STATUS & ~FLAG_ZF),
    ROW("btc btr bts", "x", .writes = STATUS & ~FLAG_ZF),
    ROW("bsf bsr", "x", .writes = STATUS), /* a source of 0 leaves the destination as it was */
    ROW("imul/3 popcnt lzcnt tzcnt andn bextr bzhi bls* blc* t1mskc tzmsk rdrand rdseed", "w",
        .writes = STATUS),
    ROW("mul imul/1", "r", .writes = STATUS, .rule = RULE_WIDENING,
        .implicit = {REG(RAX, RW, SIZE_OF_FIRST), REG(RDX, W, SIZE_OF_FIRST)}),
    ROW("div idiv", "r", .writes = STATUS, .rule = RULE_WIDENING,
        .implicit = {REG(RAX, RW, SIZE_OF_FIRST), REG(RDX, RW, SIZE_OF_FIRST)}),
    ROW("mulx", "ww", .implicit = {REG(RDX, R, SIZE_OF_FIRST)}),
    ROW("cbw", "", .implicit = {REG(RAX, W, 16), REG(RAX, R, 8)}),
    ROW("cwde", "", .implicit = {REG(RAX, W, 32), REG(RAX, R, 16)}),
    ROW("cdqe", "", .implicit = {REG(RAX, W, 64), REG(RAX, R, 32)}),
    ROW("cwd", "", .implicit = {REG(RDX, W, 16), REG(RAX, R, 16)}),
    ROW("cdq", "", .implicit = {REG(RDX, W, 32), REG(RAX, R, 32)}),
    ROW("cqo", "", .implicit = {REG(RDX, W, 64), REG(RAX, R, 64)}),
    ROW("xlat", "", .implicit = {AT(RBX, R, 8), REG(RAX, RW, 8)}),
    ROW("xchg", "xx", .rule = RULE_EXCHANGE),
    ROW("xadd", "xx", .writes = STATUS),
    ROW("cmpxchg", "x", .writes = STATUS, .implicit = {REG(RAX, RW, SIZE_OF_FIRST)}),
    ROW("cmpxchg8b", "x", .writes = FLAG_ZF,
        .implicit = {EDX_EAX(RW), REG(RCX, R, 32), REG(RBX, R, 32)}),
    ROW("cmpxchg16b", "x", .writes = FLAG_ZF,
        .implicit = {REG(RAX, RW, 64), REG(RDX, RW, 64), REG(RCX, R, 64), REG(RBX, R, 64)}),

    /* Flags */
    ROW("cmov*", "x", .rule = RULE_CONDITION),
    ROW("setssbsy", ""),
    ROW("set*", "w", .rule = RULE_CONDITION),
    ROW("clc stc", "", .writes = FLAG_CF),
    ROW("cmc", "", .reads = FLAG_CF, .writes = FLAG_CF),
    ROW("cld std", "", .writes = FLAG_DF),
    ROW("lahf", "", .reads = STATUS & ~FLAG_OF, .implicit = {REG(RAX, W, SIZE_HIGH_BYTE)}),
    ROW("sahf", "", .writes = STATUS & ~FLAG_OF, .implicit = {REG(RAX, R, SIZE_HIGH_BYTE)}),

    /* Control and the stack */
    ROW("jmp", "r", .control = CONTROL_JUMP),
    ROW("jrcxz jecxz", "", .control = CONTROL_BRANCH, .implicit = {REG(RCX, R, SIZE_OF_ADDRESS)}),
    ROW("j*", "", .control = CONTROL_BRANCH, .rule = RULE_CONDITION),
    ROW("loop", "", .control = CONTROL_BRANCH, .implicit = {REG(RCX, RW, SIZE_OF_ADDRESS)}),
    ROW("loope loopne", "", .reads = FLAG_ZF, .control = CONTROL_BRANCH,
        .implicit = {REG(RCX, RW, SIZE_OF_ADDRESS)}),
    ROW("xbegin", "", .control = CONTROL_BRANCH, .implicit = {REG(RAX, RW, 32)}),
    ROW("xabort", "", .implicit = {REG(RAX, RW, 32)}),
    ROW("call", "r", .control = CONTROL_CALL, .implicit = {PUSHES(64)}),
    ROW("ret", "", .control = CONTROL_RETURN, .implicit = {POPS(64)}),
    ROW("iret* uiret sysret sysexit", "", .writes = EVERY_FLAG, .control = CONTROL_RETURN),
    ROW("ud0 ud1 ud2 int1 int3 hlt", "--", .control = CONTROL_TRAP),
    ROW("push", "r", .implicit = {PUSHES(SIZE_OF_STACK)}),
    ROW("pop", "w", .implicit = {POPS(SIZE_OF_STACK)}),
    ROW("pushf*", "", .reads = EVERY_FLAG, .implicit = {PUSHES(SIZE_OF_STACK)}),
    ROW("popf*", "", .writes = EVERY_FLAG, .implicit = {POPS(SIZE_OF_STACK)}),
    ROW("enter", "", .implicit = {REG(RBP, RW, 64), PUSHES(SIZE_OF_STACK)}),
    ROW("leave", "",
        .implicit = {{REGISTER_RBP, R, PLACE_STACK, SIZE_OF_STACK}, REG(RBP, RW, 64), REG(RSP, W, 64)}),

    /* Strings */
    ROW("movsb movsw movsd/0 movsq", "", .reads = FLAG_DF, .rule = RULE_STRING,
        .implicit = {WALKS_RDI(W), WALKS_RSI}),
    ROW("cmpsb cmpsw cmpsd/0 cmpsq", "", .reads = FLAG_DF, .writes = STATUS, .rule = RULE_STRING,
        .implicit = {WALKS_RSI, WALKS_RDI(R)}),
    ROW("stos*", "", .reads = FLAG_DF, .rule = RULE_STRING,
        .implicit = {WALKS_RDI(W), REG(RAX, R, SIZE_OF_ELEMENT)}),
    ROW("lods*", "", .reads = FLAG_DF, .rule = RULE_STRING,
        .implicit = {WALKS_RSI, REG(RAX, W, SIZE_OF_ELEMENT)}),
    ROW("scas*", "", .reads = FLAG_DF, .writes = STATUS, .rule = RULE_STRING,
        .implicit = {WALKS_RDI(R), REG(RAX, R, SIZE_OF_ELEMENT)}),
    ROW("insb insw insd", "", .reads = FLAG_DF, .rule = RULE_STRING,
        .implicit = {WALKS_RDI(W), REG(RDX, R, 16)}),
    ROW("outs*", "", .reads = FLAG_DF, .rule = RULE_STRING,
        .implicit = {WALKS_RSI, REG(RDX, R, 16)}),

    /* Hints, and the state of the processor */
    ROW("nop prefetch* vgatherpf* vscatterpf* cldemote", "-"),
    ROW("clflush* clwb ldmxcsr vldmxcsr ldtilecfg fldcw fldenv frstor fxrstor* out wrfsbase "
        "wrgsbase incssp* ptwrite umonitor senduipi llwpcb lwpval", "r"),
    ROW("stmxcsr vstmxcsr sttilecfg fnstcw fnstenv fnsave fxsave* in rdfsbase rdgsbase rdpid sgdt "
        "sidt sldt smsw str slwpcb wrss* lfs lgs lss", "w"),
    ROW("lar lsl", "x", .writes = FLAG_ZF),
    ROW("verr verw", "r", .writes = FLAG_ZF),
    ROW("lwpins", "r", .writes = FLAG_CF),
    ROW("xtest testui mcommit", "", .writes = STATUS),
    ROW("xsave xsave64 xsaveopt*", "x", .implicit = {EDX_EAX(R)}),
    ROW("xsave*", "w", .implicit = {EDX_EAX(R)}),
    ROW("xrstor*", "r", .implicit = {EDX_EAX(R)}),
    ROW("tpause umwait", "r", .writes = STATUS, .implicit = {EDX_EAX(R)}),
    ROW("rdtsc", "", .implicit = {EDX_EAX(W)}),
    ROW("rdtscp", "", .implicit = {EDX_EAX(W), REG(RCX, W, 32)}),
    ROW("rdpmc xgetbv rdpkru", "", .implicit = {EDX_EAX(W), REG(RCX, R, 32)}),
    ROW("rdpru", "", .writes = STATUS, .implicit = {EDX_EAX(W), REG(RCX, R, 32)}),
    ROW("wrpkru", "", .implicit = {EDX_EAX(R), REG(RCX, R, 32)}),
    ROW("monitorx", "", .implicit = {REG(RAX, R, SIZE_OF_ADDRESS), REG(RCX, R, 32), REG(RDX, R, 32)}),
    ROW("mwaitx", "", .implicit = {REG(RAX, R, 32), REG(RCX, R, 32), REG(RBX, R, 32)}),
    ROW("cpuid", "",
        .implicit = {REG(RAX, RW, 32), REG(RBX, W, 32), REG(RCX, RW, 32), REG(RDX, W, 32)}),
    /* The kernel takes a call's number in rax, and leaves its result there. */
    ROW("syscall", "", .reads = EVERY_FLAG,
        .implicit = {REG(RAX, RW, 64), REG(RCX, W, 64), REG(R11, W, 64)}),
    ROW("clzero", "", .implicit = {AT(RAX, W, 512)}),
    ROW("movdir64b", "r", .rule = RULE_TARGET),
    ROW("enqcmd*", "r", .writes = STATUS, .rule = RULE_TARGET),

    /* MMX and SSE that does not read its destination, and what only compares */
    ROW("movap* movup* movdq* movd movq movq2dq movddup movshdup movsldup movmsk* movnt* lddqu "
        "pmov* pextr* extractps pshufd pshufhw pshuflw pshufw pabs* phminposuw sqrtp* rcpps "
        "rsqrtps roundp* cvtdq* cvtpd* cvtps* cvtpi2pd cvtsd2si cvtss2si cvtt* aesimc "
        "aeskeygenassist pf2i* pi2f* pswapd pfrcp pfsqrt", "w"),
    ROW("movss movsd/2", "w", .rule = RULE_SCALAR),
    ROW("movlp* movhp*", "m"),
    ROW("comis* ucomis* ptest vcomis* vucomis* vptest vtestp* kortest* ktest*", "r",
        .writes = STATUS),
    ROW("blendvp* pblendvb sha256rnds2", "x", .implicit = {REG(V0, R, 128)}),
    ROW("maskmovq maskmovdqu vmaskmovdqu", "r", .implicit = {AT(RDI, W, SIZE_OF_FIRST)}),
    ROW("pcmpistri vpcmpistri", "r", .writes = STATUS, .implicit = {REG(RCX, W, 32)}),
    ROW("pcmpistrm vpcmpistrm", "r", .writes = STATUS, .implicit = {REG(V0, W, 128)}),
    ROW("pcmpestri vpcmpestri", "r", .writes = STATUS, .implicit = {LENGTHS, REG(RCX, W, 32)}),
    ROW("pcmpestrm vpcmpestrm", "r", .writes = STATUS, .implicit = {LENGTHS, REG(V0, W, 128)}),

    /* AVX, AVX-512 and AMX that reads its destination */
    ROW("vfmadd1* vfmadd2* vfmsub1* vfmsub2* vfnmadd1* vfnmadd2* vfnmsub1* vfnmsub2* vfmaddsub1* "
        "vfmaddsub2* vfmsubadd1* vfmsubadd2* vfmaddc* vfcmaddc* vpternlog* vpermi2* vpermt2* "
        "vpdp* vdpbf16ps vpmadd52* vpshldv* vpshrdv* vfixupimm* tdp*", "x"),
    ROW("vgather* vpgather*", "xrx", .rule = RULE_LANES),
    ROW("vscatter* vpscatter*", "w", .rule = RULE_LANES),
    ROW("vblendm* vpblendm*", "w", .rule = RULE_SELECT),
    ROW("v4f* vp4dp*", "x", .rule = RULE_BLOCK),
    ROW("vp2intersect*", "w", .rule = RULE_PAIR),

    /* x87 */
    ROW("fld fild fbld fld1 fldz fldpi fldl*", "r", .pushes = 1, .implicit = {ST(0, W)}),
    ROW("fst fist", "w", .implicit = {ST(0, R)}),
    ROW("fstp* fistp fisttp fbstp", "w", .pops = 1, .implicit = {ST(0, R)}),
    ROW("fadd fsub fsubr fmul fdiv fdivr fiadd fisub* fimul fidiv*", "x", .rule = RULE_X87),
    ROW("faddp fsubp fsubrp fmulp fdivp fdivrp", "x", .pops = 1),
    ROW("fabs fchs fsqrt frndint f2xm1", "", .implicit = {ST(0, RW)}),
    ROW("fxch", "x", .implicit = {ST(0, RW)}),
    ROW("fcom fucom ficom ftst fxam", "r", .implicit = {ST(0, R), CODES(W)}),
    ROW("fcomp fucomp ficomp", "r", .pops = 1, .implicit = {ST(0, R), CODES(W)}),
    ROW("fcompp fucompp", "", .pops = 2, .implicit = {ST(0, R), ST(1, R), CODES(W)}),
    ROW("fcomi fucomi", "r", .writes = STATUS),
    ROW("fcomip fucomip", "r", .writes = STATUS, .pops = 1),
    ROW("fcmovb fcmovnb", "x", .reads = FLAG_CF),
    ROW("fcmove fcmovne", "x", .reads = FLAG_ZF),
    ROW("fcmovbe fcmovnbe", "x", .reads = FLAG_CF | FLAG_ZF),
    ROW("fcmovu fcmovnu", "x", .reads = FLAG_PF),
    ROW("fsin fcos", "", .implicit = {ST(0, RW), CODES(W)}),
    ROW("fsincos fptan", "", .pushes = 1, .implicit = {ST(0, RW), ST(1, W), CODES(W)}),
    ROW("fxtract", "", .pushes = 1, .implicit = {ST(0, RW), ST(1, W)}),
    ROW("fpatan fyl2x*", "", .pops = 1, .implicit = {ST(0, R), ST(1, RW)}),
    ROW("fprem*", "", .implicit = {ST(0, RW), ST(1, R), CODES(W)}),
    ROW("fscale", "", .implicit = {ST(0, RW), ST(1, R)}),
    ROW("fnstsw", "w", .implicit = {CODES(R)}),
    ROW("ffree", "-"),
    ROW("ffreep fincstp", "-", .pops = 1),
    ROW("fdecstp", "", .pushes = 1),

    /* Everything else computes its first operand from its operands, and touches nothing more. */
    ROW("", "d"),
};
/* clang-format on */

const struct roles *role_table_row(uint8_t row)
{
    return &table[row];
}

uint8_t role_table_find(const char *name)
{
    _Static_assert(COUNT_OF(table) < UINT8_MAX, "a row's number fits");
    uint8_t row = 0;
    while (row < COUNT_OF(table) - 1 && !mnemonic_listed(name, table[row].names))
        row++;
    return row;
}
