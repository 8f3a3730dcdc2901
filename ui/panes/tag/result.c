#include "ui/panes/tag/result.h"

#include "ui/pane.h"
#include "ui/widgets/chart.h"

#include <stdlib.h>

#define NEGLIGIBLE 0.005f /* shows as 0% */

enum { COLUMN_NAME, COLUMN_BAR, COLUMN_PERCENT };
enum { ROOMY_ROWS = 24, ROOMY_COLUMNS = 50, FEW_TERMS = 3, MANY_TERMS = 8 };

static void add(Result *result, const char *mark, const char *name, ResultRow row) {
    row.text = arena_printf(&result->storage, "%s%s", mark, name);
    result->storage.failed |= !row.text || !ARRAY_PUSH(result->rows, row);
}

static const char *tick(bool yes) {
    return yes ? glyph("✓ ", "+ ") : glyph("✗ ", "x ");
}

bool result_leads_with_topics(const Taxonomy *taxonomy, const Tagging *tagging) {
    TermList headline = tagging_headline(taxonomy, tagging);
    return headline.count && taxonomy->terms[*headline.terms].kind == TERM_TOPIC;
}

static void add_verdict(Result *result) {
    const Term *terms = tagger_taxonomy(result->tagger)->terms;
    const Tagging *tagging = result->tagging;
    const float *probability = tagging->probability;
    int verdict = tagging->verdict;
    if (verdict == VERDICT_AWP) {
        add(result, tick(true), term_name(&terms[verdict]),
            (ResultRow){NULL, -1, probability[verdict], STYLE_GOOD | STYLE_BOLD});
    } else {
        add(result, tick(false), _("Not an AWP, because:"),
            (ResultRow){NULL, -1, 1 - probability[VERDICT_AWP], STYLE_BAD | STYLE_BOLD});
        add(result, "  ", term_name(&terms[verdict]),
            (ResultRow){NULL, verdict, probability[verdict], STYLE_BAD});
    }
    for (int i = 0; i < tagging->part_count; i++) {
        const TaggedPart *part = &tagging->parts[i];
        bool awp = part->verdict == VERDICT_AWP;
        char number[24];
        snprintf(number, sizeof number, "  (%d) ", i + 1);
        add(result, number, awp ? _("AWP") : term_name(&terms[part->verdict]),
            (ResultRow){NULL, -1, part->probability, awp ? STYLE_GOOD : STYLE_BAD});
    }
}

static bool is_listed(const Result *result, size_t from, int term) {
    for (size_t row = from; row < result->rows.count; row++)
        if (result->rows.items[row].term == term)
            return true;
    return false;
}

/* The accepted terms, then the likeliest others until there are `least`. */
static void add_kind(Result *result, TermKind kind, TermList accepted, int least) {
    const Taxonomy *taxonomy = tagger_taxonomy(result->tagger);
    const float *probability = result->tagging->probability;
    int from = taxonomy->first[kind], to = taxonomy->first[kind + 1];
    size_t heading = result->rows.count;
    if (from < to)
        add(result, "", term_kind_name(kind),
            (ResultRow){NULL, -1, NAN, STYLE_DIM | STYLE_UNDERLINE});
    if (from < to && !accepted.count && least)
        add(result, "  ", _("none fits"), (ResultRow){NULL, -1, NAN, STYLE_PLAIN});
    for (int i = 0; i < accepted.count; i++) {
        int term = accepted.terms[i], parent = taxonomy->terms[term].parent;
        if (parent >= 0 && !is_listed(result, heading, parent))
            add(result, "", term_name(&taxonomy->terms[parent]),
                (ResultRow){NULL, parent, probability[parent], STYLE_PLAIN});
        add(result, tick(true), term_name(&taxonomy->terms[term]),
            (ResultRow){NULL, term, probability[term], STYLE_BOLD});
    }
    for (int shown = accepted.count; shown < least; shown++) {
        int best = -1;
        for (int term = from; term < to; term++)
            if ((best < 0 || probability[term] > probability[best]) &&
                taxonomy_is_leaf(taxonomy, term) && !is_listed(result, heading, term))
                best = term;
        if (best < 0 || (shown >= FEW_TERMS && probability[best] < NEGLIGIBLE))
            return;
        add(result, "  ", term_name(&taxonomy->terms[best]),
            (ResultRow){NULL, best, probability[best], STYLE_DIM});
    }
}

