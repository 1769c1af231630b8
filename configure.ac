AC_PREREQ([2.69])
AC_INIT([ufs], [0.2.0])
AC_CONFIG_AUX_DIR([build-aux])
AC_CONFIG_SRCDIR([src/base/arena.c])
AC_CONFIG_HEADERS([config.h])
AM_INIT_AUTOMAKE([foreign subdir-objects tar-ustar -Wall -Wno-portability])
AM_SILENT_RULES([yes])
m4_ifndef([PKG_PROG_PKG_CONFIG], [m4_fatal([pkg-config is missing: install the package pkgconf])])

dnl UFS_SWITCH(NAME, DEFAULT, HELP) declares --enable-NAME and sets $enable_NAME.
AC_DEFUN([UFS_SWITCH], [
  AC_ARG_ENABLE([$1], [AS_HELP_STRING(m4_if([$2], [yes], [--disable-$1], [--enable-$1]), [$3])],
    [], [AS_TR_SH([enable_$1])=$2])])

dnl UFS_LIBRARY(PREFIX, MODULE, DEBIAN-PACKAGE) sets PREFIX_CFLAGS and PREFIX_LIBS.
AC_DEFUN([UFS_LIBRARY], [PKG_CHECK_MODULES([$1], [$2], [], [missing="$missing $3"])])

dnl UFS_LINK_FLAG(FLAG) adds FLAG to START_LDFLAGS if the linker takes it.
AC_DEFUN([UFS_LINK_FLAG], [
  AC_MSG_CHECKING([whether the linker takes $1])
  saved_LDFLAGS=$LDFLAGS
  LDFLAGS="$LDFLAGS $1"
  AC_LINK_IFELSE([AC_LANG_PROGRAM()], [works=yes; START_LDFLAGS="$START_LDFLAGS $1"], [works=no])
  AC_MSG_RESULT([$works])
  LDFLAGS=$saved_LDFLAGS])

dnl UFS_ARCHIVE(PREFIX, FUNCTION, LIBS) sets PREFIX_LIBS to LIBS, which name static archives,
dnl if FUNCTION links with them.
AC_DEFUN([UFS_ARCHIVE], [
  AC_MSG_CHECKING([for $2 in a static archive])
  saved_LIBS=$LIBS
  archives="m4_normalize([$3])"
  for flag in $$1_LIBS; do
    AS_CASE([$flag], [-L*], [archives="$flag $archives"])
  done
  LIBS="$archives -lm $LIBS"
  AC_LINK_IFELSE([AC_LANG_CALL([], [$2])], [works=yes; $1_LIBS=$archives], [works=no])
  AC_MSG_RESULT([$works])
  LIBS=$saved_LIBS])

UFS_SWITCH([fast-start], [yes],
  [link shared libraries and a position-independent program, as distributions prefer])
UFS_SWITCH([werror], [no], [treat compiler warnings as errors])
UFS_SWITCH([sanitizers], [no], [build with AddressSanitizer and UndefinedBehaviorSanitizer])

AC_PROG_CC
AM_PROG_AR
AC_PROG_RANLIB
AC_PROG_LN_S
PKG_PROG_PKG_CONFIG
AS_IF([test -z "$PKG_CONFIG"], [AC_MSG_ERROR([pkg-config is missing: install the package pkgconf])])

# All that is missing is named at once.
missing=
AC_OPENMP
AS_IF([test "$ac_cv_prog_c_openmp" = unsupported], [missing="$missing libomp-dev"])
UFS_LIBRARY([XML], [libxml-2.0], [libxml2-dev])
# libxml2 is not linked, but loaded when there is XML to parse.
AC_SEARCH_LIBS([dlopen], [dl])
UFS_LIBRARY([GSL], [gsl], [libgsl-dev])
UFS_LIBRARY([ELF], [libelf], [libelf-dev])
UFS_LIBRARY([DW], [libdw zlib], [libdw-dev])
# The JSON parser, for `ufs io` alone: libufs does not link it.
UFS_LIBRARY([YAJL], [yajl >= 2], [libyajl-dev])
# The demangler. libiberty comes only as an archive, and has no pkg-config file.
AC_CHECK_LIB([iberty], [cplus_demangle], [AC_SUBST([IBERTY_LIBS], [-liberty])],
  [missing="$missing libiberty-dev"])
