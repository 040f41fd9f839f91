/* For collectors: storing the small facts in the one form that a capture gives back. */
#ifndef HVP_PARSE_FACTS_H
#define HVP_PARSE_FACTS_H

#include "base/bytes.h"

/* Ignores an address that is already there or is no card's. */
void hvp_add_mac(hvp_facts *facts, hvp_bytes mac);

/* Takes six hex pairs, bare or separated by ':', '-' or '.'; false if `text` is not that. */
bool hvp_add_mac_text(hvp_facts *facts, hvp_bytes text);

void hvp_add_disk(hvp_facts *facts, hvp_bytes model, hvp_bytes serial);

/* From the 512 bytes of ATA IDENTIFY, or from standard SCSI INQUIRY data. */
void hvp_add_ata_disk(hvp_facts *facts, hvp_bytes identify);
void hvp_add_scsi_disk(hvp_facts *facts, hvp_bytes inquiry);

/* The first valid name stays, so offer the sources best first. True if `name` is valid. */
bool hvp_offer_hostname(hvp_facts *facts, hvp_bytes name, const char *source);

/* Fills in the ids from the first 64 bytes of configuration space; false if nothing is there. */
bool hvp_parse_pci_header(hvp_bytes header, hvp_pci_function *function);

/* Starts a function from "00:1f.2" or "0000:00:1f.2"; false if `slot` is neither. */
bool hvp_parse_pci_slot(hvp_bytes slot, hvp_pci_function *function);

/* As machine.txt spells it. */
const char *hvp_marker_name(hvp_marker marker);

#endif
