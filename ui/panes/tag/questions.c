/* From the input to its questions, and from the selected one to everything shown about it. */
#include "text/readable.h"
#include "ui/panes/tag/tag.h"

enum { COLUMN_NUMBER, COLUMN_TEXT, COLUMN_MARKS, COLUMN_VERDICT, COLUMN_TERMS };
enum { SUMMARY_COLUMNS = 2 };

/* A sound question that is no word problem goes by its form. */
static const char *verdict_of(const Taxonomy *taxonomy, const Tagging *tagging) {
    if (tagging->verdict < 0 ||
        (tagging->verdict != VERDICT_AWP && result_leads_with_topics(taxonomy, tagging)))
        return tagging->form < 0 ? "" : term_name(&taxonomy->terms[tagging->form]);
    return tagging->verdict == VERDICT_AWP ? _("AWP")
                                           : term_name(&taxonomy->terms[tagging->verdict]);
}

/* A long paste stays quick, since only the rows on screen are tagged. */
static void summarise(Tag *tag, int row, const char *summary[SUMMARY_COLUMNS]) {
    const Taxonomy *taxonomy = tagger_taxonomy(tag->tagger);
    Arena *storage = &tag->summary_storage;
    Span span = tag->paper.questions.items[row].text;
    const char *text =
        arena_copy(storage, input_text(&tag->input) + span.start, span.end - span.start);
    Tagging *tagging = &tag->summary_tagging;
    Error error;
    if (!arena_ok(storage, &error) || !tagger_tag(tag->tagger, text, tagging, &error)) {
        summary[0] = _("not tagged");
        summary[1] = arena_text(storage, error.message);
        return;
    }
    Buffer terms = {0};
    TermList subjects = tagging->categories, topics = tagging->accepted[TERM_TOPIC];
    if (topics.count && (!subjects.count || taxonomy->terms[*subjects.terms].alone ||
                         result_leads_with_topics(taxonomy, tagging)))
        subjects = topics;
    example_describe(taxonomy, &(Example){.yes = subjects}, &terms);
    summary[0] = verdict_of(taxonomy, tagging);
    summary[1] = arena_text(storage, subjects.count ? buffer_text(&terms) : "");
    buffer_free(&terms);
}

static void cell_text(void *context, int row, int column, Buffer *out) {
    Tag *tag = context;
    Span span = tag->paper.questions.items[row].text;
    if (column == COLUMN_NUMBER) {
        buffer_add_text(out, tag->paper.questions.items[row].label);
    } else if (column == COLUMN_MARKS) {
        if (!isnan(tag->paper.questions.items[row].marks))
            buffer_printf(out, "%g", tag->paper.questions.items[row].marks);
    } else if (column == COLUMN_TEXT) {
        Buffer source = {0};
        buffer_add(&source, input_text(&tag->input) + span.start, span.end - span.start);
        readable_add(out, buffer_text(&source));
        buffer_free(&source);
    } else if (tag->tagger && tag->summaries) {
        const char **summary = tag->summaries + (size_t)row * SUMMARY_COLUMNS;
        if (!summary[0])
            summarise(tag, row, summary);
        if (summary[column - COLUMN_VERDICT])
            buffer_add_text(out, summary[column - COLUMN_VERDICT]);
    }
}

static Style cell_style(void *context UNUSED, int row UNUSED, int column) {
    return column == COLUMN_NUMBER || column == COLUMN_MARKS ? STYLE_DIM
           : column == COLUMN_TEXT                           ? STYLE_PLAIN
                                                             : STYLE_BOLD;
}

static void list_questions(Tag *tag) {
    static const ListColumn COLUMNS[] = {{"#", 4, true},
                                         {N_("question"), 0, false},
                                         {N_("worth"), 3, true},
                                         {N_("kind"), 11, false},
                                         {N_("about"), 0, false}};
    size_t count = tag->paper.questions.count;
    arena_reset(&tag->summary_storage);
    tag->summaries = ARENA_NEW(&tag->summary_storage, const char *, count *SUMMARY_COLUMNS + 1);
    list_set(&tag->list, (ListSource){COLUMNS, COUNT_OF(COLUMNS), (int)count, tag, cell_text,
                                      .style = cell_style});
}

int tag_question_at_cursor(const Tag *tag) {
    int at = 0;
    while (at + 1 < (int)tag->paper.questions.count &&
           (size_t)tag->paper.questions.items[at + 1].text.start <= tag->input.cursor)
        at++;
    return at;
}

void tag_highlight(Tag *tag) {
    int term = tag->focus == TAG_RESULT ? result_selected_term(&tag->result) : -1;
    tag->highlight_count =
        tag->tagged ? tagger_highlights(tag->tagger, &tag->tagging, term, tag->highlights) : 0;
}

static bool tag_selected(Tag *tag, Error *error) {
    Span span = tag->paper.questions.items[tag->selected].text;
    buffer_add(&tag->text, input_text(&tag->input) + span.start, span.end - span.start);
    if (!buffer_ok(&tag->text, error) ||
        !tagger_tag(tag->tagger, tag->text.bytes, &tag->tagging, error))
        return false;
    tag->tagged = !tag->tagging.empty;
    if (!tag->tagged || !tag->library)
        return true;
    int found =
        similar_find(tag->library->index, tag->text.bytes, -1, tag->nearest, MOST_NEAREST, error);
    tag->nearest_count = MAX(found, 0);
    return found >= 0;
}

void tag_select(App *app, Tag *tag, int question) {
    tag->selected = question;
    list_select(&tag->list, question);
    buffer_truncate(&tag->text, 0);
    tag->tagged = false;
    tag->nearest_count = tag->nearest_top = 0;
    if (tag->tagger && tag->paper.questions.count)
        tag->failed = !tag_selected(tag, &tag->failure);
    result_set(&tag->result, tag->tagged ? tag->tagger : NULL, &tag->tagging);
    tag_highlight(tag);
    TermList subjects =
        tag->tagged ? tagging_subjects(&tag->tagging, tag->subjects) : (TermList){0};
    solvers_ask(app, &tag->solvers, tag->chosen_tagger.shown, tag->tagged ? &subjects : NULL);
}

void tag_text_changed(App *app, Tag *tag) {
    tag->failed = !paste_split(input_text(&tag->input), &tag->paper, &tag->failure);
    if (tag->failed)
        tag->paper.questions.count = 0;
    Span title = tag->failed ? (Span){0} : tag->paper.title;
    size_t size = (size_t)(title.end - title.start) < sizeof tag->title
                      ? (size_t)(title.end - title.start)
                      : 0;
    snprintf(tag->title, sizeof tag->title, "%.*s", (int)size,
             input_text(&tag->input) + title.start);
    list_questions(tag);
    if (tag->focus == TAG_QUESTIONS && tag->paper.questions.count < 2)
        tag->focus = TAG_INPUT;
    tag_select(app, tag, tag_question_at_cursor(tag));
}
