/* FRM.BIN, a creature's animations and timings, and its form as an INI. */
#pragma once

#include "creaturefs/base/blob.h"

#define FRM_SIZE 821
#define FRM_FIELD_COUNT 91
#define FRM_LIST_SIZE 16
#define FRM_FIDGETS 5

typedef struct {
    uint8_t bytes[FRM_SIZE];
} Frm;

typedef enum { FRM_I8, FRM_I16, FRM_I32, FRM_F32 } FrmType;

typedef enum {
    FRM_PLAIN,
    FRM_LENGTH, /* how many values of the next field are in use */
    FRM_FRAMES, /* frame numbers of the ICN; the field before is their length */
} FrmRole;

typedef struct {
    const char *key;
    size_t offset;
    FrmType type;
    size_t count;
    FrmRole role;
    const char *comment; /* printed above it; one that starts with = is a heading */
} FrmField;

/* In the order of printing. */
extern const FrmField frm_fields[FRM_FIELD_COUNT];

const FrmField *frm_field(const char *key); /* ignores case; NULL if there is none */
size_t frm_type_size(FrmType type);
/* A double holds every value of every type. */
double frm_get(const Frm *frm, const FrmField *field, size_t index);
void frm_set(Frm *frm, const FrmField *field, size_t index, double value);
/* How many values of a list count: its length, kept within the list. */
size_t frm_used(const Frm *frm, const FrmField *list);
/* The field that says how far along each frame of a list is drawn; NULL unless it is a move. */
const FrmField *frm_advances(const FrmField *list);
bool frm_parse(Bytes bytes, Frm *frm, Error *error);

/* `about` is a comment for the top, with no line breaks. */
Blob *frm_print_ini(const Frm *frm, const char *about);

/* What a typed INI is judged against. */
typedef struct {
    const Frm *old;     /* its oddities are never refused */
    const char *sprite; /* the ICN's name, or NULL if it is not there */
    size_t frame_count;
    void (*warn)(void *context, unsigned line, const char *text);
    void *context;
} FrmSetting;

bool frm_read_ini(Bytes text, const FrmSetting *setting, Frm *frm, Error *error);
