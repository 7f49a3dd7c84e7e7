// flags: -O2
// An optimizer gets the inline functions that `extern template` leaves to another file.
#include "extern_templates.h"
