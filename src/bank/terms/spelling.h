/* A bank's CellSpelling, once its terms have been changed. `bank` is the LoadedBank. */
#pragma once

/* A key that leads to no term is left out, and so is a term that an earlier one excludes. */
const char *cell_shown(void *bank, const char *stored);
const char *cell_stored(void *bank, const char *shown);
