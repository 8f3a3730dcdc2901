AC_INIT([ktlab], [0.2.0])
AC_CONFIG_SRCDIR([src/cli/main.c])
AC_CONFIG_AUX_DIR([build-aux])
AC_CONFIG_HEADERS([config.h])
AM_INIT_AUTOMAKE([foreign subdir-objects tar-ustar -Wall])
AM_SILENT_RULES([yes])

: "${CFLAGS=-O2 -g}"
AC_PROG_CC
AM_PROG_AR
AC_PROG_RANLIB
AC_PROG_LN_S
AC_SYS_LARGEFILE
m4_ifndef([PKG_PROG_PKG_CONFIG], [m4_fatal([install the Debian package pkg-config])])
PKG_PROG_PKG_CONFIG
AS_IF([test -z "$PKG_CONFIG"], [AC_MSG_ERROR([install the Debian package pkg-config])])

dnl KT_LIBRARY(pkg-config module, Debian package)
AC_DEFUN([KT_LIBRARY],
  [AC_MSG_CHECKING([for $1])
   PKG_CHECK_EXISTS([$1], [modules="$modules $1"; AC_MSG_RESULT([yes])],
                    [missing="$missing $2"; AC_MSG_RESULT([no])])])
modules= missing=
KT_LIBRARY([ncursesw], [libncurses-dev])
KT_LIBRARY([sqlite3], [libsqlite3-dev])
KT_LIBRARY([libcjson], [libcjson-dev])
KT_LIBRARY([libutf8proc], [libutf8proc-dev])
KT_LIBRARY([libxxhash], [libxxhash-dev])
KT_LIBRARY([zlib], [zlib1g-dev])
KT_LIBRARY([libzip], [libzip-dev])
KT_LIBRARY([expat], [libexpat1-dev])
KT_LIBRARY([freexl], [libfreexl-dev])
KT_LIBRARY([xlsxwriter], [libxlsxwriter-dev])
AC_SEARCH_LIBS([csv_parse], [csv], [], [missing="$missing libcsv-dev"])
dnl Some systems have no openblas.pc, and keep the header in a folder of its own. There the plain
dnl libopenblas is the single-threaded build, so libopenblasp is tried first.
PKG_CHECK_EXISTS([openblas], [modules="$modules openblas"],
  [AC_SEARCH_LIBS([openblas_get_parallel], [openblasp openblas], [],
                  [missing="$missing libopenblas-dev"])
   AC_CHECK_HEADER([openblas/cblas.h], [CPPFLAGS="$CPPFLAGS -I/usr/include/openblas"])])
AC_CHECK_PROG([MSGFMT], [msgfmt], [msgfmt])
AS_IF([test -z "$MSGFMT"], [missing="$missing gettext"])
AS_IF([test -n "$missing"], [AC_MSG_ERROR([install these Debian packages:$missing])])
PKG_CHECK_MODULES([DEPS], [$modules])
dnl xlsxwriter may bring in minizip's folder, whose zip.h would hide libzip's.
DEPS_CFLAGS=$(echo "$DEPS_CFLAGS" | sed 's|-I[[^ ]]*/minizip||g')
AC_SEARCH_LIBS([expf], [m])

dnl A single-threaded OpenBLAS has no locks, and gives wrong products when threads share it.
AC_MSG_CHECKING([whether threads may share OpenBLAS])
saved_libs=$LIBS LIBS="$DEPS_LIBS $LIBS"
AC_RUN_IFELSE([AC_LANG_PROGRAM([int openblas_get_parallel(void);], [return !openblas_get_parallel();])],
  [AC_MSG_RESULT([yes])],
  [AC_MSG_RESULT([no])
   AC_MSG_ERROR([this OpenBLAS is not safe from several threads; install libopenblas-pthread-dev])],
  [AC_MSG_RESULT([not known when cross-compiling])])
LIBS=$saved_libs

dnl The newer calls of POSIX.1-2024, and then those that src/base/system.c wraps.
AC_CHECK_FUNCS([memmem pipe2 qsort_r reallocarray vasprintf], [],
  [AC_MSG_ERROR([this C library lacks $ac_func, which POSIX.1-2024 has])])
AC_CHECK_FUNCS([fopencookie sched_getaffinity strverscmp])
AC_CHECK_HEADERS([sys/inotify.h])

dnl Only `make check` needs these, and they may be installed later.
PKG_CHECK_MODULES([CMOCKA], [cmocka], [],
  [CMOCKA_LIBS=-lcmocka; AC_MSG_NOTICE([the tests need the packages in packages/test.txt])])
AC_ARG_VAR([PYTHON], [a Python 3 with pytest and pyte, for the tests])
AS_IF([test -f /etc/debian_version], [: "${PYTHON=/usr/bin/python3}"])
AC_PATH_PROG([PYTHON], [python3], [python3], [/usr/bin:$PATH])

AC_ARG_VAR([EMULATOR], [when cross-compiling, the command that runs what is built])
AC_ARG_ENABLE([werror], [AS_HELP_STRING([--enable-werror], [treat warnings as errors])])
AS_IF([test "$enable_werror" = yes], [AC_SUBST([WERROR], [-Werror])])

AC_CONFIG_FILES([Makefile])
AC_OUTPUT
