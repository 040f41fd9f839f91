/* shim starts only images that have this section. Raise the generation to revoke older ones. */
#include "hvprobe.h"

#define SBAT                                                                                       \
    "sbat,1,SBAT Version,sbat,1,https://github.com/rhboot/shim/blob/main/SBAT.md\n"                \
    "hvprobe,1,hvprobe,hvprobe," HVP_VERSION ",urn:uuid:348cbd04-8519-4e11-97b4-075563ef1747\n"

/* The section is a CSV file, and so has no NUL at its end. */
#pragma clang diagnostic ignored "-Wunknown-warning-option"
#pragma clang diagnostic ignored "-Wunterminated-string-initialization"
__attribute__((section(".sbat"), used)) const char hvp_sbat[sizeof SBAT - 1] = SBAT;
