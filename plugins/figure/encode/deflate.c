/* ISA-L passes over the blank parts of a picture ten times as fast as zlib or libdeflate. */
#include <isa-l/igzip_lib.h>

#include "encode.h"

Bytes deflated(WfCall *call, Bytes plain, Wrapper wrapper)
{
    size_t room = plain.size + plain.size / 1000 + 1024;
    struct isal_zstream *z = WF_NEW(call, struct isal_zstream, 1);
    uint8_t *packed = WF_NEW(call, uint8_t, room);
    isal_deflate_stateless_init(z);
    z->level = 0; /* at 1 and 2, the bytes now and then depend on where z lies in memory */
    z->gzip_flag = wrapper == GZIP ? IGZIP_GZIP : IGZIP_ZLIB;
    z->next_in = (uint8_t *)plain.data;
    z->avail_in = (uint32_t)plain.size;
    z->next_out = packed;
    z->avail_out = (uint32_t)room;
    z->end_of_stream = 1;
    if (room > UINT32_MAX || isal_deflate_stateless(z) != COMP_OK)
        wf_fail(call, "cannot compress a picture of %s bytes", wf_count(call, plain.size));
    Bytes result = {packed, z->total_out};
    wf_release(call, z);
    return result;
}
