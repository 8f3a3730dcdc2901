/* A paper's table as LaTeX. Its words are English in every language, as pdflatex needs. */
#include "base/table_latex.h"
#include "base/text.h"
#include "research/results_table.h"

static bool has_wide_characters(const Names *names) {
    for (int i = 0; i < names->count; i++)
        for (const char *at = names->text[i]; *at;)
            if (text_character_width(text_next(&at)) > 1)
                return true;
    return false;
}

static void add_cell(Buffer *out, const ResultsCell *cell) {
    if (!cell->fold_count) {
        buffer_add_text(out, " & --");
        return;
    }
    buffer_printf(out, cell->best ? " & $\\mathbf{%.4f}" : " & $%.4f", cell->mean);
    if (!isnan(cell->spread))
        buffer_printf(out, " \\pm %.4f", cell->spread);
    if (cell->corrected_p < 0.05)
        buffer_add_text(out, cell->corrected_p < 0.01 ? "^{**}" : "^{*}");
    buffer_add_text(out, "$");
    if (!cell->competes)
        buffer_printf(out, " (%d)", cell->fold_count);
}

static int folds_of(const ResultsTable *results, int dataset) {
    for (int model = 0; model < results->models.count; model++)
        if (results_cell(results, dataset, model)->competes)
            return results_cell(results, dataset, model)->fold_count;
    return 0;
}

static void add_caption(Buffer *out, const ResultsTable *results) {
    bool tested = false, partial = false;
    for (int i = 0; i < results->datasets.count * results->models.count; i++) {
        tested |= !isnan(results->cells[i].corrected_p);
        partial |= results->cells[i].fold_count && !results->cells[i].competes;
    }
    buffer_printf(out,
                  "\\caption{Test %s: mean $\\pm$ standard deviation over folds. The best is in "
                  "bold.",
                  results_metric_title(results));
    if (tested) {
        buffer_add_text(out, "\nStars mark a difference from ");
        if (results->against_best)
            buffer_add_text(out, "the best");
        else
            table_add_latex(out, results->models.text[results->reference[0]]);
        buffer_add_text(out, " by a two-sided paired $t$ test over folds,\nwith Holm's correction "
                             "within each dataset: $^{*}p<0.05$, $^{**}p<0.01$.");
    }
    if (partial)
        buffer_add_text(out, "\nA number in brackets counts the folds of a model that lacks some; "
                             "it is not compared.");
    buffer_add_text(out, "}\n");
}

static void add_float(Buffer *out, const ResultsTable *results) {
    buffer_add_text(out, "\\begin{table}[ht]\n\\centering\n");
    add_caption(out, results);
    buffer_add_text(out, "\\smallskip\n\\begin{tabular}{l");
    for (int dataset = 0; dataset < results->datasets.count; dataset++)
        buffer_add_text(out, "l");
    buffer_add_text(out, "}\n\\hline\nModel");
    for (int dataset = 0; dataset < results->datasets.count; dataset++) {
        buffer_add_text(out, " & ");
        table_add_latex(out, results->datasets.text[dataset]);
    }
    buffer_add_text(out, " \\\\\n\\hline\n");
    for (int model = 0; model < results->models.count; model++) {
        table_add_latex(out, results->models.text[model]);
        for (int dataset = 0; dataset < results->datasets.count; dataset++)
            add_cell(out, results_cell(results, dataset, model));
        buffer_add_text(out, " \\\\\n");
    }
    buffer_add_text(out, "\\hline\nFolds");
    for (int dataset = 0; dataset < results->datasets.count; dataset++)
        buffer_printf(out, folds_of(results, dataset) ? " & %d" : " & --",
                      folds_of(results, dataset));
    buffer_add_text(out, " \\\\\n\\hline\n\\end{tabular}\n\\end{table}\n");
}

bool results_table_latex(const ResultsTable *results, bool standalone, FILE *out, Error *error) {
    bool chinese = has_wide_characters(&results->models) || has_wide_characters(&results->datasets);
    Buffer text = {0};
    if (standalone)
        buffer_printf(&text, "\\documentclass{article}\n%s\\begin{document}\n",
                      chinese ? "\\usepackage[scheme=plain]{ctex} % compile with xelatex\n" : "");
    else if (chinese)
        buffer_add_text(&text, "% Its Chinese names need \\usepackage{ctex} and xelatex.\n");
    add_float(&text, results);
    if (standalone)
        buffer_add_text(&text, "\\end{document}\n");
    bool ok = buffer_ok(&text, error);
    if (ok)
        fputs(buffer_text(&text), out);
    buffer_free(&text);
    return ok;
}