static void add_form(Result *result) {
    const Tagging *tagging = result->tagging;
    const char *form =
        tagging->form < 0 ? "" : term_name(&tagger_taxonomy(result->tagger)->terms[tagging->form]);
    char grade[64] = "";
    if (tagging->grade)
        snprintf(grade, sizeof grade, _("grade %d"), tagging->grade);
    const char *joined = *form && *grade ? arena_printf(&result->storage, "%s, ", form) : form;
    if (joined && (*form || *grade))
        add(result, joined, grade, (ResultRow){NULL, -1, NAN, STYLE_ACCENT});
}

static void add_rows(Result *result) {
    const Tagging *tagging = result->tagging;
    const Taxonomy *taxonomy = tagger_taxonomy(result->tagger);
    int many = result->roomy ? MANY_TERMS : FEW_TERMS;
    if (result_leads_with_topics(taxonomy, tagging) && tagging->verdict != VERDICT_AWP) {
        add_form(result);
        add_kind(result, TERM_TOPIC, tagging->accepted[TERM_TOPIC], many);
        if (tagging->categories.count)
            add_kind(result, TERM_CATEGORY, tagging->categories, 0);
        if (tagging->verdict >= 0)
            add(result, _("Not an AWP: "), term_name(&taxonomy->terms[tagging->verdict]),
                (ResultRow){NULL, tagging->verdict, NAN, STYLE_DIM});
        return;
    }
    if (tagging->verdict >= 0)
        add_verdict(result);
    add_kind(result, TERM_CATEGORY, tagging->categories,
             result->roomy || !taxonomy->levels[TERM_TOPIC] ? many : 1);
    add_kind(result, TERM_TOPIC, tagging->accepted[TERM_TOPIC], result->roomy ? FEW_TERMS : 1);
    if (tagging->verdict <= VERDICT_AWP)
        add_kind(result, TERM_LABEL, tagging->labels, result->roomy ? FEW_TERMS : 0);
    add_form(result);
}

static void cell_text(void *context, int row, int column, Buffer *out) {
    const ResultRow *shown = &((Result *)context)->rows.items[row];
    if (column == COLUMN_NAME)
        buffer_add_text(out, shown->text);
    else if (column == COLUMN_PERCENT && !isnan(shown->probability))
        buffer_printf(out, "%.0f%%", MIN(99, 100 * shown->probability));
}

static Style cell_style(void *context, int row, int column UNUSED) {
    return ((Result *)context)->rows.items[row].style;
}

static bool draw_cell(void *context, int row, int column, Rect cell) {
    const ResultRow *shown = &((Result *)context)->rows.items[row];
    if (column != COLUMN_BAR || isnan(shown->probability))
        return false;
    chart_bar(cell, shown->style == STYLE_BOLD ? STYLE_ACCENT : shown->style, shown->probability);
    return true;
}

static void fill(Result *result) {
    static const ListColumn COLUMNS[2][3] = {{{0}, {NULL, 8, false}, {NULL, 3, true}},
                                             {{0}, {NULL, 16, false}, {NULL, 3, true}}};
    arena_reset(&result->storage);
    result->rows.count = 0;
    if (result->tagger)
        add_rows(result);
    list_set(&result->list, (ListSource){COLUMNS[result->roomy], 3, (int)result->rows.count, result,
                                         cell_text, .style = cell_style, .draw = draw_cell});
}

void result_set(Result *result, const Tagger *tagger, const Tagging *tagging) {
    result->tagger = tagger;
    result->tagging = tagging;
    fill(result);
}

void result_draw(Result *result, Rect area, bool focused) {
    bool roomy = area.height >= ROOMY_ROWS && area.width >= ROOMY_COLUMNS;
    if (roomy != result->roomy) {
        result->roomy = roomy;
        fill(result);
    }
    if (!focused)
        result->list.cursor = 0;
    list_draw(&result->list, area, focused);
}

int result_selected_term(const Result *result) {
    int row = list_row(&result->list);
    return row < 0 ? -1 : result->rows.items[row].term;
}

void result_free(Result *result) {
    list_free(&result->list);
    free(result->rows.items);
    arena_free(&result->storage);
}
