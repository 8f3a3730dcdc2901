#include "ui/panes/review/editor.h"

#include "text/readable.h"
#include "ui/pane.h"
#include "ui/widgets/list.h"

enum { WIDEST = 150, TALLEST_LIST = 24, MOST_TEXT_ROWS = 6, NARROWEST_LIST = 24 };

typedef struct Editor Editor;

typedef struct {
    Editor *editor;
    int *terms; /* by row: those ticked at the start, those suggested, and the rest */
    int pinned; /* rows before the rest. A tree has those terms in their places too */
    bool touched;
    List list;
} Choices;

struct Editor {
    LabelEdit editing;
    LoadedBank loaded;
    Example start, suggested;
    bool *ticked; /* by term */
    Choices choices[TERM_KINDS];
    Rect parts[TERM_KINDS];
    int focus, longest;
    Error problem;
    Arena storage;
};

/* What the filter searches: the term's names in both languages, its aliases and its ancestors. */
static void cell_text(void *context, int row, int column UNUSED, Buffer *out) {
    const Choices *choices = context;
    const Taxonomy *taxonomy = choices->editor->loaded.taxonomy;
    const Term *term = &taxonomy->terms[choices->terms[row]];
    taxonomy_add_path(taxonomy, choices->terms[row], out);
    buffer_printf(out, " %s %s", term->english, term->chinese);
    for (int i = 0; i < term->alias_count; i++)
        buffer_printf(out, " %s", term->aliases[i]);
}

/* A term that is shown away from its place in the tree has its parent after it. */
static bool draw_cell(void *context, int row, int column UNUSED, Rect cell) {
    const Choices *choices = context;
    const Editor *editor = choices->editor;
    int number = choices->terms[row];
    const Term *terms = editor->loaded.taxonomy->terms, *term = &terms[number];
    bool in_place = row >= choices->pinned && !choices->list.filter.text.size;
    draw_span(&cell, editor->ticked[number] ? STYLE_GOOD | STYLE_BOLD : STYLE_PLAIN, "[%c]%c%*s%s",
              editor->ticked[number] ? 'x' : ' ',
              term_list_has(editor->suggested.yes, number) ? '*' : ' ',
              in_place ? 2 * term->level : 0, "", term_name(term));
    if (!in_place && term->parent >= 0)
        draw_span(&cell, STYLE_DIM, " (%s)", term_name(&terms[term->parent]));
    return true;
}

static void set_tick(Editor *editor, int term, bool on) {
    editor->choices[editor->loaded.taxonomy->terms[term].kind].touched |=
        editor->ticked[term] != on;
    editor->ticked[term] = on;
}

/* Only an AWP has labels. */
static bool is_reason_against(const Taxonomy *taxonomy, int reason, int label) {
    return reason != VERDICT_AWP && taxonomy->terms[reason].kind == TERM_VERDICT &&
           taxonomy->terms[label].kind == TERM_LABEL;
}

static void toggle(Editor *editor, int term) {
    const Taxonomy *taxonomy = editor->loaded.taxonomy;
    set_tick(editor, term, !editor->ticked[term]);
    for (int other = 0; editor->ticked[term] && other < taxonomy->count; other++)
        if (other != term &&
            (taxonomy_within(taxonomy, term, other) || taxonomy_within(taxonomy, other, term) ||
             taxonomy_excludes(taxonomy, term, other) || is_reason_against(taxonomy, term, other) ||
             is_reason_against(taxonomy, other, term)))
            set_tick(editor, other, false);
}

