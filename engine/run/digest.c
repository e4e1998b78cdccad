#include "run/digest.h"

/* These older calls start in microseconds; EVP first loads providers and a configuration. */
#define OPENSSL_API_COMPAT 0x10100000L
#include <cblas.h>
#include <fcntl.h>
#include <openssl/sha.h>
#include <string.h>
#include <unistd.h>

#include "registry/registry.h"

enum { BUFFER = 1 << 17 };

const char *wf_hex(const void *owner, const unsigned char *bytes, size_t count)
{
    g_autofree char *text = g_malloc(2 * count);
    for (size_t i = 0; i < 2 * count; i++)
        text[i] = "0123456789abcdef"[bytes[i / 2] >> (i % 2 ? 0 : 4) & 15];
    return wf_text_n(owner, text, 2 * count);
}

static const char *finish(const void *owner, SHA256_CTX *context)
{
    unsigned char sum[SHA256_DIGEST_LENGTH];
    SHA256_Final(sum, context);
    return wf_hex(owner, sum, sizeof sum);
}

WfFileDigest wf_digest_file(const void *owner, const char *path)
{
    WfFileDigest digest = {.path = path};
    int file = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (file < 0)
        return digest;
    g_autofree char *buffer = g_malloc(BUFFER);
    SHA256_CTX context;
    SHA256_Init(&context);
    ssize_t got = fstat(file, &digest.status) == 0 && S_ISREG(digest.status.st_mode) ? 1 : -1;
    while (got > 0 && (got = pread(file, buffer, BUFFER, (off_t)digest.bytes)) > 0) {
        SHA256_Update(&context, buffer, (size_t)got);
        digest.bytes += (size_t)got;
    }
    digest.sha256 = got == 0 ? finish(owner, &context) : NULL;
    close(file);
    return digest;
}

bool wf_file_unchanged(const WfFileDigest *digest)
{
    struct stat now;
    const struct stat *then = &digest->status;
    return stat(digest->path, &now) == 0 && now.st_ino == then->st_ino &&
           now.st_size == then->st_size && now.st_mtim.tv_sec == then->st_mtim.tv_sec &&
           now.st_mtim.tv_nsec == then->st_mtim.tv_nsec;
}

static int absorb(const char *bytes, size_t size, void *context)
{
    return !SHA256_Update(context, bytes, size);
}

const char *wf_digest_json(const void *owner, const json_t *json)
{
    SHA256_CTX context;
    SHA256_Init(&context);
    json_dump_callback(json, absorb, &context, JSON_COMPACT | JSON_SORT_KEYS | JSON_ENCODE_ANY);
    return finish(owner, &context);
}

static WfOwner *forever;

static const char *digest_of_code(const char *path)
{
    static GHashTable *known;
    if (!known) {
        known = g_hash_table_new(g_str_hash, g_str_equal);
        forever = wf_owner_new();
    }
    const char *digest = g_hash_table_lookup(known, path);
    if (!digest) {
        digest = wf_digest_file(forever, path).sha256;
        digest = digest ? digest : "";
        g_hash_table_insert(known, (void *)wf_text(forever, path), (void *)digest);
    }
    return digest;
}

const char *wf_digest_build(void)
{
    static const char *build;
    if (build)
        return build;
    json_auto_t *parts = json_pack("[sss]", digest_of_code(wf_engine_file()), openblas_get_config(),
                                   openblas_get_corename());
    /* Modules in subfolders are opened by plugins, out of the registry's sight. */
    g_autofree char *libraries = g_path_get_dirname(wf_engine_file());
    WfTexts folders = wf_folder_files(forever, wf_format(forever, "%s/wardflow", libraries), "");
    for (size_t f = 0; f < folders.count; f++) {
        WfTexts modules = wf_folder_files(forever, folders.item[f], ".so");
        for (size_t m = 0; m < modules.count; m++)
            json_array_append_new(parts, json_string(digest_of_code(modules.item[m])));
    }
    return build = wf_digest_json(forever, parts);
}

const char *wf_digest_operation(const WfOperation *operation)
{
    const char *own = digest_of_code(operation->source);
    if (!operation->language)
        return own;
    json_auto_t *both = json_pack("[ss]", own, digest_of_code(operation->language->source));
    return wf_digest_json(forever, both);
}
