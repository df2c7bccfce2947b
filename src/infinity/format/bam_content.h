/* The plain bytes of a BAM V1. Those of a BAMC are inflated only as far as they are needed, since
 * listing one takes just the tables at its start. */
#pragma once

#include "creaturefs/base/blob.h"

typedef struct BamContent BamContent;

BamContent *bam_content_open(const Blob *stored, Error *error);
/* All of them, at a place that never moves. Only those that were asked for may be read. */
Bytes bam_content_bytes(const BamContent *content);
/* Makes those before `end` ready. Asking for all also checks the stream's length and checksum. Any
 * thread may ask. */
bool bam_content_prepare(BamContent *content, size_t end, Error *error);
