# One non-recursive build. Each directory lists its own files in local.mk.

AM_MAKEFLAGS = --no-print-directory
AM_CPPFLAGS = -D_GNU_SOURCE -I$(srcdir)/src -I$(srcdir)/tests \
	$(XML_CFLAGS) $(GSL_CFLAGS) $(ELF_CFLAGS) $(DW_CFLAGS) $(CMOCKA_CFLAGS)
# The program and libufs are linked from the same objects. libufs exports none of their symbols,
# so the compiler may inline as it does for a program.
PIC_CFLAGS = -fPIC -fno-semantic-interposition
AM_CFLAGS = -std=c11 -Wall -Wextra -Wshadow -Wstrict-prototypes -Wmissing-prototypes \
	-Wformat=2 -Wvla $(PIC_CFLAGS) $(OPENMP_CFLAGS) $(CHECK_CFLAGS)
AM_LDFLAGS = $(START_LDFLAGS)
DEPENDENCY_LIBS = $(ZYDIS_LIBS) $(GSL_LIBS) $(DW_LIBS) $(ELF_LIBS) $(IBERTY_LIBS) \
	$(YAJL_LIBS) $(OPENMP_LIBS) -lm

ARFLAGS = cr

# The files of the source tree that match the patterns $(1).
found = $(sort $(patsubst $(srcdir)/%,%,$(wildcard $(addprefix $(srcdir)/,$(1)))))

noinst_LIBRARIES = libcore.a
libcore_a_SOURCES =
nodist_libcore_a_SOURCES =

bin_PROGRAMS =
ufs_SOURCES =
ufs_LDADD = libcore.a $(DEPENDENCY_LIBS)

EXTRA_PROGRAMS =
check_DATA =
check_LIBRARIES = tests/libsupport.a
tests_libsupport_a_SOURCES =
LDADD = tests/libsupport.a libcore.a $(DEPENDENCY_LIBS) $(CMOCKA_LIBS)
check_PROGRAMS =
EXTRA_DIST =

include src/base/local.mk
include src/output/local.mk
include src/binary/local.mk
include src/x86/local.mk
include src/model/local.mk
include uarch/local.mk
include src/sim/local.mk
include src/loop/local.mk
include src/replay/local.mk
include src/study/local.mk
include src/host/local.mk
include src/view/local.mk
include src/io/local.mk
include src/lib/local.mk
include src/cli/local.mk
include man/local.mk
include completion/local.mk
include cluster/local.mk
include portable/local.mk
include tests/support/local.mk
include tests/units.mk
include tests/local.mk
include benchmarks/local.mk
include benchmarks/advice/local.mk
include tests/fuzz/local.mk

# The folders are kept, so that the links between the pages and to their figures hold.
nobase_dist_doc_DATA = $(call found,README.md NEWS docs/*.md docs/io/*.md plots/*.svg plots/*.png)
gnuplotdir = $(pkgdatadir)/plots
gnuplot_DATA = $(call found,plots/*.gp)

# Objects depend on the flags that they were compiled with.
$(libcore_a_OBJECTS) $(libufs_so_0_OBJECTS) $(ufs_OBJECTS): generated/flags
generated/flags: export UFS_COMPILE = $(COMPILE)
generated/flags: Makefile
	@$(MKDIR_P) $(@D) && { printenv UFS_COMPILE | cmp -s - $@ || printenv UFS_COMPILE >$@; }
CLEANFILES += generated/flags

# The folders that are ours alone go too, unless the user has put something in them.
uninstall-hook: uninstall-library-link
	for folder in '$(DESTDIR)$(pkgdatadir)' '$(DESTDIR)$(docdir)'; do \
		test ! -d "$$folder" || find "$$folder" -type d -empty -delete; \
	done

EXTRA_DIST += bootstrap .ci/run .clang-format .clang-tidy $(call found,plots/*)
EXTRA_DIST += $(call found,tests/install/*.sh debian/*.install debian/*.symbols)
EXTRA_DIST += debian/changelog debian/control debian/copyright debian/rules debian/source/format

# `make tidy` runs clang-tidy on every C file, with clang's own warnings; `make src/cli/main.tidy`
# on one.
tidy_sources = $(sort $(shell cd $(srcdir) && find src tests benchmarks examples portable -name '*.c'))

tidy_flags = $(DEFS) $(DEFAULT_INCLUDES) $(AM_CPPFLAGS) $(CPPFLAGS) -I$(srcdir)/src/lib \
	$(AM_CFLAGS) -fno-caret-diagnostics

# Several files to a process, to save starts of clang-tidy; few, so that all cores end together.
# A heap that stays, on huge pages, saves the analyzer a tenth of its time.
tidy: export GLIBC_TUNABLES = glibc.malloc.hugetlb=1:glibc.malloc.top_pad=268435456
tidy: $(BUILT_SOURCES)
	@echo $(addprefix $(srcdir)/,$(tidy_sources)) | xargs -n 6 -P "$${JOBS:-$$(nproc)}" \
		sh -c 'clang-tidy --quiet "$$@" -- $(tidy_flags)' tidy

%.tidy: %.c $(BUILT_SOURCES)
	@clang-tidy --quiet $< -- $(tidy_flags)

.PHONY: tidy
