/* Usage: unit tests/unit/FILE.c [CASE] */
#include "unit/support/unit.h"

extern const unit_case *const first_case[] __asm__("__start_unit_cases");
extern const unit_case *const end_of_cases[] __asm__("__stop_unit_cases");

int main(int count, char **words)
{
    size_t ran = 0, passed = 0;
    for (const unit_case *const *at = first_case; count > 1 && at != end_of_cases; at++) {
        if (!same_text((*at)->file, words[1]) || (count > 2 && !same_text((*at)->name, words[2])))
            continue;
        start_afresh();
        ran++;
        passed += run_case(*at);
    }
    return !ran || passed != ran;
}
