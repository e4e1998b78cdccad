/* JSON, a token at a time, with nothing built. */
#pragma once

#include <glib.h>
#include <jansson.h>

#include "records.h"

enum { DEEPEST = 64 };

typedef struct {
    WfCall *call;
    const char *at, *end;
    const char *problem;
    int depth;
} Json;

/* The first problem is kept, and what is left to read is nothing. */
static inline bool stop(Json *p, const char *problem)
{
    if (!p->problem) {
        p->problem = problem;
        p->end = p->at;
    }
    return false;
}

static inline char peek(Json *p)
{
    while (p->at < p->end && (unsigned char)*p->at <= ' ')
        p->at++;
    return (char)(p->at < p->end ? *p->at : '\0');
}

static inline bool take(Json *p, char wanted)
{
    bool found = peek(p) == wanted;
    p->at += found;
    return found;
}

static inline bool expect(Json *p, char wanted)
{
    return take(p, wanted) ||
           stop(p, p->at == p->end ? "the JSON is cut short" : "the JSON is not well formed");
}

/* For loops: for (bool more = enter(p, "[]"); more; more = next(p, "[]")). */
static inline bool enter(Json *p, const char brackets[2])
{
    if (!expect(p, brackets[0]) || take(p, brackets[1]))
        return false;
    return ++p->depth <= DEEPEST || stop(p, "the JSON is nested more than 64 deep");
}

static inline bool next(Json *p, const char brackets[2])
{
    if (take(p, ','))
        return true;
    p->depth -= expect(p, brackets[1]);
    return false;
}

static inline double take_number(Json *p, const char *problem)
{
    double number = 0;
    peek(p);
    const char *after = wf_number_scan(p->at, p->end, &number);
    if (after)
        p->at = after;
    else
        stop(p, p->at == p->end ? "the JSON is cut short" : problem);
    return number;
}

static inline Cell take_string(Json *p)
{
    Cell text = cell_of((Row){0}, 0);
    if (!expect(p, '"'))
        return text;
    const char *first = p->at;
    bool escaped = false;
    for (; p->at < p->end && *p->at != '"'; p->at++) {
        escaped |= *p->at == '\\';
        p->at += *p->at == '\\' && p->end - p->at > 1;
    }
    if (!expect(p, '"'))
        return text;
    if (!escaped)
        return (Cell){first, p->at - 1};
    json_t *string = json_loadb(first - 1, (size_t)(p->at - first) + 1, JSON_DECODE_ANY, NULL);
    const char *plain = string ? wf_text(p->call, json_string_value(string)) : NULL;
    json_decref(string);
    if (!plain)
        stop(p, "a string in the JSON is not well formed");
    return plain ? whole_text(plain) : text;
}

static inline Cell take_key(Json *p)
{
    Cell key = take_string(p);
    expect(p, ':');
    return key;
}

/* A string's text, or any other value as it is written. */
static inline Cell take_value(Json *p)
{
    char first = peek(p);
    const char *start = p->at, *brackets = first == '{' ? "{}" : "[]";
    if (first == '"')
        return take_string(p);
    if (first == *brackets) {
        for (bool more = enter(p, brackets); more; more = next(p, brackets)) {
            if (first == '{')
                take_key(p);
            take_value(p);
        }
        return (Cell){start, p->at};
    }
    while (p->at < p->end &&
           (g_ascii_isalnum(*p->at) || *p->at == '-' || *p->at == '+' || *p->at == '.'))
        p->at++;
    if (p->at == start)
        expect(p, '"');
    Cell word = {start, p->at};
    return cell_is(word, "null") ? (Cell){start, start} : word;
}
