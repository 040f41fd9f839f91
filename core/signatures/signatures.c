#include "signatures/signatures.h"

#include "base/text.h"

const hvp_text_sign *hvp_find_sign(const hvp_text_sign *signs, hvp_bytes text)
{
    for (; signs->pattern; signs++)
        if (hvp_matches(text, signs->pattern))
            return signs;
    return NULL;
}

const hvp_pci_sign *hvp_find_pci_sign(const hvp_pci_sign *signs, uint16_t vendor, uint16_t device)
{
    for (; signs->vendor; signs++)
        if (vendor == signs->vendor && device >= signs->first_device &&
            device <= signs->last_device)
            return signs;
    return NULL;
}
