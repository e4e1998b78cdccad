#include "run/record/verify.h"

#include <stdio.h>
#include <string.h>

#include "run/folder.h"
#include "run/record/tolerance.h"

static const char *moved_to(WfOverrides moved, const char *parameter)
{
    for (size_t i = 0; i < moved.count; i++)
        if (strcmp(moved.item[i].name, parameter) == 0)
            return moved.item[i].value->text;
    return NULL;
}

static bool names_inputs(WfCall *call, const json_t *inputs, WfOverrides moved)
{
    WfTexts known = {0};
    for (size_t i = 0; i < json_array_size(inputs); i++)
        if (!json_is_true(json_object_get(json_array_get(inputs, i), "companion")))
            wf_texts_add(call, &known, wf_json_get(json_array_get(inputs, i), "parameter"));
    for (size_t i = 0; i < moved.count; i++)
        if (wf_texts_find(known, moved.item[i].name) < 0)
            return wf_fail(call, "the run has no input '%s'; it has %s", moved.item[i].name,
                           wf_list(call, known, 12));
    return true;
}

static bool find_inputs(WfCall *call, WfProblems *problems, const char *folder,
                        const json_t *record, WfOverrides moved, WfOverrides *found)
{
    const json_t *inputs = json_object_get(record, "inputs");
    const char *path = NULL;
    for (size_t i = 0; i < json_array_size(inputs); i++) {
        const json_t *input = json_array_get(inputs, i);
        const char *parameter = wf_json_get(input, "parameter"), *was = wf_json_get(input, "path");
        if (!wf_name_is_valid(parameter))
            return wf_fail(call, "%s: the record names no parameter for the input %s", folder, was);
        bool companion = json_is_true(json_object_get(input, "companion"));
        if (companion && path && strrchr(path, '.') && strrchr(was, '.'))
            path = wf_format(call, "%.*s%s", (int)(strrchr(path, '.') - path), path,
                             strrchr(was, '.'));
        else
            path = moved_to(moved, parameter) ? moved_to(moved, parameter)
                                              : wf_record_find_input(call, folder, input);
        if (!path || !g_file_test(path, G_FILE_TEST_IS_REGULAR))
            return wf_fail(call, "the input %s is not there; say where it is with --set %s=FILE",
                           path ? path : was, parameter);
        if (!wf_record_matches(input, path))
            return wf_fail(call, "the input %s differs from the file that the run read", path);
        if (!companion)
            wf_overrides_add(problems, found, "--set", wf_format(call, "%s=%s", parameter, path));
    }
    return true;
}

/* The first step whose results' checksums differ, or failing that the one that fed the output. */
static const char *first_difference(WfCall *call, const json_t *then, const json_t *now,
                                    const char *output)
{
    const json_t *before = json_object_get(then, "steps"), *after = json_object_get(now, "steps");
    for (size_t s = 0; now && s < json_array_size(before); s++) {
        const json_t *step = json_array_get(before, s);
        const char *name = wf_pinned_name(call, wf_json_get(step, "name"));
        for (size_t t = 0; t < json_array_size(after); t++)
            if (strcmp(wf_json_get(json_array_get(after, t), "name"), name) == 0 &&
                !json_equal(json_object_get(step, "results"),
                            json_object_get(json_array_get(after, t), "results")))
                return wf_json_get(step, "name");
    }
    json_t *ports = json_object_get(wf_record_find(then, "steps", output), "ports");
    const char *source =
        json_string_value(json_array_get(json_object_iter_value(json_object_iter(ports)), 0));
    return source && strrchr(source, '.')
               ? wf_text_n(call, source, (size_t)(strrchr(source, '.') - source))
               : output;
}

static bool same_build(const json_t *then, const json_t *now)
{
    const json_t *before = json_object_get(then, "steps"), *after = json_object_get(now, "steps");
    for (size_t s = 0; s < json_array_size(before); s++) {
        const json_t *step = json_array_get(before, s);
        bool found = false;
        for (size_t t = 0; t < json_array_size(after); t++)
            found |= strcmp(wf_json_get(step, "code"),
                            wf_json_get(json_array_get(after, t), "code")) == 0;
        if (!found)
            return false;
    }
    return json_equal(json_object_get(then, "wardflow"), json_object_get(now, "wardflow")) &&
           strcmp(wf_json_get(json_object_get(then, "platform"), "blas_core"),
                  wf_json_get(json_object_get(now, "platform"), "blas_core")) == 0;
}

