#include "gdal_module.h"

#include <dlfcn.h>
#include <gmodule.h>

const Gdal *gdal_module(WfCall *call)
{
    static const Gdal *gdal;
    Dl_info plugin;
    if (gdal || !dladdr((const void *)&gdal, &plugin))
        return gdal;
    g_autofree char *folder = g_path_get_dirname(plugin.dli_fname);
    GModule *module = g_module_open(wf_format(call, "%s/modules/gdal.so", folder),
                                    G_MODULE_BIND_LOCAL | G_MODULE_BIND_LAZY);
    if (!module || !g_module_symbol(module, "wardflow_gdal", (void **)&gdal))
        wf_fail(call, "this format needs GDAL, which cannot be loaded: %s", g_module_error());
    return gdal;
}
