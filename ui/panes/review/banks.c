#include "ui/panes/review/banks.h"

#include "app/review.h"
#include "bank/files/import.h"
#include "ui/dialogs/path.h"
#include "ui/pane.h"

enum {
    FIELD_BANK,
    FIELD_CLASSIFIER,
    FIELD_MAP,
    FIELD_SHEET,
    FIELD_ENCODING,
    FIELD_TAXONOMY,
    FIELD_OWN_LABELS, /* from here on, flags */
    FIELD_SKIP_BAD,
};

static const struct {
    const char *label, *help;
} FIELDS[IMPORT_FIELDS] = {
    {N_("Bank"), N_("A new bank, or one to add to.")},
    {N_("Classifier"),
     N_("If a program gave the labels, its name. They then wait to be confirmed.")},
    {N_("Columns"), N_("Only if the headings are unusual: text=Stem,categories=Topic")},
    {N_("Sheet"), N_("Only for a workbook with questions on several sheets.")},
    {N_("Encoding"), N_("Blank for UTF-8. Chinese Excel writes gb18030.")},
    {N_("Taxonomy file"), N_("A sheet, an outline or JSON. Blank for the shipped terms.")},
    {N_("Own labels"), N_("Take the file's labels as the terms of a new bank.")},
    {N_("Skip bad rows"), N_("Name the rows that cannot be used, and store the others.")},
};

static const char *given(const BankImporter *importer, int field) {
    return importer->typed[field] && *importer->typed[field] ? importer->typed[field] : NULL;
}

static bool import_file(void *context, Workspace *workspace, Progress *progress, Error *error) {
    BankImporter *importer = context;
    char taxonomy[PATH_MAX];
    path_from_typing(importer->typed[FIELD_TAXONOMY], taxonomy);
    buffer_truncate(&importer->notes, 0);
    BankImport import = {.file = {.source = {.path = importer->path,
                                             .encoding = given(importer, FIELD_ENCODING),
                                             .sheet = given(importer, FIELD_SHEET),
                                             .progress = progress},
                                  .map = given(importer, FIELD_MAP),
                                  .skip_bad = importer->flags[FIELD_SKIP_BAD],
                                  .notes = &importer->notes},
                         .bank = importer->typed[FIELD_BANK],
                         .classifier = given(importer, FIELD_CLASSIFIER),
                         .taxonomy = *taxonomy ? taxonomy : NULL,
                         .annotator = importer->importing,
                         .own_labels = importer->flags[FIELD_OWN_LABELS]};
    return bank_import(workspace, &import, error) &&
           review_follow(workspace, import.bank, progress, error);
}

static void open_form(App *app, BankImporter *importer, const Error *problem);

static void imported(App *app, void *context, const Error *error) {
    BankImporter *importer = context;
    if (!error) {
        importer->chosen(app, importer->context, importer->typed[FIELD_BANK]);
        dialog_message(app, _("Imported"), buffer_text(&importer->notes));
    } else if (error->kind != ERROR_STOPPED) {
        open_form(app, importer, error);
    }
}

static bool submitted(App *app, void *context, Form *form, Error *error) {
    BankImporter *importer = context;
    for (int field = 0; field < IMPORT_FIELDS; field++) {
        importer->typed[field] = arena_text(&importer->storage, form_text(form, field));
        importer->flags[field] = field >= FIELD_OWN_LABELS && form_choice(form, field);
    }
    importer->importing = arena_text(&importer->storage, importer->annotator ? importer->annotator
                                                                             : app_annotator(app));
    if (!arena_ok(&importer->storage, error))
        return false;
    task_start(app, (TaskSpec){_("Importing questions"), import_file, imported, importer,
                               .slot = &importer->task});
    return true;
}

static void open_form(App *app, BankImporter *importer, const Error *problem) {
    Form *form = dialog_form(app, _("Import questions"), submitted, NULL, importer);
    if (!form)
        return;
    form->button = _("Import");
    for (int field = 0; field < IMPORT_FIELDS; field++) {
        const char *label = _(FIELDS[field].label), *help = _(FIELDS[field].help);
        if (field >= FIELD_OWN_LABELS)
            form_add_flag(form, label, help, importer->flags[field]);
        else
            form_add_text(form, label, help, given(importer, field) ? importer->typed[field] : "");
    }
    if (problem)
        form->problem = *problem;
}

static void file_chosen(App *app, void *context, const char *path) {
    BankImporter *importer = context;
    arena_free(&importer->storage);
    memset(importer->typed, 0, sizeof importer->typed);
    memset(importer->flags, 0, sizeof importer->flags);
    const char *name = strrchr(path, '/') ? strrchr(path, '/') + 1 : path;
    importer->path = arena_text(&importer->storage, path);
    importer->typed[FIELD_BANK] = arena_copy(&importer->storage, name, strcspn(name, "."));
    open_form(app, importer, NULL);
}

static bool claim(App *app, BankImporter *importer, BankChosen *chosen, void *context) {
    if (importer->task) {
        app_status(app, _("A file is being imported; wait for it."));
        return false;
    }
    importer->chosen = chosen;
    importer->context = context;
    return true;
}

void importer_ask(App *app, BankImporter *importer, BankChosen *chosen, void *context) {
    if (claim(app, importer, chosen, context))
        dialog_open_file(app, _("Import questions"), false, file_chosen, importer);
}

/* Only a bank's item has a second column. */
static void picked(App *app, void *context, int index UNUSED, const char *item) {
    BankImporter *importer = context;
    char bank[BANK_NAME_SIZE];
    snprintf(bank, sizeof bank, "%.*s", (int)strcspn(item, "\t"), item);
    if (strchr(item, '\t'))
        importer->chosen(app, importer->context, bank);
    else
        importer_ask(app, importer, importer->chosen, importer->context);
}

void importer_pick(App *app, BankImporter *importer, const char *title, BankChosen *chosen,
                   void *context) {
    if (!claim(app, importer, chosen, context))
        return;
    Arena arena = {0};
    BankInfo *banks;
    int count;
    Error error;
    bool ok = banks_list(app_workspace(app), &arena, &banks, &count, &error);
    const char **items = ok ? ARENA_NEW(&arena, const char *, count + 1) : NULL;
    for (int i = 0; items && i < count; i++)
        items[i] = arena_printf(&arena, _("%s\t%d questions"), banks[i].name, banks[i].questions);
    if (items && arena_ok(&arena, &error)) {
        items[count] = _("Import a file");
        dialog_pick(app, title, items, count + !app_read_only(app), 0, picked, importer);
    } else {
        app_status(app, "%s", ok ? _("out of memory") : error.message);
    }
    arena_free(&arena);
}

void importer_free(BankImporter *importer) {
    buffer_free(&importer->notes);
    arena_free(&importer->storage);
}
