/* The JSON files that people edit: taxonomies and experiments. */
#include "research/experiment.h"
#include "tag/taxonomy.h"
#include "tests/fuzz/fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    const char *path = fuzz_file("fuzzed.json", data, size);
    Error error = {0};
    Taxonomy *taxonomy = taxonomy_load(path, &error);
    REQUIRE(taxonomy || *error.message);
    for (int i = 0; taxonomy && i < taxonomy->count; i++)
        REQUIRE(taxonomy_find(taxonomy, taxonomy->terms[i].id) == i);
    taxonomy_free(taxonomy);

    error = (Error){0};
    Experiment experiment = {0};
    REQUIRE(experiment_read(path, &experiment, &error) || *error.message);
    experiment_free(&experiment);
    return 0;
}
