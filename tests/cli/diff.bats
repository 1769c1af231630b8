#!/usr/bin/env bats
# ufs diff

load common

setup() {
    cd "$BATS_TEST_TMPDIR" || return
}

# loop BODY...: a loop of those instructions, the last of which sets the flags.
loop() {
    printf '%s\n' '.p2align 6' '1:' "$@" 'jnz 1b'
}

# at LINE: what follows is on that line of the source.
at() {
    echo ".loc 1 $1"
}

# routine NAME: a function of the code on stdin.
routine() {
    printf '%s\n' ".type \"$1\", @function" "\"$1\":" .cfi_startproc "$(cat)" ret .cfi_endproc \
        ".size \"$1\", . - \"$1\""
}

# object FILE [SOURCE]: assembles stdin.
object() {
    { echo ".intel_syntax noprefix${2:+; .file 1 \"$2\"}" && cat; } | as -o "$1"
}

# chain LENGTH: a loop of 3 * LENGTH cycles.
chain() {
    loop ".rept $1" 'imul rax, rdx' .endr 'dec rcx'
}

scalar() {
    loop 'movss xmm0, [rsi]' 'divss xmm0, xmm1' 'movss [rsi], xmm0' 'add rsi, 4' 'cmp rsi, rdx'
}

vector() {
    loop 'movups xmm0, [rsi]' 'divps xmm0, xmm1' 'movups [rsi], xmm0' 'add rsi, 16' 'cmp rsi, rcx'
}

# differ STATUS [ARGUMENT...]: compares old.o with new.o.
differ() {
    run --separate-stderr "$UFS" diff old.o new.o --uarch skx "${@:2}"
    [ "$status" = "$1" ] || fail "expected exit $1"
}

# rows KEYS EXPECTED: those keys of each row of the JSON, with `; ` between rows.
rows() {
    local actual
    actual=$(json "'; '.join(' '.join(str(r[k]) for k in '$1'.split()) for r in d)")
    [ "$actual" = "$2" ] || fail "expected '$2', not '$actual'"
}

@test "a file against itself shows nothing" {
    { scalar && chain 2; } | routine f | object old.o
    cp old.o new.o
    differ 0
    [[ -z $output && -z $stderr ]]
    differ 0 --format json
    [ "$output" = '[]' ]
    differ 0 --format json --all
    rows 'verdict cycles_ratio' 'same 1; same 1'
}

@test "--all gives the loops that are the same their figures, and changes no other row" {
    { chain 2 | routine f && chain 4 | routine g; } | object old.o
    { chain 2 | routine f && chain 5 | routine g; } | object new.o
    differ 3 --format json
    rows 'verdict function old_cycles new_cycles' 'worse g 12 15'
    differ 3 --format json --all
    rows 'verdict function old_cycles new_cycles' 'worse g 12 15; same f 6 6'
}

@test "the worst comes first, and a regression exits with 3" {
    { chain 4 | routine a && chain 4 | routine b && chain 4 | routine c && scalar | routine gone; } |
        object old.o
    { chain 2 | routine c && chain 5 | routine a && chain 8 | routine b && vector | routine fresh; } |
        object new.o
    differ 3 --format json
    rows 'verdict function cycles_ratio' \
        'worse b 2; worse a 1.25; added fresh None; removed gone None; better c 0.5'
    differ 3 --format csv
    [[ $(cell old_cycles) = 12 && $(cell new_cycles) = 24 && $(cell new_instructions) = 10 ]]
    differ 3 -o report.txt
    output=$(cat report.txt)
    output_has 'cycles +100.0 %'
    output_has 'cycles 12.00 -> 24.00, Lmax inf'
    output_has '5 loops: 2 worse, 1 added, 1 removed, 1 better'

    differ 3 --function a --threshold 24
    differ 0 --function a --threshold 25% --format json
    rows verdict changed
    differ 0 --threshold inf
}

@test "losing vectorisation is a regression and gaining it is none, with or without lines" {
    for at in at :; do
        { $at 5 && vector && $at 5 && scalar; } | routine f | object old.o k.c
        { $at 5 && scalar; } | routine f | object new.o k.c
        differ 3 --format json
        rows 'verdict work_ratio old_width new_width note' 'worse 0.25 128 0 no longer vectorised'
        near "$(json 'd[0]["cycles_ratio"]')" 4
        succeeds diff new.o old.o --uarch skx --format json
        rows 'verdict work_ratio note' 'better 4 now vectorised'
    done
}