# Zydis has no pkg-config file. This function is new in version 4.
AC_CHECK_LIB([Zydis], [ZydisDecoderDecodeFull], [AC_SUBST([ZYDIS_LIBS], [-lZydis])],
  [missing="$missing libzydis-dev"])
AC_CHECK_HEADER([Zycore/Types.h], [], [missing="$missing libzycore-dev"])
AS_IF([test -n "$missing"], [AC_MSG_ERROR([libraries are missing. Their Debian packages:$missing])])

missing=
UFS_LIBRARY([CMOCKA], [cmocka], [libcmocka-dev])
AC_PATH_PROG([BATS], [bats])
AS_IF([test -z "$BATS"], [missing="$missing bats"])
AC_CHECK_PROG([PYTHON], [python3], [python3])
AS_IF([test -z "$PYTHON"], [missing="$missing python3"])
AC_SUBST([MISSING_FOR_TESTS], [$missing])
# Defined here, as Automake would take the words of the call for names of tests.
AC_SUBST([BATS_TESTS], ['$(call found,tests/*/*.bats)'])

# libufs always takes the shared libraries: an archive need not be position-independent, and a
# process must have only one OpenMP runtime.
AC_SUBST([SHARED_DEPENDENCY_LIBS], ["$ZYDIS_LIBS $GSL_LIBS $DW_LIBS $ELF_LIBS"])

# A simulation takes microseconds, so much of a run is the dynamic loader's work: it maps each
# shared library, and relocates the tables of a position-independent program.
UFS_LINK_FLAG([-Wl,--as-needed])
AS_IF([test "$enable_fast_start" = yes], [
  UFS_LINK_FLAG([-no-pie])
  UFS_LINK_FLAG([-Wl,-O1])
  UFS_ARCHIVE([GSL], [gsl_multifit_linear], [-l:libgsl.a -l:libgslcblas.a])
  UFS_ARCHIVE([YAJL], [yajl_parse], [-l:libyajl_s.a])
  # libdw knows libelf's private structures, so both are archives or neither is.
  UFS_ARCHIVE([DW], [dwarf_begin_elf], [-l:libdw.a -l:libelf.a -l:libz.a])
  AS_IF([test "$works" = yes], [ELF_LIBS=])
  # Clang has an OpenMP library of its own, which must not be mixed with GCC's.
  AC_CHECK_DECL([__clang__], [], [UFS_ARCHIVE([OPENMP], [GOMP_parallel], [-l:libgomp.a])])])
AC_SUBST([START_LDFLAGS])
AC_SUBST([OPENMP_LIBS])

AS_IF([test "$enable_werror" = yes], [CHECK_CFLAGS=-Werror])
AS_IF([test "$enable_sanitizers" = yes], [
  CHECK_CFLAGS="$CHECK_CFLAGS -fsanitize=address,undefined,float-cast-overflow"
  CHECK_CFLAGS="$CHECK_CFLAGS -fno-sanitize-recover=all -fno-omit-frame-pointer"],
  # Clang leaves a sanitizer's symbols for the program to define.
  [AC_SUBST([NO_UNDEFINED_LDFLAGS], [-Wl,-z,defs])])
AC_SUBST([CHECK_CFLAGS])

AC_CONFIG_FILES([Makefile])
AC_OUTPUT

AS_IF([test -n "$MISSING_FOR_TESTS"],
  [AC_MSG_NOTICE(['make check' also needs these Debian packages:$MISSING_FOR_TESTS])])
