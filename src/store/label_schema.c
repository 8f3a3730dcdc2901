#include "store/schema.h"

const char LABEL_SCHEMA[] = "";