@test "an unrolled loop is compared per step of its counter" {
    chain 1 | routine f | object old.o
    loop '.rept 4' 'imul rax, rdx' .endr 'sub rcx, 4' | routine f | object new.o
    differ 0 --format json
    rows 'verdict old_cycles new_cycles work_ratio cycles_ratio' 'changed 3 12 4 1'
}

@test "a steeper slope is a regression, and a structure that grew is not more work" {
    loop 'addsd xmm0, [rsi]' 'add rsi, 32' 'dec rcx' | routine f | object old.o
    loop 'addsd xmm0, [rsi]' 'add rsi, 64' 'dec rcx' | routine f | object new.o
    differ 3 --format json
    rows 'verdict work_ratio cycles_ratio' 'worse 1 1'
    near "$(json 'd[0]["slope_ratio"]')" 2 0.05
}

@test "a loop that can no longer be compared is unclear, and fails the check" {
    loop 'mov rax, [rax]' 'test rax, rax' | routine walk | object old.o
    { loop 'mov rax, [rax]' 'test rax, rax' 'jz 2f' 'mov rax, [rax]' 'test rax, rax' && echo 2:; } |
        routine walk | object new.o
    differ 3
    output_has 'the work of an iteration cannot be compared'
    output_has 'The check fails, as 1 loop can no longer be compared.'
    output_has '1 loop: 0 worse, 1 unclear'
    differ 0 --threshold inf
}

# judged OLD NEW STATUS KEYS EXPECTED: the row of a counted loop whose body changes from OLD to NEW.
judged() {
    loop "$1" 'dec rbx' | routine f | object old.o
    loop "$2" 'dec rbx' | routine f | object new.o
    differ "$3" --format json --all
    rows "$4" "$5"
}

@test "gaining a call or calling another function fails the check, and losing one does not" {
    local slow='.rept 9; imul rax, rdx; .endr'
    judged "$slow" 'call pow' 3 'verdict note' 'worse it gains a call, whose time is left out'
    judged 'call pow' "$slow" 0 'verdict fails' 'unclear False'
    judged 'call sqrt' 'call pow' 3 'verdict fails' 'unclear True'
    judged 'test eax, eax; jz 2f; inc edx; 2:' 'test eax, eax; jz 2f; call pow; 2:' 3 verdict worse
}

# fork BRANCH FIRST SECOND: two paths with chains of so many multiplications.
fork() {
    echo "test esi, esi; $1 2f; .rept $2; imul rax, rdx; .endr; jmp 3f"
    echo "2: .rept $3; imul rax, rdx; .endr; 3:"
}

@test "every path is compared, with the one that it was" {
    local keys='verdict old_path new_path old_cycles new_cycles'
    judged "$(fork jz 1 2)" "$(fork jz 1 9)" 3 "$keys" 'worse 2 2 6 27'
    judged "$(fork jz 1 9)" "$(fork jz 1 2)" 0 "$keys" 'better 2 2 27 6'
    judged "$(fork jz 2 9)" "$(fork jz 4 1)" 3 "$keys" 'worse 1 1 6 12'
    judged "$(fork jz 2 9)" "$(fork jnz 9 2)" 0 'fails cycles_ratio' 'False 1'
    judged 'imul rax, rdx' "$(fork jz 1 4)" 3 "$keys" 'worse 1 2 3 12'
    judged "$(fork jz 1 4)" 'imul rax, rdx; imul rax, rdx' 3 'verdict fails' 'unclear True'
}

@test "among millions of paths, a change on a late one is seen" {
    local many='.rept 24; test esi, esi; jz 2f; inc edi; 2:; .endr'
    judged "$(fork jz 1 1); $many" "$(fork jz 1 40); $many" 3 'verdict new_cycles' 'worse 120'
}

@test "a build of which little could be analysed fails the check" {
    chain 1 | routine f | object old.o
    { chain 1 | routine f && printf '%s\n' '.rept 500' '.byte 6, 0x90' .endr | routine g; } |
        object new.o
    differ 3
    [[ $stderr == *'new.o: only 0 % of the code could be searched'* ]]
    for _ in {1..9}; do chain 1; done | routine f | object old.o
    echo nop | routine f | object new.o
    differ 3
    [[ $stderr == *'only 0 of 9 loops could be compared'* ]]
}

