#ifndef HVP_BASE_CALLS_H
#define HVP_BASE_CALLS_H

/* UEFI's x64 convention passes each view through memory, which would add 7 KiB to the image. */
#define HVP_HELPER __attribute__((sysv_abi))

#endif