static void save(App *app, Editor *editor) {
    const Taxonomy *taxonomy = editor->loaded.taxonomy;
    int terms[MOST_TERMS];
    Example ticked = {.yes.terms = terms, .complete = {false, true, true, true, true}};
    for (int term = 0; term < taxonomy->count; term++)
        if (editor->ticked[term])
            terms[ticked.yes.count++] = term;
    Labels labels = bank_labels(&editor->loaded, &ticked);
    Labels start = bank_labels(&editor->loaded, &editor->start);
    for (int kind = 0; kind < TERM_KINDS; kind++)
        if (!editor->choices[kind].touched)
            labels.cell[kind] = start.cell[kind];
    if (bank_ok(&editor->loaded, &editor->problem) &&
        editor->editing.saved(app, editor->editing.context, &labels, &editor->problem))
        dialog_close(app, editor);
}

static bool key(App *app, void *self, const Key *pressed) {
    Editor *editor = self;
    *editor->problem.message = '\0';
    List *list = &editor->choices[editor->focus].list;
    int32_t code = list->filtering ? pressed->code : key_motion(pressed);
    int step = code == K_RIGHT || code == K_TAB       ? 1
               : code == K_LEFT || code == K_BACK_TAB ? TERM_KINDS - 1
                                                      : 0;
    if (step) {
        do
            editor->focus = (editor->focus + step) % TERM_KINDS;
        while (!editor->choices[editor->focus].terms);
        return true;
    }
    pane_focus_key(&editor->focus, editor->parts, TERM_KINDS, pressed); /* by the mouse */
    Choices *choices = &editor->choices[editor->focus];
    list = &choices->list;
    if (code == K_ENTER && !list->filtering) {
        save(app, editor);
        return true;
    }
    bool ticks = code == (list->filtering ? K_ENTER : ' ');
    ListResult result = ticks ? LIST_OPENED : list_key(list, pressed);
    bool clicked = code == K_CLICK && result >= LIST_MOVED;
    if ((ticks || clicked) && list->count) {
        int row = list_row(list);
        toggle(editor, choices->terms[row]);
        list_clear_filter(list);
        list_select(list, row);
    }
    return result != LIST_IGNORED;
}

/* A tree takes the room of two lists. */
static int share_of(const Editor *editor, int kind) {
    return MIN(editor->loaded.taxonomy->levels[kind], 2);
}

/* Shows as many kinds as fit, with the focus among them, and names the others. */
static void draw_lists(Editor *editor, Rect area, Rect note) {
    int room = MAX(area.width / NARROWEST_LIST, 2), first = editor->focus, end = first + 1,
        shares = share_of(editor, first);
    if (first && shares + share_of(editor, first - 1) <= room)
        shares += share_of(editor, --first);
    for (; end < TERM_KINDS && shares + share_of(editor, end) <= room; end++)
        shares += share_of(editor, end);
    for (; first && shares + share_of(editor, first - 1) <= room; first--)
        shares += share_of(editor, first - 1);
    Buffer hidden = {0};
    for (int kind = 0; kind < TERM_KINDS; kind++) {
        int share = share_of(editor, kind);
        editor->parts[kind] = (Rect){0};
        if (share && (kind < first || kind >= end))
            buffer_printf(&hidden, " %s %s", kind < first ? glyph("←", "<") : glyph("→", ">"),
                          term_kind_name(kind));
        if (!share || kind < first || kind >= end)
            continue;
        editor->parts[kind] = rect_cut_left(&area, area.width * share / shares);
        shares -= share;
        list_draw_boxed(&editor->choices[kind].list, editor->parts[kind], term_kind_name(kind),
                        editor->focus == kind);
    }
    if (!*editor->problem.message)
        draw_right(note, STYLE_ACCENT, buffer_text(&hidden));
    buffer_free(&hidden);
}

