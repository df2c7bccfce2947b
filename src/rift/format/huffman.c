#include "huffman.h"

#include "creaturefs/base/limits.h"
#include "db_record.h"

#define ROOT (2 * HUFFMAN_SYMBOLS - 2)

typedef struct {
    int64_t weight;
    uint16_t node;
} HeapItem;

/* Places count from 1. Ties shape the code, so this must be the game's own heap, step for step. */
typedef struct {
    HeapItem items[HUFFMAN_SYMBOLS + 1];
    size_t count;
} Heap;

static void sink(Heap *heap, HeapItem item, size_t place)
{
    while (2 * place <= heap->count) {
        size_t child = 2 * place;
        if (child < heap->count && heap->items[child + 1].weight < heap->items[child].weight)
            child++;
        if (item.weight <= heap->items[child].weight)
            break;
        heap->items[place] = heap->items[child];
        place = child;
    }
    heap->items[place] = item;
}

bool huffman_build(Bytes frequencies, Huffman *code, Error *error)
{
    Reader reader = reader_at(frequencies, 0);
    Heap heap = {.count = HUFFMAN_SYMBOLS};
    for (uint16_t symbol = 0; symbol < HUFFMAN_SYMBOLS; symbol++)
        heap.items[symbol + 1] = (HeapItem){reader_i32(&reader), symbol};
    for (size_t place = HUFFMAN_SYMBOLS / 2; place; place--)
        sink(&heap, heap.items[place], place);
    for (int node = HUFFMAN_SYMBOLS; node <= ROOT; node++) {
        HeapItem lightest = heap.items[1], last = heap.items[heap.count--];
        sink(&heap, last, 1);
        HeapItem next = heap.items[1];
        code->forks[node - HUFFMAN_SYMBOLS][0] = lightest.node;
        code->forks[node - HUFFMAN_SYMBOLS][1] = next.node;
        sink(&heap, (HeapItem){lightest.weight + next.weight, (uint16_t)node}, 1);
    }
    return reader_check(&reader, "the table of frequencies", error);
}

Blob *huffman_decode(const Huffman *code, Bytes packed, Error *error)
{
    Reader reader = reader_at(packed, 0);
    uint64_t size = read_varint(&reader);
    if (size > LIMIT_RESOURCE)
        return FAIL_NULL(error, EFBIG, "offset 0: its length is over the limit of 256 MiB");
    SCOPED Blob *plain = blob_new();
    for (unsigned node = ROOT; plain->size < size && !reader.failed;) {
        uint8_t byte = reader_u8(&reader);
        for (int bit = 7; bit >= 0 && plain->size < size; bit--) {
            node = code->forks[node - HUFFMAN_SYMBOLS][byte >> bit & 1];
            if (node < HUFFMAN_SYMBOLS) {
                blob_u8(plain, node);
                node = ROOT;
            }
        }
    }
    if (!reader_check(&reader, "the compressed record", error))
        return NULL;
    return hold(plain);
}