@test "a loop that the core can no longer run is a regression" {
    vector | routine f | object old.o
    loop 'vaddps zmm0, zmm0, [rsi]' 'add rsi, 64' | routine f | object new.o
    differ 3 --uarch hsw
    output_has 'it can no longer be simulated'
    cp new.o old.o
    differ 3 --uarch hsw
    [[ $stderr == *'1 of 1 loops cannot be simulated'*'too little for a check' ]]
}

@test "pairs survive shifted lines, another directory and a new loop above" {
    sum() { loop 'add rax, [rsi]' "$1" 'add rsi, 8' 'dec rcx'; }
    { at 10 && chain 1 && at 13 && sum 'xor rdx, rax'; } | routine f | object old.o /one/k.c
    { at 10 && scalar && at 13 && chain 2 && at 16 && sum 'xor rdi, rax'; } | routine f |
        object new.o /two/src/k.c
    differ 3 --format json --all
    rows 'verdict old_source new_source' \
        'worse /one/k.c:10 /two/src/k.c:13; added None /two/src/k.c:10; same /one/k.c:13 /two/src/k.c:16'
}

@test "pairs survive renamed clones and Rust's hashes" {
    { chain 1 | routine f.constprop.0 && chain 2 | routine _Z1gi.isra.3 &&
        chain 3 | routine _ZN1k1h17h0123456789abcdefE; } | object old.o
    { chain 4 | routine _ZN1k1h17hfedcba9876543210E && chain 5 | routine _Z1gi &&
        chain 6 | routine f.part.0.isra.0; } | object new.o
    differ 3 --format json
    rows 'old_cycles new_cycles' '3 18; 6 15; 9 12'
}

@test "each copy of an inlined loop is paired with its own" {
    { { at 3 && chain 1 && at 3 && scalar; } | routine a && { at 3 && chain 1; } | routine b; } |
        object old.o k.h
    { { at 4 && chain 1; } | routine b && { at 4 && scalar && at 4 && chain 2; } | routine a; } |
        object new.o k.h
    differ 3 --format json
    rows 'verdict old_function new_function cycles_ratio' 'worse a a 2'
}

@test "stripped files are paired by code and by place" {
    { scalar | routine a && chain 1 | routine b && vector | routine c; } | object a.o
    { echo '.zero 128' && scalar | routine a && chain 2 | routine b && vector | routine c; } | object b.o
    ld -shared -s a.o -o old.o
    ld -shared -s b.o -o new.o
    differ 3 --format json
    rows 'verdict function cycles_ratio note' 'worse None 2 paired only by place and likeness'
}

@test "the same code at another alignment is no regression" {
    printf '%s\n' '1: add rax, 1' 'add rbx, 1' 'dec rcx' 'jnz 1b' | routine f >f.s
    object old.o <f.s
    { echo '.fill 20, 1, 0x90' && cat f.s; } | object new.o
    differ 0
    [ "$output" = '1 loop: 0 worse, 1 moved' ]
}

@test "a compiler's vectoriser is seen, in both directions" {
    gcc -g -O2 -fno-tree-vectorize -march=haswell -c "$ROOT/benchmarks/kernels/triad.c" -o old.o
    gcc -g -O3 -march=haswell -c "$ROOT/benchmarks/kernels/triad.c" -o new.o
    differ 0 --format json
    rows 'verdict function work_ratio new_width' 'better triad 4 256'
    run "$UFS" diff new.o old.o --uarch skx
    [ "$status" = 3 ]
    output_has 'an iteration does 1/4 as much'
}

@test "bad input and wrong usage have their own statuses" {
    chain 1 | routine f | object old.o
    echo text >new.o
    refuses new.o diff old.o new.o --uarch skx
    refuses missing.o diff missing.o old.o --uarch skx
    misused 'two builds' diff old.o
    misused third diff old.o old.o old.o
    misused 'standard input' diff - -
    for threshold in -1 nan 5x ''; do
        misused percentage diff old.o old.o --threshold "$threshold"
    done
}

@test "several calls share one warning, which is wrapped" {
    printf 'f:\n1: call sine\ncall cosine\ncall tangent\ndec %%ebx\njnz 1b\nret\n' |
        as -o "$BATS_TEST_TMPDIR/calls.o"
    succeeds diff --uarch skx --all "$BATS_TEST_TMPDIR"/calls.o{,}
    [[ $output == *"calls are not followed"*sine*cosine*tangent* ]] || fail "expected the callees"
    [[ $output != *followed*followed* ]] || fail "expected one opening"
    [ "$(wc -L <<<"$output")" -le 100 ]
}