static void draw(App *app, void *self, Rect screen) {
    Editor *editor = self;
    int width = MIN(screen.width - 2, WIDEST);
    int text_rows =
        MIN(wrap_height(editor->editing.text, width - 2), MIN(MOST_TEXT_ROWS, screen.height / 4));
    Rect area = dialog_frame(screen, editor->editing.title, width,
                             text_rows + MIN(editor->longest, TALLEST_LIST) + 3);
    draw_wrapped(rect_inset(rect_cut_top(&area, text_rows), 1, 0), STYLE_PLAIN,
                 editor->editing.text);
    Rect note = rect_inset(rect_cut_bottom(&area, 1), 1, 0);
    if (*editor->problem.message)
        draw_text(note, STYLE_BAD | STYLE_BOLD, editor->problem.message);
    else if (editor->suggested.yes.count)
        draw_text(note, STYLE_DIM, _("* marks the model's suggestion."));
    draw_lists(editor, area, note);
    app_hints(app, editor->choices[editor->focus].list.filtering
                       ? _("Enter tick  Esc back")
                       : _("Space tick  Tab column  / find  Enter save  Esc cancel"));
}

static void release(void *self) {
    Editor *editor = self;
    for (int kind = 0; kind < TERM_KINDS; kind++)
        list_free(&editor->choices[kind].list);
    bank_close(&editor->loaded);
    arena_free(&editor->storage);
}

static bool has_kind(const Taxonomy *taxonomy, TermList terms, TermKind kind) {
    for (int i = 0; i < terms.count; i++)
        if (taxonomy->terms[terms.terms[i]].kind == kind)
            return true;
    return false;
}

static void list_terms(Editor *editor, TermKind kind) {
    static const ListColumn COLUMN = {0};
    const Taxonomy *taxonomy = editor->loaded.taxonomy;
    int from = taxonomy->first[kind], to = taxonomy->first[kind + 1], rows = 0;
    Choices *choices = &editor->choices[kind];
    choices->editor = editor;
    if (from == to || !(choices->terms = ARENA_NEW(&editor->storage, int, 2 * (size_t)(to - from))))
        return;
    for (int rank = 0; rank < 3; rank++) {
        choices->pinned = rows;
        for (int term = from; term < to; term++)
            if ((rank == 2 && taxonomy->levels[kind] > 1) ||
                rank == (editor->ticked[term]                         ? 0
                         : term_list_has(editor->suggested.yes, term) ? 1
                                                                      : 2))
                choices->terms[rows++] = term;
    }
    list_set(&choices->list, (ListSource){&COLUMN, 1, rows, choices, cell_text, .draw = draw_cell});
    /* It opens on the topics of a question that has those and no category. */
    if (!editor->longest || kind == TERM_CATEGORY ||
        (kind == TERM_TOPIC && has_kind(taxonomy, editor->start.yes, kind) &&
         !has_kind(taxonomy, editor->start.yes, TERM_CATEGORY)))
        editor->focus = kind;
    editor->longest = MAX(editor->longest, rows);
}

static bool prepare(Editor *editor, const LabelEdit *editing, Error *error) {
    if (!bank_open_taxonomy(editing->taxonomy, &editor->loaded, error))
        return false;
    Buffer wording = {0};
    editor->editing =
        (LabelEdit){.title = arena_text(&editor->storage, editing->title),
                    .text = arena_text(&editor->storage, readable_text(&wording, editing->text)),
                    .saved = editing->saved,
                    .context = editing->context};
    buffer_free(&wording);
    editor->start = bank_terms(&editor->loaded, editing->start);
    editor->suggested = bank_terms(&editor->loaded, editing->suggested);
    editor->ticked = ARENA_NEW(&editor->storage, bool, editor->loaded.taxonomy->count);
    for (int i = 0; editor->ticked && i < editor->start.yes.count; i++)
        editor->ticked[editor->start.yes.terms[i]] = true;
    for (int kind = 0; editor->ticked && kind < TERM_KINDS; kind++)
        list_terms(editor, kind);
    return arena_ok(&editor->storage, error) && bank_ok(&editor->loaded, error);
}

void editor_open(App *app, const LabelEdit *editing) {
    static const DialogType EDITOR = {sizeof(Editor), draw, key, release};
    Editor *editor = dialog_open(app, &EDITOR);
    Error error;
    if (editor && !prepare(editor, editing, &error)) {
        dialog_close(app, editor);
        app_error(app, &error);
    }
}
