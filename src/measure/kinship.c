#include "measure/kinship.h"

#include "base/random.h"
#include "base/system.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static bool family_start(const RaschData *data, Family *family, Arena *arena, Error *error) {
    *family = (Family){1, ARENA_NEW(arena, int, data->item_count)};
    return arena_ok(arena, error);
}

static bool family_end(Family *family, Names *names, bool ok, Error *error) {
    family->count = names->count + 1;
    names_free(names);
    return ok || error_memory(error);
}

bool family_by_concepts(const RaschData *data, Family *family, Arena *arena, Error *error) {
    Names sets = {0};
    bool ok = family_start(data, family, arena, error);
    for (int item = 0; ok && item < data->item_count; item++) {
        RaschGroups concepts = rasch_concepts(data, item);
        uint64_t sum = 0; /* the same in any order */
        for (int i = 0; i < concepts.count; i++)
            sum += random_next(&(Random){concepts.at[i]});
        char name[20];
        snprintf(name, sizeof name, "%" PRIx64, sum);
        ok = (family->group[item] = names_add(&sets, name)) >= 0;
    }
    return family_end(family, &sets, ok, error);
}

bool family_by_attribute(const RaschData *data, const Attribute *attribute, Family *family,
                         Arena *arena, Error *error) {
    Names values = {0};
    bool ok = family_start(data, family, arena, error);
    for (int question = 0; ok && question < data->log->questions.count; question++) {
        int item = data->item_of[question];
        if (item < data->item_count && attribute->value[question])
            ok = (family->group[item] = names_add(&values, attribute->value[question]) + 1) > 0;
    }
    return family_end(family, &values, ok, error);
}

typedef struct {
    const RaschData *data;
    Family sets;
} Sorting;

static int by_set_and_id(const void *a, const void *b, void *context) {
    const Sorting *sorting = context;
    int x = *(const int *)a, y = *(const int *)b;
    const char *const *ids = sorting->data->ids;
    int sets = sorting->sets.group[x] - sorting->sets.group[y];
    return sets ? sets : compare_naturally(ids[x], ids[y]);
}

int *items_in_id_order(const RaschData *data, Family sets, Arena *arena) {
    int *order = ARENA_NEW(arena, int, data->item_count);
    for (int item = 0; order && item < data->item_count; item++)
        order[item] = item;
    if (order)
        qsort_r(order, data->item_count, sizeof *order, by_set_and_id, &(Sorting){data, sets});
    return order;
}

bool family_by_neighbours(const RaschData *data, Family sets, const int *order, int size, int shift,
                          Family *family, Arena *arena, Error *error) {
    if (!family_start(data, family, arena, error))
        return false;
    for (int i = 0, filled = shift; i < data->item_count; i++, filled++) {
        bool new_set = i && sets.group[order[i]] != sets.group[order[i - 1]];
        if (new_set || filled == size) {
            family->count++;
            filled = new_set ? shift : 0;
        }
        family->group[order[i]] = family->count - 1;
    }
    return true;
}
