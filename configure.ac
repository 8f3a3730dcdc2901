AC_INIT([ktlab], [0.1.0])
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
KT_LIBRARY([openblas], [libopenblas-dev])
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
AC_CHECK_PROG([MSGFMT], [msgfmt], [msgfmt])
AS_IF([test -z "$MSGFMT"], [missing="$missing gettext"])
AS_IF([test -n "$missing"], [AC_MSG_ERROR([install these Debian packages:$missing])])
PKG_CHECK_MODULES([DEPS], [$modules])
AC_SEARCH_LIBS([expf], [m])

dnl Only `make check` needs these, and they may be installed later.
PKG_CHECK_MODULES([CMOCKA], [cmocka], [],
  [CMOCKA_LIBS=-lcmocka; AC_MSG_NOTICE([the tests need the packages in packages/test.txt])])
AC_ARG_VAR([PYTHON], [a Python 3 with pytest and pyte, for the tests])
AS_IF([test -f /etc/debian_version], [: "${PYTHON=/usr/bin/python3}"])
AC_PATH_PROG([PYTHON], [python3], [python3], [/usr/bin:$PATH])

AC_ARG_ENABLE([werror], [AS_HELP_STRING([--enable-werror], [treat warnings as errors])])
AS_IF([test "$enable_werror" = yes], [AC_SUBST([WERROR], [-Werror])])

AC_CONFIG_FILES([Makefile])
AC_OUTPUT
