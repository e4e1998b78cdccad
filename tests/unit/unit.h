/* What every unit test includes. */
#pragma once

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>
#include <wardflow/plugin.h>

#include "base/call.h"

/* A test whose state is a fresh WfCall. */
#define WITH_CALL(test) cmocka_unit_test_setup_teardown(test, open_call, close_call)

static WfOwner *test_owner;

static inline int open_call(void **state)
{
    wf_threads_set(3);
    test_owner = wf_owner_new();
    *state = wf_call_new(test_owner);
    return 0;
}

static inline int close_call(void **)
{
    wf_unref(test_owner);
    return 0;
}

#define assert_near(actual, expected, tolerance)                                                   \
    do {                                                                                           \
        double got = (actual);                                                                     \
        if (!(fabs(got - (expected)) <= (tolerance)))                                              \
            fail_msg("%s is %.17g, not %.17g", #actual, got, (double)(expected));                  \
    } while (0)
