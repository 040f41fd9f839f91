/* The entry point and two system calls of 32-bit x86 Linux. */
    .globl _start, write_stdout, exit_with
_start:
    pop %eax            /* argc; argv follows */
    mov %esp, %ecx
    and $-16, %esp
    sub $8, %esp
    push %ecx
    push %eax
    call main
    push %eax
    call exit_with

write_stdout:
    push %ebx
    mov $4, %eax        /* write */
    mov $1, %ebx
    mov 8(%esp), %ecx
    mov 12(%esp), %edx
    int $0x80
    pop %ebx
    ret

exit_with:
    mov $1, %eax        /* exit */
    mov 4(%esp), %ebx
    int $0x80
