/* The runtime under qemu-user, on two system calls. */
#include "unit/bare/cmocka.h"
#include "unit/support/unit.h"

/* In the assembly file of each CPU. */
void write_stdout(const char *text, size_t length);
_Noreturn void exit_with(int status);

static void write_text(void *context, const char *text, size_t length)
{
    (void)context;
    write_stdout(text, length);
}

static const hvp_sink console = {.write = write_text};
static const char *running;

void require_numbers(uint64_t actual, uint64_t expected, const char *file, unsigned line)
{
    if (actual == expected)
        return;
    hvp_print(&console, "FAILED %s\n%s:%u: 0x%llx != 0x%llx\n", running, file, line,
              (unsigned long long)actual, (unsigned long long)expected);
    exit_with(1);
}

void require_strings(const char *actual, const char *expected, const char *file, unsigned line)
{
    if (same_text(actual, expected))
        return;
    hvp_print(&console, "FAILED %s\n%s:%u: \"%s\" != \"%s\"\n", running, file, line, actual,
              expected);
    exit_with(1);
}

bool run_case(const unit_case *test)
{
    running = test->name;
    test->run();
    hvp_print(&console, "passed %s\n", test->name);
    return true;
}

void *allocate(size_t size)
{
    static _Alignas(16) uint8_t arena[128 << 20];
    static size_t used;
    assert_true(size <= sizeof arena - used);
    void *block = arena + used;
    used += (size + 15) & ~(size_t)15;
    return block;
}
