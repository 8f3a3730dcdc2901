#include "tag/describe.h"

#include "base/i18n.h"
#include "base/numeric.h"
#include "base/text.h"

#include <stdlib.h>

enum { HEADING_WIDTH = 12 };

static void add_span(Buffer *out, const char *text, Span span,
                     void (*add)(Buffer *, const char *)) {
    char *piece = strndup(text + span.start, MAX(span.end - span.start, 0));
    if (piece)
        add(out, piece);
    out->failed |= !piece;
    free(piece);
}

static void add_words(const Tagger *tagger, Tagging *tagging, const char *text,
                      void (*add)(Buffer *, const char *), const char *joint, Buffer *out) {
    Highlight highlights[MOST_HIGHLIGHTS];
    int count = tagger_highlights(tagger, tagging, -1, highlights);
    for (int i = 0; i < count; i++) {
        buffer_add_text(out, i ? joint : "");
        add_span(out, text, highlights[i].span, add);
    }
}

/* As "%.3f", which would take a third of a batch's time. */
static void add_probability(Buffer *out, float p) {
    int n = (int)(p * 1000 + 0.5f);
    char digits[] = {(char)('0' + n / 1000), '.', (char)('0' + n / 100 % 10),
                     (char)('0' + n / 10 % 10), (char)('0' + n % 10)};
    buffer_add(out, digits, sizeof digits);
}

static void add_json_ids(const Term *terms, TermList list, Buffer *out) {
    for (int i = 0; i < list.count; i++) {
        buffer_add(out, ",", i > 0);
        buffer_add_text(out, terms[list.terms[i]].quoted_id);
    }
}

static void add_json_probability(const Term *terms, const Tagging *tagging, int term, int *written,
                                 Buffer *out) {
    buffer_add(out, ",", (*written)++ > 0);
    buffer_add_text(out, terms[term].quoted_id);
    buffer_add(out, ":", 1);
    add_probability(out, tagging->probability[term]);
}

static void add_json_probabilities(const Taxonomy *taxonomy, const Tagging *tagging,
                                   bool every_term, Buffer *out) {
    const TermList given[] = {tagging->accepted[TERM_VERDICT],
                              tagging->categories,
                              tagging->labels,
                              tagging->topics,
                              tagging->points,
                              tagging->accepted[TERM_FORM]};
    int written = 0;
    for (int term = 0; every_term && !tagging->empty && term < taxonomy->count; term++)
        add_json_probability(taxonomy->terms, tagging, term, &written, out);
    for (int list = 0; !every_term && list < COUNT_OF(given); list++)
        for (int i = 0; i < given[list].count; i++)
            add_json_probability(taxonomy->terms, tagging, given[list].terms[i], &written, out);
}

static void add_json_parts(const Term *terms, const Tagging *tagging, const char *text,
                           Buffer *out) {
    for (int i = 0; i < tagging->part_count; i++) {
        const TaggedPart *part = &tagging->parts[i];
        buffer_add_text(out, i ? ",{\"text\":" : ",\"parts\":[{\"text\":");
        add_span(out, text, part->span, text_add_json);
        buffer_printf(out, ",\"verdict\":%s,\"probability\":", terms[part->verdict].quoted_id);
        add_probability(out, part->probability);
        buffer_add_text(out, i + 1 < tagging->part_count ? "}" : "}]");
    }
}

