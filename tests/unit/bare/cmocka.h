/* Stands in for cmocka where there is no libc. A failed assertion ends the program. */
#ifndef UNIT_BARE_CMOCKA_H
#define UNIT_BARE_CMOCKA_H

#include <stdbool.h>
#include <stdint.h>

void require_numbers(uint64_t actual, uint64_t expected, const char *file, unsigned line);
void require_strings(const char *actual, const char *expected, const char *file, unsigned line);

#define assert_int_not_equal(a, b) assert_true((a) != (b))
#define assert_int_equal(a, b)     require_numbers((uint64_t)(a), (uint64_t)(b), __FILE__, __LINE__)
#define assert_string_equal(a, b)  require_strings(a, b, __FILE__, __LINE__)
#define assert_true(condition)     require_numbers(!!(condition), 1, __FILE__, __LINE__)
#define assert_false(condition)    require_numbers(!!(condition), 0, __FILE__, __LINE__)
#define assert_null(pointer)       assert_false(pointer)
#define assert_non_null(pointer)   assert_true(pointer)

#endif
