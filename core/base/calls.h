#ifndef HVP_BASE_CALLS_H
#define HVP_BASE_CALLS_H

/* Marks functions that take or give a view. A build may put its own copy of this file first. */
#define HVP_HELPER

#endif
