#include "streams.h"

#include <errno.h>

static void write_stream(void *context, const char *text, size_t length)
{
    hvp_os_write(context, text, length);
}

static void style_stream(void *context, hvp_style style)
{
    static const char *const codes[] = {
        [HVP_STYLE_PLAIN] = "\033[0m",       [HVP_STYLE_STRONG] = "\033[1m",
        [HVP_STYLE_PHYSICAL] = "\033[1;32m", [HVP_STYLE_VIRTUAL] = "\033[1;36m",
        [HVP_STYLE_WARNING] = "\033[1;33m",
    };
    (void)fputs(codes[style], context);
}

hvp_sink stream_sink(FILE *stream, bool colour)
{
    return (hvp_sink){write_stream, colour ? style_stream : NULL, stream};
}

static void write_message(void *context, const char *text, size_t length)
{
    (void)fflush(stdout);
    write_stream(context, text, length);
}

hvp_sink message_sink(void)
{
    return (hvp_sink){.write = write_message, .context = stderr};
}

hvp_exit complain(const char *format, ...)
{
    hvp_sink errors = message_sink();
    hvp_put(&errors, "hvprobe: ");
    va_list arguments;
    va_start(arguments, format);
    hvp_vprint(&errors, format, arguments);
    va_end(arguments);
    hvp_put(&errors, "\n");
    return HVP_EXIT_ERROR;
}

int flush_stream(FILE *stream)
{
    if (!fflush(stream) && !ferror(stream))
        return 0;
    return errno ? errno : EIO;
}

int close_stream(FILE *stream, bool sync)
{
    int error = flush_stream(stream);
    if (!error && sync)
        error = hvp_os_sync(stream);
    return fclose(stream) && !error ? errno : error;
}
