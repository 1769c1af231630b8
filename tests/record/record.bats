# The command line of `ufs record`, its file, its signals and its last lines.
# shellcheck disable=SC2154 # bats sets status, output, stderr and stderr_lines

load common

setup_file() {
    build_stress
}

# in_python <<SCRIPT: with start(), which records the server in a process group of its own.
in_python() {
    run --separate-stderr timeout -s KILL 200 python3 -c "
import os, signal, subprocess, sys, time
def start(*options):
    ufs = subprocess.Popen([sys.argv[1], 'record', *options, './stress', 'server'], text=True,
                           stdout=subprocess.PIPE, preexec_fn=os.setpgrp)
    return ufs, int(ufs.stdout.readline().split()[1])
def state(pid):
    try:
        return open(f'/proc/{pid}/stat').read().rsplit(')', 1)[1].split()[0]
    except OSError:
        return 'Z'
$(cat)" "$UFS"
    [ "$status" -eq 0 ] || fail "the script failed"
}

@test "a recording is private, ends in three lines, and can be simulated" {
    succeeds record --budget 50 -- sh -c 'for i in 1 2 3 4; do ./stress plain; done'
    [ "$(stat -c %a ufs.rec)" = 600 ]
    [[ ${stderr_lines[0]} == "ufs: ufs.rec has "*" windows"*", for "*" s of user time; the kernel"* ]]
    [[ ${stderr_lines[-1]} == *"ufs sim ufs.rec --latency CXL"* ]]
    succeeds sim ufs.rec --uarch zen4 --function work --format csv
    holds "$(cell ipc) > 0.2"
}

@test "without -o, the recording before is kept" {
    succeeds record ./stress plain
    cp ufs.rec first
    succeeds record true
    cmp first ufs.rec.old
    succeeds record -o first true
    [ ! -e first.old ]
}

@test "a recorded loop in L1 takes the cycles of its static simulation" {
    cat >plain.c <<'END'
unsigned char text[8192];
__attribute__((noinline)) unsigned hash(unsigned sum, int count)
{
    for (int i = 0; i < count; i++)
        sum = (sum ^ text[i]) * 16777619;
    return sum;
}
int main(int argc, char **argv)
{
    unsigned sum = 0;
    for (int i = 0; i < 20000; i++)
        sum = hash(sum, 8191 + argc);
    return sum == 1;
}
END
    cc -O2 -o plain plain.c
    succeeds record --budget 50 ./plain
    local core static
    for core in skx zen3; do
        succeeds sim plain --function hash --uarch $core --format csv
        static=$(cell cycles)
        succeeds sim ufs.rec --function hash --loop 1 --uarch $core --format csv
        near "$(cell cycles)" "$static" 0.02
    done
}

@test "it holds neither the arguments nor the environment" {
    HIDDEN=in-the-environment succeeds record --budget 50 sh -c './stress plain' in-the-arguments
    grep -q stress ufs.rec
    run ! grep -q 'in-the-' ufs.rec
}

@test "--exact counts each instruction of each thread and process" {
    cat >counted.s <<'END'
.globl _start
_start: mov $57, %eax   # fork
        syscall
        mov $1000000, %ecx
1:      dec %ecx
        jnz 1b
        mov $61, %eax   # wait4
        mov $-1, %rdi
        syscall
        mov $60, %eax
        xor %edi, %edi
        syscall
END
    cc -nostdlib -static -o counted counted.s
    succeeds record --exact ./counted
    # System calls are in no log.
    [[ $stderr == *"2 threads in 2 processes"*"It ran 4000011 instructions"* ]] || fail "wrong count"
}

@test "options after the command are the command's, and standard input too" {
    succeeds record sh -c 'cat; echo "$@"' sh -o x --exact <<<"in"
    [ "$output" = $'in\n-o x --exact' ]
    [ ! -e x ]
}

@test "wrong usage" {
    misused "a command to run is needed" record
    misused "standard output is the command's" record -o - true
    misused "--budget takes a percentage" record --budget 0 true
    misused "has no --budget" record --budget 5 --exact true
    echo data >input
    misused "would overwrite a file of the command" record -o input cat input
}

@test "a file that cannot be written is refused before the command starts" {
    refuses "missing/x.rec" record -o missing/x.rec touch ran
    refuses "% must be followed by p, r or %" record -o 'x%d' touch ran
    [ ! -e ran ]
}

@test "a command that cannot run has a shell's status, and leaves an older recording" {
    echo old >ufs.rec
    run -127 --separate-stderr "$UFS" record ./missing
    [ "$stderr" = "ufs: ./missing: No such file or directory" ]
    touch text
    run -126 --separate-stderr "$UFS" record ./text
    [ "$(cat ufs.rec)" = old ]
}

