#include "creaturefs/base/object.h"

#include <stdalign.h>
#include <stdatomic.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define FIRST_ROOM 8

/* Precedes each allocation that an object owns. */
typedef struct Part {
    alignas(max_align_t) struct Part *next;
    struct Part **link; /* what points here, so that a part can move */
    size_t size;
    const void *adopted;
} Part;

/* Precedes each object. */
typedef struct {
    alignas(max_align_t) atomic_size_t holds;
    size_t weight;
    Part *parts;
    void (*destroy)(void *object);
} Header;

static Header *header_of(const void *object)
{
    return (Header *)object - 1;
}

static _Noreturn void out_of_memory(void)
{
    fputs("creaturefs: out of memory\n", stderr);
    _exit(1);
}

static void *reallocate(void *memory, size_t header, size_t size)
{
    void *fresh = size <= PTRDIFF_MAX - header ? realloc(memory, header + size) : NULL;
    if (!fresh)
        out_of_memory();
    return fresh;
}

static size_t product(size_t count, size_t size)
{
    size_t total;
    if (__builtin_mul_overflow(count, size, &total))
        out_of_memory();
    return total;
}

void *object_new(size_t size)
{
    Header *header = reallocate(NULL, sizeof *header, size);
    *header = (Header){.holds = 1, .weight = sizeof *header + size};
    return memset(header + 1, 0, size);
}

void object_on_destroy(void *object, void (*destroy)(void *object))
{
    header_of(object)->destroy = destroy;
}

void *hold(const void *object)
{
    if (object)
        atomic_fetch_add_explicit(&header_of(object)->holds, 1, memory_order_relaxed);
    return (void *)object;
}

void drop(const void *object)
{
    if (!object)
        return;
    Header *header = header_of(object);
    if (atomic_fetch_sub_explicit(&header->holds, 1, memory_order_acq_rel) > 1)
        return;
    if (header->destroy)
        header->destroy(header + 1);
    for (Part *part = header->parts, *next; part; part = next) {
        next = part->next;
        drop(part->adopted);
        free(part);
    }
    free(header);
}

void drop_variable(void *variable)
{
    void *object;
    memcpy(&object, variable, sizeof object);
    drop(object);
}

void *object_resize(void *owner, void *memory, size_t size)
{
    Header *header = header_of(owner);
    Part *part = reallocate(memory ? (Part *)memory - 1 : NULL, sizeof *part, size);
    if (!memory) {
        *part = (Part){.next = header->parts, .link = &header->parts};
        header->weight += sizeof *part;
    }
    *part->link = part;
    if (part->next)
        part->next->link = &part->next;
    header->weight += size - part->size;
    part->size = size;
    return part + 1;
}

void *object_alloc(void *owner, size_t count, size_t size)
{
    size_t total = product(count, size);
    return memset(object_resize(owner, NULL, total), 0, total);
}

void *object_adopt(void *owner, const void *other)
{
    if (other) {
        ((Part *)object_resize(owner, NULL, 0) - 1)->adopted = other;
        header_of(owner)->weight += object_weight(other);
    }
    return (void *)other;
}

size_t object_weight(const void *object)
{
    return header_of(object)->weight;
}

void *object_make_room(void *owner, void *items, size_t count, size_t size)
{
    if (items && ((Part *)items - 1)->size >= product(count + 1, size))
        return items;
    return object_resize(owner, items, product(MAX(2 * count, FIRST_ROOM), size));
}
