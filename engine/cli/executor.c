#include "cli/executor.h"

#include "cli/cli.h"

static void pass_on(WfSlurmOptions *slurm, const char *name, const char *value)
{
    if (value)
        wf_texts_add(slurm, &slurm->sbatch, wf_format(slurm, "--%s=%s", name, value));
}

bool executor_choose(const void *owner, Executor *e, char **arguments, int threads)
{
    if (!e->name || g_str_equal(e->name, "local"))
        return !(e->partition || e->account || e->time || e->sbatch || e->detach) ||
               !refuse(
                   "--partition, --account, --time, --sbatch and --detach need --executor slurm");
    if (!g_str_equal(e->name, "slurm"))
        return !refuse("no executor '%s'; choose local or slurm", e->name);
    WfSlurmOptions *slurm = WF_NEW(owner, WfSlurmOptions, 1);
    *slurm = (WfSlurmOptions){(const char *const *)arguments, .detach = e->detach,
                              .submission = e->submission, .first_task = e->first_task};
    pass_on(slurm, "partition", e->partition);
    pass_on(slurm, "account", e->account);
    pass_on(slurm, "time", e->time);
    pass_on(slurm, "cpus-per-task", threads ? wf_format(slurm, "%d", threads) : NULL);
    for (char **option = e->sbatch; option && *option; option++) {
        if (**option != '-') /* sbatch would run it as the job's script */
            return !refuse("--sbatch takes one whole option, as in --sbatch=--qos=long, not '%s'",
                           *option);
        wf_texts_add(slurm, &slurm->sbatch, *option);
    }
    e->chosen = slurm;
    return true;
}

void executor_clear(Executor *e)
{
    g_free(e->name);
    g_free(e->partition);
    g_free(e->account);
    g_free(e->time);
    g_free(e->submission);
    g_strfreev(e->sbatch);
}
