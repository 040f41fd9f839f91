/* Declaring a case, and what each of the two runtimes supplies. */
#ifndef UNIT_RUNNER_H
#define UNIT_RUNNER_H

#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#if __STDC_HOSTED__
#include <setjmp.h>

#include <cmocka.h>
#else
#include "unit/bare/cmocka.h"
#endif

typedef struct unit_case {
    const char *file, *name;
    void (*run)(void);
} unit_case;

/* The linker gathers the cases, so that none can be left off a list. */
#define TEST(name)                                                                                 \
    static void name(void);                                                                        \
    __attribute__((used, section("unit_cases"))) static const unit_case *const name##_entry =      \
        &(const unit_case){__FILE__, #name, name};                                                 \
    static void name(void)

/* Prints "passed NAME" and returns true if no assertion failed. */
bool run_case(const unit_case *test);

/* Zeroed, and never freed. Under ASan, a read past its end is caught. */
void *allocate(size_t size);

#endif
