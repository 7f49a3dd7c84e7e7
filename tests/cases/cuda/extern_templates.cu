// Without an optimizer, the host emits no inline function that `extern template` leaves to another file.
#include "extern_templates.h"
