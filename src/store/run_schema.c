#include "store/schema.h"

const char RUN_SCHEMA[] = "";
