/* Choosing and importing question banks, for the Review and Tag panes. */
#pragma once

#include "base/arena.h"
#include "store/labels.h"
#include "ui/app.h"

typedef void BankChosen(App *app, void *context, const char *bank);

enum { IMPORT_FIELDS = 8 };

/* Zeroed, it is ready. It must stay in place while a dialog or a task uses it. */
typedef struct {
    BankChosen *chosen;
    void *context;
    const char *annotator; /* optional: a name that may change, in place of the workbench's */
    const char *importing; /* that name, as the form was submitted */
    const char *path, *typed[IMPORT_FIELDS]; /* the form as it was last submitted */
    bool flags[IMPORT_FIELDS];
    Buffer notes;
    struct Task *task;
    Arena storage;
} BankImporter;

/* Asks for a file and imports it in a task, then calls `chosen`. After a failure the form comes
 * back with the message. */
void importer_ask(App *app, BankImporter *importer, BankChosen *chosen, void *context);

/* Offers the workspace's banks, and last a file to import. */
void importer_pick(App *app, BankImporter *importer, const char *title, BankChosen *chosen,
                   void *context);
void importer_free(BankImporter *importer);
