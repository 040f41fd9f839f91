#include "base/bytes.h"

hvp_bytes hvp_slice(hvp_bytes bytes, size_t offset, size_t size)
{
    if (!bytes.size || !hvp_has(bytes, offset, size))
        return hvp_view(NULL, 0);
    return hvp_view(bytes.data + offset, size);
}

hvp_bytes hvp_skip(hvp_bytes bytes, size_t count)
{
    return hvp_slice(bytes, count, bytes.size - count);
}

uint16_t hvp_le16(hvp_bytes bytes, size_t offset)
{
    return (uint16_t)(hvp_u8(bytes, offset) | hvp_u8(bytes, offset + 1) << 8);
}

uint16_t hvp_be16(hvp_bytes bytes, size_t offset)
{
    return (uint16_t)(hvp_u8(bytes, offset) << 8 | hvp_u8(bytes, offset + 1));
}

uint32_t hvp_le32(hvp_bytes bytes, size_t offset)
{
    return hvp_le16(bytes, offset) | (uint32_t)hvp_le16(bytes, offset + 2) << 16;
}

uint64_t hvp_le64(hvp_bytes bytes, size_t offset)
{
    return hvp_le32(bytes, offset) | (uint64_t)hvp_le32(bytes, offset + 4) << 32;
}

uint32_t hvp_be32(hvp_bytes bytes, size_t offset)
{
    return (uint32_t)hvp_be16(bytes, offset) << 16 | hvp_be16(bytes, offset + 2);
}

bool hvp_same(hvp_bytes a, hvp_bytes b)
{
    if (a.size != b.size)
        return false;
    for (size_t i = 0; i < a.size; i++)
        if (a.data[i] != b.data[i])
            return false;
    return true;
}

size_t hvp_find(hvp_bytes bytes, uint8_t byte)
{
    size_t offset = 0;
    while (offset < bytes.size && bytes.data[offset] != byte)
        offset++;
    return offset;
}

hvp_bytes hvp_cut(hvp_bytes *rest, uint8_t separator)
{
    hvp_bytes head = hvp_head(*rest, hvp_find(*rest, separator));
    *rest = hvp_skip(*rest, head.size + 1);
    return head;
}

hvp_bytes hvp_until_nul(hvp_bytes bytes)
{
    return hvp_head(bytes, hvp_find(bytes, 0));
}

uint8_t hvp_sum(hvp_bytes bytes)
{
    unsigned sum = 0;
    for (size_t i = 0; i < bytes.size; i++)
        sum += bytes.data[i];
    return (uint8_t)sum;
}

bool hvp_all(hvp_bytes bytes, uint8_t value)
{
    for (size_t i = 0; i < bytes.size; i++)
        if (bytes.data[i] != value)
            return false;
    return true;
}

void hvp_copy(void *to, hvp_bytes from)
{
    uint8_t *target = to;
    for (size_t i = 0; i < from.size; i++)
        target[i] = from.data[i];
}

void hvp_store_le32(uint8_t *to, uint32_t value)
{
    for (unsigned i = 0; i < 4; i++)
        to[i] = (uint8_t)(value >> 8 * i);
}
