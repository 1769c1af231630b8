#!/usr/bin/env bats
# The arrays of a real recording, and what noting them must leave as it is.

bats_require_minimum_version 1.5.0

setup_file() {
    cd "$BATS_FILE_TMPDIR" || return
    cat >pair.c <<'END'
#include <stdio.h>
#include <stdlib.h>
#include <time.h>
static __attribute__((noinline)) long *xcalloc(size_t count)
{
    long *block = calloc(count, sizeof *block);
    if (!block)
        abort();
    return block;
}
int main(void)
{
    long *left = xcalloc(1 << 16);
    long *right = xcalloc(1 << 17);
    char *first = (char *)xcalloc(1);
    for (int i = 1; i < 50; i++)
        printf("%td\n", (char *)xcalloc(i * 7) - first);
    while (clock() < CLOCKS_PER_SEC / 3)
        for (int i = 0; i < 1 << 22; i++)
            left[i * 8 & 0xffff] += right[i * 8 & 0x1ffff];
    return left[5];
}
END
    gcc -O1 -g -o pair pair.c
}

setup() {
    cd "$BATS_FILE_TMPDIR" || return
    export XDG_CACHE_HOME=$BATS_FILE_TMPDIR/cache
}

@test "two arrays from one wrapper answer to their variables and their sites" {
    "$UFS" record -o pair.rec -- ./pair >recorded.txt
    for name in left right pair.c:13 pair.c:14; do
        "$UFS" sim pair.rec --uarch zen4 --latency "$name=L1"
    done
    run ! "$UFS" sim pair.rec --uarch zen4 --latency pair.c:12=L1
    ./pair | cmp - recorded.txt
}

@test "a cache that cannot be written is no error" {
    XDG_CACHE_HOME=/dev/null/cache "$UFS" record -o true.rec -- true
    [ -s true.rec ]
}
