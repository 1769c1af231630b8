# Options go in ARGS, as in `make accuracy ARGS=--help`.
run_benchmark = UFS='$(abs_builddir)/ufs' python3 -B

accuracy: all
	@$(run_benchmark) $(srcdir)/benchmarks/accuracy.py $(ARGS)

EXTRA_PROGRAMS += benchmarks/engine_speed
benchmarks_engine_speed_LDADD = libcore.a $(DEPENDENCY_LIBS)
EXTRA_PROGRAMS += benchmarks/class_census
benchmarks_class_census_LDADD = libcore.a $(DEPENDENCY_LIBS)
EXTRA_PROGRAMS += benchmarks/class_timings
benchmarks_class_timings_LDADD = libcore.a $(DEPENDENCY_LIBS)
EXTRA_PROGRAMS += benchmarks/replay_speed
benchmarks_replay_speed_LDADD = libcore.a $(DEPENDENCY_LIBS)
MOSTLYCLEANFILES = $(EXTRA_PROGRAMS)
# `make check` builds it too, so that it keeps up with the engine.
check_DATA += benchmarks/engine_speed$(EXEEXT)
check_DATA += benchmarks/class_census$(EXEEXT)
check_DATA += benchmarks/class_timings$(EXEEXT)
check_DATA += benchmarks/replay_speed$(EXEEXT)

bench: all
	@$(MAKE) $(AM_MAKEFLAGS) -s benchmarks/engine_speed$(EXEEXT) benchmarks/replay_speed$(EXEEXT)
	@$(run_benchmark) $(srcdir)/benchmarks/speed.py $(ARGS)

commands: all
	@$(run_benchmark) $(srcdir)/benchmarks/commands.py $(ARGS)

coverage: all
	@$(MAKE) $(AM_MAKEFLAGS) -s benchmarks/class_census$(EXEEXT)
	@$(run_benchmark) $(srcdir)/benchmarks/class_coverage.py $(ARGS)

classes: all
	@$(MAKE) $(AM_MAKEFLAGS) -s benchmarks/class_timings$(EXEEXT)
	@$(run_benchmark) $(srcdir)/benchmarks/class_check.py $(ARGS)

survey: all
	@$(run_benchmark) $(srcdir)/benchmarks/library_survey.py $(ARGS)

agreement: all
	@$(run_benchmark) $(srcdir)/benchmarks/agreement.py $(ARGS)

misses: all
	@$(run_benchmark) $(srcdir)/benchmarks/misses.py $(ARGS)

# Always with these flags: the programs are what is measured, and the timings are kept.
runs-cache/bin/%: $(srcdir)/benchmarks/programs/%.c
	@$(MKDIR_P) runs-cache/bin
	$(AM_V_CC)$(CC) -O2 -g $< -o $@

runs: all runs-cache/bin/search runs-cache/bin/patterns runs-cache/bin/gigahertz
	@PATH='$(abs_builddir)/runs-cache/bin':"$$PATH" $(run_benchmark) $(srcdir)/benchmarks/runs.py $(ARGS)

.PHONY: classes coverage accuracy bench commands survey agreement misses runs

EXTRA_DIST += $(call found,benchmarks/*.py benchmarks/*.csv benchmarks/kernels/*)
EXTRA_DIST += $(call found,benchmarks/programs/*)
EXTRA_DIST += $(call found,benchmarks/suite/* benchmarks/measured/*)

distclean-local:
	rm -rf llvm-mca-cache cachegrind-cache runs-cache

reschedule-gains: all
	@$(run_benchmark) $(srcdir)/benchmarks/reschedule.py $(ARGS)

.PHONY: reschedule-gains

io-speed: all
	@$(run_benchmark) $(srcdir)/benchmarks/io_speed.py $(ARGS)

.PHONY: io-speed

overhead: all
	@$(run_benchmark) $(srcdir)/benchmarks/overhead.py $(ARGS)

.PHONY: overhead
