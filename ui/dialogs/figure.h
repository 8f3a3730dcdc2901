/* Saving a chart as SVG. */
#pragma once

#include "research/figures/figures.h"
#include "ui/app.h"

/* As dialog_export_table, but the file gets the table's figure. */
void dialog_export_figure(App *app, const char *suggested_name, const Table *table,
                          Drawing *figure);
