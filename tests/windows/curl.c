/* Stands in for Windows' curl.exe: it keeps its input in curl-saw.txt, and reports a 201. */
#include <stdio.h>

int main(int argc, char **argv)
{
    FILE *saw = fopen("curl-saw.txt", "wb");
    if (!saw)
        return 1;
    for (int i = 1; i < argc; i++)
        (void)fprintf(saw, "%s%c", argv[i], i + 1 < argc ? ' ' : '\n');
    for (int c; (c = getchar()) != EOF;)
        (void)fputc(c, saw);
    return fclose(saw) || fputs("\nhvprobe-reply 201 \n", stdout) < 0;
}