@test "%p and %r, and ranks that would share a file" {
    succeeds record -o 'a%%%p-%r.rec' sh -c 'echo $$'
    [ -f "a%$output-0.rec" ]
    export OMPI_COMM_WORLD_RANK=3 OMPI_COMM_WORLD_SIZE=4
    succeeds record -o 'rank%r' true
    succeeds record true
    [[ -f rank3 && -f ufs.3.rec && ! -e ufs.rec ]]
    OMPI_COMM_WORLD_RANK=0 OMPI_COMM_WORLD_SIZE=1 succeeds record true
    [ -f ufs.rec ]
}

@test "the next command is quoted for a shell" {
    succeeds record --exact -o "a b;.rec" ./stress brief
    [[ $stderr == *"ufs sim 'a b;.rec' --latency"* ]] || fail "not quoted"
}

@test "a server gets a signal once, whether it is sent to ufs or to its group" {
    in_python <<'END'
for send, number, option in [(os.kill, signal.SIGTERM, '--budget=100'),
                             (os.killpg, signal.SIGINT, '--budget=100'),
                             (os.killpg, signal.SIGTERM, '--exact')]:
    ufs, _ = start(option)
    send(ufs.pid, number)
    print(ufs.stdout.read().strip(), ufs.wait())
END
    [ "$output" = $'1 0\n1 0\n1 0' ]
    succeeds sim ufs.rec --uarch zen4
}

@test "a signal that kills the command leaves a recording, and then kills ufs" {
    in_python <<'END'
ufs, _ = start('--budget=50')
time.sleep(0.5)  # on a busy machine, the first window can come late
os.killpg(ufs.pid, signal.SIGHUP)
print(ufs.wait())
END
    [ "$output" = -1 ]
    succeeds sim ufs.rec --uarch zen4
}

@test "job control stops and continues both" {
    in_python <<'END'
for option in '--budget=100', '--exact':
    ufs, server = start(option)
    for send in os.killpg, os.kill:
        send(ufs.pid, signal.SIGTSTP)
        assert os.WSTOPSIG(os.waitpid(ufs.pid, os.WUNTRACED)[1]) == signal.SIGTSTP
        deadline = time.monotonic() + 10  # on a busy machine, it has yet to see its signal
        while state(server) not in 'Tt' and time.monotonic() < deadline:
            time.sleep(0.001)
        assert state(server) in 'Tt'
        send(ufs.pid, signal.SIGCONT)
        while state(server) != 'S':
            time.sleep(0.001)
    ufs.terminate()
    print(ufs.stdout.read().strip(), ufs.wait())
END
    [ "$output" = $'1 0\n1 0' ]
}

@test "if ufs is killed, the command ends with it and no file is left" {
    in_python <<'END'
ufs, server = start('--budget=100')
ufs.kill()
while state(server) != 'Z':
    time.sleep(0.001)
END
    [ ! -e ufs.rec ]
}

@test "a setuid program keeps its privileges" {
    [ "$(id -u)" -eq 0 ] && command -v setpriv >/dev/null || skip "only root can make one"
    place=$(mktemp -d /tmp/ufs-setuid.XXXXXX)
    cp "$UFS" "$place/ufs"
    cc -o "$place/who" -x c - <<<$'#include <unistd.h>\nint main(void) { return (int)geteuid() % 100; }'
    chown 65507 "$place/who"
    chmod 4755 "$place/who"
    chmod 755 "$place"
    local as=(setpriv --reuid 65501 --regid 65501 --clear-groups) statuses=
    for prefix in "" "--budget=100" "--exact"; do
        run "${as[@]}" ${prefix:+"$place/ufs" record -o /dev/null "$prefix"} sh -c "$place/who; exit \$?"
        statuses+="$status "
    done
    rm -r "$place"
    [[ $statuses == "7 "* ]] || skip "/tmp does not honour setuid"
    [ "$statuses" = "7 7 7 " ] || fail "natively, sampled and with --exact, it gave $statuses"
}

@test "where ptrace is forbidden, it says what to change and runs nothing" {
    cc -o forbid -x c - <<'END'
#include <errno.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <unistd.h>
int main(int argc, char **argv)
{
    struct sock_filter rules[] = {BPF_STMT(BPF_LD | BPF_W | BPF_ABS, 0),
                                  BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_ptrace, 0, 1),
                                  BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ERRNO | EPERM),
                                  BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW)};
    prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0);
    prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &(struct sock_fprog){4, rules});
    return argc > 1 && execv(argv[1], argv + 1);
}
END
    # LeakSanitizer needs ptrace too.
    ASAN_OPTIONS=detect_leaks=0 run -1 --separate-stderr ./forbid "$UFS" record touch ran
    [[ $stderr == "ufs: cannot trace the command: Operation not permitted; allow ptrace"* ]]
    [[ ! -e ran && ! -e ufs.rec ]]
}

@test "the benchmark of the overhead tells whether the output is the same" {
    printf '%s\n' "same '$PWD/stress' brief" "parent sh -c 'cat /proc/\$PPID/comm'" >list
    run -1 python3 -B "$ROOT/benchmarks/overhead.py" --ufs "$UFS" --rounds 1 list
    [[ $output == *$'\nsame '*$' identical\nparent '*" DIFFERS"* ]] || fail "wrong verdicts"
}
