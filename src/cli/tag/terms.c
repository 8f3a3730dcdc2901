/* The verbs that show what a tagger can say. */
#include "cli/tag/settings.h"
#include "tag/describe.h"

static bool list_terms(Call *call, Error *error) {
    Tagger *tagger = call_tagger(call, error);
    Table *table = tagger ? call_table(call, TABLE_TEXT, error) : NULL;
    if (table)
        describe_terms(tagger, table);
    tagger_free(tagger);
    return table;
}

const Verb TAGGER_TERMS_VERB = {
    "tagger terms",
    "",
    N_("list a tagger's verdicts, categories, labels, topics and forms"),
    "tagger terms",
    (const Option[]){OPTION_TAGGER, OPTIONS_TABLE, {0}},
    list_terms,
};

static bool write_taxonomy(Call *call, Error *error) {
    Tagger *tagger = call_tagger(call, error);
    FILE *out = tagger ? call_output_ending(call, ".json .txt", error) : NULL;
    if (out)
        fputs(tagger_taxonomy(tagger)->json, out);
    tagger_free(tagger);
    return out;
}

const Verb TAGGER_TAXONOMY_VERB = {
    "tagger taxonomy",
    "",
    N_("write a tagger's taxonomy as JSON, to edit and train with"),
    "tagger taxonomy --output ours.json",
    (const Option[]){OPTION_TAGGER, {"output", "FILE", N_("write to a file")}, OPTION_FORCE, {0}},
    write_taxonomy,
};