void describe_json(const Tagger *tagger, Tagging *tagging, const char *text, Detail detail,
                   Buffer *out) {
    const Taxonomy *taxonomy = tagger_taxonomy(tagger);
    buffer_add_text(out, tagging->verdict < 0 ? "\"verdict\":null" : "\"verdict\":");
    add_json_ids(taxonomy->terms, tagging->accepted[TERM_VERDICT], out);
    buffer_add_text(out, ",\"categories\":[");
    add_json_ids(taxonomy->terms, tagging->categories, out);
    buffer_add_text(out, "],\"labels\":[");
    add_json_ids(taxonomy->terms, tagging->labels, out);
    buffer_add_text(out, "],\"topics\":[");
    add_json_ids(taxonomy->terms, tagging->topics, out);
    buffer_add_text(out, "],\"points\":[");
    add_json_ids(taxonomy->terms, tagging->points, out);
    buffer_add_text(out, tagging->form < 0 ? "],\"form\":null" : "],\"form\":");
    add_json_ids(taxonomy->terms, tagging->accepted[TERM_FORM], out);
    buffer_add_text(out, tagging->grade ? ",\"grade\":" : ",\"grade\":null");
    if (tagging->grade)
        text_add_integer(out, tagging->grade, 1);
    buffer_add_text(out, ",\"probabilities\":{");
    add_json_probabilities(taxonomy, tagging, detail.every_term, out);
    buffer_add_text(out, "}");
    add_json_parts(taxonomy->terms, tagging, text, out);
    if (detail.words) {
        buffer_add_text(out, ",\"words\":[");
        add_words(tagger, tagging, text, text_add_json, ",", out);
        buffer_add_text(out, "]");
    }
}

static void add_heading(Buffer *out, const char *heading) {
    buffer_printf(out, "  %s%*s", heading, MAX(HEADING_WIDTH - text_width(heading), 1), "");
}

/* A term of a tree follows its parent's name, which it may need to make sense. */
static void add_named(Buffer *out, const Taxonomy *taxonomy, int number, float p) {
    const Term *term = &taxonomy->terms[number];
    if (term->parent >= 0) {
        text_add_visible(out, term_name(&taxonomy->terms[term->parent]));
        buffer_add_text(out, PATH_JOINT);
    }
    text_add_visible(out, term_name(term));
    buffer_printf(out, " %.0f%%", MIN(100 * p, 99));
}

static void add_text_kind(const Taxonomy *taxonomy, const Tagging *tagging, TermKind kind,
                          bool every_term, Buffer *out) {
    TermList list = tagging->accepted[kind];
    /* Only a word problem is expected to have a category, and nothing need have a label. */
    bool expected =
        kind == TERM_TOPIC || (kind == TERM_CATEGORY && tagging->verdict <= VERDICT_AWP);
    if (list.count || (taxonomy->levels[kind] && (expected || every_term))) {
        add_heading(out, term_kind_name(kind));
        for (int i = 0; i < list.count; i++) {
            buffer_add_text(out, i ? "; " : "");
            add_named(out, taxonomy, list.terms[i], tagging->probability[list.terms[i]]);
        }
        buffer_printf(out, "%s\n", list.count ? "" : _("none"));
    }
    for (int term = taxonomy->first[kind]; every_term && term < taxonomy->first[kind + 1]; term++) {
        if (term_list_has(list, term))
            continue;
        add_heading(out, "");
        buffer_add_text(out, "(");
        add_named(out, taxonomy, term, tagging->probability[term]);
        buffer_add_text(out, ")\n");
    }
}

void describe_text(const Tagger *tagger, Tagging *tagging, const char *text, Detail detail,
                   Buffer *out) {
    const Taxonomy *taxonomy = tagger_taxonomy(tagger);
    if (tagging->empty) {
        buffer_printf(out, "  %s\n", _("There is no text to tag."));
        return;
    }
    add_text_kind(taxonomy, tagging, TERM_TOPIC, detail.every_term, out);
    add_text_kind(taxonomy, tagging, TERM_FORM, detail.every_term, out);
    if (tagging->grade) {
        add_heading(out, _("Grade"));
        buffer_printf(out, "%d\n", tagging->grade);
    }
    /* That a sound calculation is no word problem goes without saying. */
    TermList headline = tagging_headline(taxonomy, tagging);
    bool plain =
        tagging->verdict > VERDICT_AWP && taxonomy->terms[*headline.terms].kind == TERM_TOPIC;
    for (int kind = plain && !detail.every_term; kind < TERM_TOPIC; kind++)
        add_text_kind(taxonomy, tagging, kind, detail.every_term, out);
    for (int i = 0; i < tagging->part_count; i++) {
        const TaggedPart *part = &tagging->parts[i];
        add_heading(out, i ? "" : _("Parts"));
        add_span(out, text, part->span, text_add_visible);
        buffer_add_text(out, "  ");
        add_named(out, taxonomy, part->verdict, part->probability);
        buffer_add_text(out, "\n");
    }
    if (detail.words) {
        add_heading(out, _("Words"));
        add_words(tagger, tagging, text, text_add_visible, " | ", out);
        buffer_add_text(out, "\n");
    }
}