static void announce(WfCall *call, const char *name, size_t identical, size_t close,
                     WfTexts pictures)
{
    printf("%s is verified", name);
    if (pictures.count)
        printf(" but for %s, which another build draws differently", wf_list(call, pictures, 8));
    if (close)
        printf(". The build or processor differs: %s the same bytes, and %zu within %g.\n",
               wf_counted(call, identical, "output"), close, WF_TOLERANCE);
    else
        printf(": %s, byte for byte.\n", wf_counted(call, identical, "output"));
}

static bool compare_results(WfCall *call, const char *folder, const json_t *then, const char *fresh,
                            const WfVerifying *how)
{
    const json_t *now = wf_record_read(call, fresh), *outputs = json_object_get(then, "outputs");
    if (!now)
        return false;
    bool exact = same_build(then, now);
    size_t identical = 0, close = 0;
    WfTexts pictures = {0};
    for (size_t i = 0; i < json_array_size(outputs); i++) {
        const json_t *output = json_array_get(outputs, i);
        const char *name = wf_json_get(output, "name");
        const json_t *again = wf_record_find(now, "outputs", name);
        bool picture = json_is_true(json_object_get(again, "figure"));
        if (g_strv_contains(WF_NAMES(WF_REPORT_FILE, WF_PINNED_FILE), name) ||
            (picture && !how->pictures))
            continue;
        if (!again)
            return wf_fail(call, "the pinned workflow does not write %s", name);
        WfCall *own = wf_call_new(call);
        if (strcmp(wf_json_get(output, "sha256"), wf_json_get(again, "sha256")) == 0)
            identical++;
        else if (picture && exact)
            return wf_fail(call,
                           "the picture %s differs; if the fonts here are not those of the run, "
                           "check the rest with --no-pictures",
                           name);
        else if (picture)
            wf_texts_add(call, &pictures, name);
        else if (!exact && wf_outputs_agree(own, then, output, folder, fresh))
            close++;
        else
            return wf_fail(call, "step '%s' gives a different result, so %s differs%s%s",
                           first_difference(call, then, exact ? now : NULL, name), name,
                           exact ? "" : ": ", exact ? "" : own->journal->failure);
        wf_release(call, own);
    }
    announce(call, how->name, identical, close, pictures);
    return true;
}

static bool rerun(WfCall *call, const char *folder, const json_t *record, const WfVerifying *how)
{
    WfProblems *problems = WF_NEW(call, WfProblems, 1);
    WfLoading loading = {.report = true};
    if (!names_inputs(call, json_object_get(record, "inputs"), how->moved) ||
        !find_inputs(call, problems, folder, record, how->moved, &loading.overrides))
        return false;
    const WfDocument *document =
        wf_document_open(problems, wf_format(call, "%s/" WF_PINNED_FILE, folder));
    size_t count = 0;
    const WfVariant *variant =
        document ? wf_variants_load(problems, document, &loading, (WfOverrides){0}, &count) : NULL;
    if (count != 1)
        return wf_fail(call, "the pinned workflow cannot run here:\n%s",
                       wf_problems_text(problems));
    const char *fresh = wf_temporary_folder(call);
    if (!fresh ||
        wf_run(variant, 1, &(WfRunOptions){.out = fresh, .no_cache = true, .quiet = true}))
        return wf_fail(call, "the rerun of %s failed", how->name);
    return compare_results(call, folder, record, fresh, how);
}

bool wf_verify(WfCall *call, const char *folder, const WfVerifying *how)
{
    const json_t *record = wf_record_read(call, folder),
                 *variants = json_object_get(record, "variants");
    if (!record || !wf_record_check_outputs(call, record, folder))
        return false;
    for (size_t v = 0; v < json_array_size(variants); v++) {
        const json_t *variant = json_array_get(variants, v);
        const char *inner = wf_format(call, "%s/%s", folder, wf_json_get(variant, "folder"));
        WfCall *own = wf_call_within(call, call);
        WfVerifying part = *how;
        part.name = wf_format(own, "%s/%s", how->name, wf_json_get(variant, "folder"));
        const json_t *theirs = *wf_json_get(variant, "failure") ? NULL : wf_record_read(own, inner);
        if (wf_failed(call) || (theirs && !(wf_record_check_outputs(own, theirs, inner) &&
                                            rerun(own, inner, theirs, &part))))
            return false;
        wf_release(call, own);
    }
    return variants || rerun(call, folder, record, how);
}
