#include "base/print.h"

#include "base/text.h"

typedef struct conversion {
    bool left_aligned;
    char padding;
    size_t width, precision;
    char length; /* 'z', 'l' or NUL */
} conversion;

void hvp_write(const hvp_sink *sink, hvp_bytes bytes)
{
    if (bytes.size)
        sink->write(sink->context, (const char *)bytes.data, bytes.size);
}

void hvp_put(const hvp_sink *sink, const char *string)
{
    hvp_write(sink, hvp_text(string));
}

void hvp_repeat(const hvp_sink *sink, char c, size_t count)
{
    while (count--)
        sink->write(sink->context, &c, 1);
}

void hvp_set_style(const hvp_sink *sink, hvp_style style)
{
    if (sink->style)
        sink->style(sink->context, style);
}

static void write_printable(const hvp_sink *sink, hvp_bytes text)
{
    while (text.size) {
        size_t run = 0;
        while (hvp_is_printable(hvp_u8(text, run)))
            run++;
        hvp_write(sink, hvp_head(text, run));
        if (run < text.size)
            hvp_put(sink, "?");
        text = hvp_skip(text, run + 1);
    }
}

static void write_padded(const hvp_sink *sink, const conversion *how, hvp_bytes text)
{
    size_t fill = how->width - hvp_min(how->width, text.size);
    hvp_repeat(sink, how->padding, how->left_aligned ? 0 : fill);
    write_printable(sink, text);
    hvp_repeat(sink, ' ', how->left_aligned ? fill : 0);
}

static void write_number(const hvp_sink *sink, const conversion *how, char kind, uint64_t value)
{
    const char *digits = kind == 'X' ? "0123456789ABCDEF" : "0123456789abcdef";
    char text[20];
    size_t start = sizeof text;
    do {
        /* Dividing as size_t spares 32-bit firmware a 64-bit division routine. */
        text[--start] = digits[kind == 'u' ? (size_t)value % 10 : value & 15];
        value = kind == 'u' ? (size_t)value / 10 : value >> 4;
    } while (value);
    write_padded(sink, how, hvp_view(text + start, sizeof text - start));
}

static const char *read_conversion(const char *format, va_list *arguments, conversion *how)
{
    *how = (conversion){.padding = ' ', .precision = SIZE_MAX};
    if (*format == '-') {
        how->left_aligned = true;
        format++;
    }
    if (*format == '0')
        how->padding = '0';
    for (; hvp_is_digit((uint8_t)*format); format++)
        how->width = how->width * 10 + (size_t)(*format - '0');
    if (*format == '.') {
        how->precision = (size_t)va_arg(*arguments, int);
        format += 2;
    }
    for (; *format == 'z' || *format == 'l'; format++)
        how->length = *format;
    return format;
}

static void convert(const hvp_sink *sink, const conversion *how, char kind, va_list *arguments)
{
    if (kind == 's') {
        const char *string = va_arg(*arguments, const char *);
        bool counted = how->precision != SIZE_MAX;
        write_padded(sink, how, counted ? hvp_view(string, how->precision) : hvp_text(string));
    } else if (kind == 'c' || kind == '%') {
        char c = (char)(kind == 'c' ? va_arg(*arguments, int) : '%');
        write_padded(sink, how, hvp_view(&c, 1));
    } else if (how->length == 'l') { // NOLINT(bugprone-branch-clone): the types differ
        write_number(sink, how, kind, va_arg(*arguments, unsigned long long));
    } else if (how->length == 'z') {
        write_number(sink, how, kind, va_arg(*arguments, size_t));
    } else {
        write_number(sink, how, kind, va_arg(*arguments, unsigned));
    }
}

void hvp_vprint(const hvp_sink *sink, const char *format, va_list arguments)
{
    va_list rest;
    va_copy(rest, arguments);
    while (*format) {
        size_t run = 0;
        while (format[run] && format[run] != '%')
            run++;
        hvp_write(sink, hvp_view(format, run));
        format += run;
        if (*format) {
            conversion how;
            format = read_conversion(format + 1, &rest, &how);
            convert(sink, &how, *format++, &rest);
        }
    }
    va_end(rest);
}

void hvp_print(const hvp_sink *sink, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    hvp_vprint(sink, format, arguments);
    va_end(arguments);
}

void hvp_print_mac(const hvp_sink *sink, const uint8_t mac[6])
{
    for (size_t i = 0; i < 6; i++)
        hvp_print(sink, "%s%02x", i ? ":" : "", mac[i]);
}

static void append(void *context, const char *text, size_t length)
{
    hvp_buffer *buffer = context;
    if (buffer->length < buffer->size)
        hvp_store_text(buffer->data + buffer->length, buffer->size - buffer->length,
                       hvp_view(text, length));
    buffer->length += length;
}

hvp_sink hvp_buffer_sink(hvp_buffer *buffer, char *data, size_t size)
{
    *buffer = (hvp_buffer){.data = data, .size = size};
    if (size)
        data[0] = '\0';
    return (hvp_sink){.write = append, .context = buffer};
}

bool hvp_vformat(char *to, size_t size, const char *format, va_list arguments)
{
    hvp_buffer buffer;
    hvp_sink sink = hvp_buffer_sink(&buffer, to, size);
    hvp_vprint(&sink, format, arguments);
    return buffer.length < size;
}

bool hvp_format(char *to, size_t size, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    bool fitted = hvp_vformat(to, size, format, arguments);
    va_end(arguments);
    return fitted;
}

void hvp_warn(hvp_warnings *warnings, const char *format, ...)
{
    if (!warnings)
        return;
    if (warnings->count >= HVP_MAX_WARNINGS) {
        HVP_FORMAT(warnings->text[HVP_MAX_WARNINGS - 1], "further warnings were left out");
        return;
    }
    va_list arguments;
    va_start(arguments, format);
    hvp_vformat(warnings->text[warnings->count++], HVP_LONG_TEXT_SIZE, format, arguments);
    va_end(arguments);
}
