/* The entry point and two system calls of aarch64 Linux. */
    .globl _start, write_stdout, exit_with
_start:
    ldr x0, [sp]        /* argc; argv follows */
    add x1, sp, #8
    bl main
exit_with:
    mov x8, #93         /* exit */
    svc #0

write_stdout:
    mov x2, x1
    mov x1, x0
    mov x0, #1
    mov x8, #64         /* write */
    svc #0
    ret
