#!/usr/bin/env bats
# The manual against the program.
# shellcheck disable=SC2154 # bats sets output

load ../cli/common

@test "the reference is what the program gives; make reference renews it" {
    python3 -B "$ROOT/man/reference.py" "$UFS" | diff "$ROOT/docs/reference.md" -
}

@test "every link leads to a page and a section that exist" {
    python3 -B "$BATS_TEST_DIRNAME/links.py" "$ROOT"/{README.md,NEWS,docs/*.md,docs/io/*.md}
}

@test "the commands of the guide run" {
    cd "$BATS_TEST_TMPDIR"
    ln -s "$ROOT/benchmarks" .
    ufs record -o probe.rec -- true || skip "nothing can be recorded here"
    # The least budget that gives ten windows keeps the replays short.
    cat >guide.sh <<'END'
set -eo pipefail
ufs() {
    [ "$1" = record ] || { "$UFS" "$@"; return; }
    for budget in 0.4 0.7 1 3; do
        "$UFS" record --budget "$budget" "${@:2}" 2>recorded.txt
        ! grep -q 'has [0-9]\{2,\} windows' recorded.txt || return 0
    done
}
END
    awk '/^```/ { on = $0 == "```console"; next }
        on && (more || sub(/^\$ /, "")) { print; more = /\\$/ }' "$ROOT/docs/guide.md" >>guide.sh
    [ "$(grep -c '^ufs ' guide.sh)" -ge 30 ]
    run env UFS="$UFS" XDG_CACHE_HOME="$PWD" bash -x guide.sh
    [ "$status" -eq 0 ]
    output_has "The array that costs most is"
    output_has 'no longer vectorised'
    [[ $output != *"exit status "[12]* ]]
    grep -q __builtin_prefetch faster.c
    [ "$(./faster)" = "$(./search)" ]
}
