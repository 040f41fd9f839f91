/*
 * Searched last: gnu-efi packages ship only their own architecture's binding. In a PE build the
 * 64-bit ones declare the same types, so x86_64's serves.
 */
#include <x86_64/efibind.h>
