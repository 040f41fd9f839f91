/* The runtime on the build machine: cmocka and malloc. */
#include <stdlib.h>

#include "unit/support/runner.h"

static void run_state(void **state)
{
    const unit_case *test = *state;
    test->run();
}

bool run_case(const unit_case *test)
{
    const struct CMUnitTest tests[] = {
        {.name = test->name, .test_func = run_state, .initial_state = (void *)test},
    };
    if (cmocka_run_group_tests_name(test->file, tests, NULL, NULL))
        return false;
    print_message("passed %s\n", test->name);
    return true;
}

void *allocate(size_t size)
{
    void *block = calloc(1, size);
    assert_non_null(block);
    return block;
}

/* Cases free nothing, and core/ has no allocator to leak from. */
const char *sanitizer_options(void) __asm__("__asan_default_options");
const char *sanitizer_options(void)
{
    return "detect_leaks=0";
}
