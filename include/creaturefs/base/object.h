/* Counted objects: the one way in which memory is owned.
 *
 * A function that returns a pointer to an object gives the caller a hold on it, unless its comment
 * says "borrowed". An object can own plain allocations and holds on other objects, which go when it
 * does, so few types need a destructor. Any thread may hold and drop an object, but only one may
 * change it.
 *
 * Running out of memory ends the process, which the store survives as it does a crash. Sizes from
 * files are therefore checked against limits.h first. */
#pragma once

#include <stddef.h>

void *object_new(size_t size); /* zeroed */
void object_on_destroy(void *object, void (*destroy)(void *object));
void *hold(const void *object); /* returns its argument; NULL is allowed */
void drop(const void *object);  /* NULL is allowed */

/* Zeroed memory that lives as long as its owner. */
void *object_alloc(void *owner, size_t count, size_t size);
/* Resizes such memory, or starts it from NULL. Added bytes are not zeroed. */
void *object_resize(void *owner, void *memory, size_t size);
/* Hands the caller's hold on `other` to `owner`. Returns `other`, which may be NULL. */
void *object_adopt(void *owner, const void *other);
/* Bytes used, with all that it owns and adopted. */
size_t object_weight(const void *object);

void *object_make_room(void *owner, void *items, size_t count, size_t size);
void drop_variable(void *variable);

#define NEW(Type) ((Type *)object_new(sizeof(Type)))
/* Marks a pointer variable whose hold is dropped at the end of its block. */
#define SCOPED __attribute__((cleanup(drop_variable)))
/* A new last element, as an lvalue, of an array that began as NULL and grew only this way. */
#define APPEND(owner, items, count)                                                                \
    (*((items) = object_make_room(owner, items, count, sizeof(__typeof__(*(items)))),              \
       &(items)[(count)++]))

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))
#define MIN(a, b) ((a) < (b) ? (a) : (b))
#define MAX(a, b) ((a) > (b) ? (a) : (b))
