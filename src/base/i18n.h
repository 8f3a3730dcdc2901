/* Marks text for translation: _() translates now, N_() only marks a constant. */
#pragma once

#include <libintl.h>

#define _(text) gettext(text)
#define N_(text) text
