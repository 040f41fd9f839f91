/* Kept until its last users include net/url.h. */
#include "net/url.h"
