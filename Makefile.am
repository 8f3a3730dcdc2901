AM_CPPFLAGS = -D_GNU_SOURCE -I$(srcdir)/src -I$(srcdir) $(DEPS_CFLAGS) \
	-DPKGDATADIR='"$(pkgdatadir)"'
AM_CFLAGS = -std=c11 -pthread -Wall -Wextra -Wshadow $(WERROR) \
	-fopenmp-simd -fno-math-errno -fno-trapping-math -ffp-contract=fast

ARFLAGS = cr

bin_PROGRAMS = ktlab
noinst_LIBRARIES = libengine.a libui.a
check_LIBRARIES = libtesting.a

ktlab_SOURCES = src/cli/main.c $(verb_sources)
ktlab_LDADD = libui.a libengine.a $(DEPS_LIBS)
LDADD = libtesting.a libui.a libengine.a $(DEPS_LIBS) $(CMOCKA_LIBS)

# Each folder adds its own files to these lists.
verb_sources =
libengine_a_SOURCES =
libui_a_SOURCES =
libtesting_a_SOURCES =
check_PROGRAMS =
EXTRA_PROGRAMS =
dist_man_MANS =
dist_pkgdata_DATA =
CLEANFILES = $(EXTRA_PROGRAMS)
EXTRA_DIST = quickstart packages debian pyproject.toml .ci .clang-format .clang-tidy \
	tests/check tests/conftest.py tests/insight_measures.py tests/release tests/package tests/arm64 \
	tests/cli tests/screen tests/bench tests/fuzz

include make/base.am
include make/text.am
include make/nn.am
include make/data.am
include make/store.am
include make/formats.am
include make/measure.am
include make/trace.am
include make/tag.am
include make/bank.am
include make/insight.am
include make/simulate.am
include make/research.am
include make/app.am
include make/cli.am
include make/ui.am
include make/locale.am
include make/install.am
include make/tests.am

# A program that is not installed finds its data beside itself.
all-local:
	@test -e data || $(LN_S) $(srcdir)/data data

distclean-local:
	test ! -L data || rm data

check-local: all ktlab-faulty $(check_PROGRAMS)
	@KTLAB=$(abs_builddir)/ktlab $(PYTHON) $(srcdir)/tests/check $(check_PROGRAMS)