void describe_columns(const Tagger *tagger, Detail detail, Table *table) {
    static const Column COLUMNS[] = {{"verdict", 0},     {"categories", 0}, {"labels", 0},
                                     {"probability", 3}, {"topics", 0},     {"points", 0},
                                     {"form", 0},        {"grade", 0},      {"words", 0}};
    const Taxonomy *taxonomy = tagger_taxonomy(tagger);
    table_columns(table, COLUMNS, COUNT_OF(COLUMNS) - !detail.words);
    for (int term = 0; detail.every_term && term < taxonomy->count; term++)
        table_columns(table, &(Column){taxonomy->terms[term].id, 3}, 1);
}

static void add_grade(Table *table, int grade) {
    if (grade)
        table_integer(table, grade);
    else
        table_text(table, NULL);
}

static void add_list_cell(const Taxonomy *taxonomy, TermList list, Buffer *cell, Table *table) {
    term_list_format(taxonomy, list, cell);
    table_text(table, buffer_text(cell));
    buffer_truncate(cell, 0);
}

void describe_cells(const Tagger *tagger, Tagging *tagging, const char *text, Detail detail,
                    Table *table) {
    const Taxonomy *taxonomy = tagger_taxonomy(tagger);
    Buffer cell = {0};
    for (int kind = 0; kind < TERM_TOPIC; kind++)
        add_list_cell(taxonomy, tagging->accepted[kind], &cell, table);
    TermList first = tagging->accepted[tagging->verdict < 0 ? TERM_CATEGORY : TERM_VERDICT];
    table_real(table, first.count ? tagging->probability[*first.terms] : NAN);
    add_list_cell(taxonomy, tagging->topics, &cell, table);
    add_list_cell(taxonomy, tagging->points, &cell, table);
    add_list_cell(taxonomy, tagging->accepted[TERM_FORM], &cell, table);
    add_grade(table, tagging->grade);
    if (detail.words) {
        add_words(tagger, tagging, text, buffer_add_text, " | ", &cell);
        table_text(table, buffer_text(&cell));
    }
    for (int term = 0; detail.every_term && term < taxonomy->count; term++)
        table_real(table, tagging->empty ? NAN : tagging->probability[term]);
    table->failed |= cell.failed;
    buffer_free(&cell);
}

void describe_terms(const Tagger *tagger, Table *table) {
    static const Column COLUMNS[] = {{"kind", 0},    {"id", 0},        {"english", 0},
                                     {"chinese", 0}, {"threshold", 2}, {"further", 2},
                                     {"parent", 0},  {"grade", 0}};
    const Taxonomy *taxonomy = tagger_taxonomy(tagger);
    table_columns(table, COLUMNS, COUNT_OF(COLUMNS));
    for (int number = 0; number < taxonomy->count; number++) {
        const Term *term = &taxonomy->terms[number];
        bool is_reason = term->kind == TERM_VERDICT && number != VERDICT_AWP;
        table_text(table, term_kind_key(term->kind));
        table_text(table, term->id);
        table_text(table, term->english);
        table_text(table, term->chinese);
        table_real(table, is_reason ? NAN : tagger_threshold(tagger, number));
        table_real(table, term->group >= 0 && term->kind != TERM_LABEL
                              ? NAN
                              : tagger_further_threshold(tagger, number));
        table_text(table, term->parent < 0 ? NULL : taxonomy->terms[term->parent].id);
        add_grade(table, term->grade);
    }
}
