/* Every key of the workbench, for `ktlab keys` and the manual. */
#pragma once

#include "base/table.h"

/* Fills the columns pane, key, action and help. */
void keys_table(Table *table);
