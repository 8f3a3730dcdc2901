#include "store/schema.h"

const char DATASET_SCHEMA[] = "";
