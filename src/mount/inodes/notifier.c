/* This runs on a thread of its own, which shares nothing but its queue. */
#include "mount/inodes/notifier.h"

#include "creaturefs/base/object.h"

#include <errno.h>
#include <pthread.h>
#include <string.h>

/* An object that has one owner at a time, so its count is safe. */
typedef struct KernelNotice {
    struct KernelNotice *next;
    fuse_req_t request; /* NULL for a name to forget */
    fuse_ino_t folder;
    int code;
    size_t size;
    char data[]; /* the name, or the ioctl's reply */
} KernelNotice;

struct Notifier {
    struct fuse_session *session;
    pthread_t thread;
    pthread_mutex_t mutex;
    pthread_cond_t wake;
    KernelNotice *first, **last;
    size_t unfinished;
    bool stopping;
};

static void send_reply(fuse_req_t request, int code, const void *data, size_t size)
{
    if (size)
        fuse_reply_ioctl(request, 0, data, size);
    else
        fuse_reply_err(request, code);
}

static void *work(void *argument)
{
    Notifier *notifier = argument;
    pthread_mutex_lock(&notifier->mutex);
    while (notifier->first || !notifier->stopping) {
        KernelNotice *job = notifier->first;
        if (!job) {
            pthread_cond_wait(&notifier->wake, &notifier->mutex);
            continue;
        }
        notifier->first = job->next;
        if (!notifier->first)
            notifier->last = &notifier->first;
        pthread_mutex_unlock(&notifier->mutex);
        if (job->request)
            send_reply(job->request, job->code, job->data, job->size);
        else
            fuse_lowlevel_notify_inval_entry(notifier->session, job->folder, job->data,
                                             job->size - 1);
        drop(job);
        pthread_mutex_lock(&notifier->mutex);
        notifier->unfinished--;
    }
    pthread_mutex_unlock(&notifier->mutex);
    return NULL;
}

Notifier *notifier_start(struct fuse_session *session)
{
    SCOPED Notifier *notifier = NEW(Notifier);
    *notifier = (Notifier){session, .mutex = PTHREAD_MUTEX_INITIALIZER,
                           .wake = PTHREAD_COND_INITIALIZER, .last = &notifier->first};
    errno = pthread_create(&notifier->thread, NULL, work, notifier);
    if (errno)
        return NULL;
    return hold(notifier);
}

static void enqueue(Notifier *notifier, fuse_req_t request, fuse_ino_t folder, int code,
                    const void *data, size_t size)
{
    KernelNotice *job = object_new(sizeof *job + size);
    *job = (KernelNotice){NULL, request, folder, code, size};
    if (size)
        memcpy(job->data, data, size);
    pthread_mutex_lock(&notifier->mutex);
    *notifier->last = job;
    notifier->last = &job->next;
    notifier->unfinished++;
    pthread_cond_signal(&notifier->wake);
    pthread_mutex_unlock(&notifier->mutex);
}

void notifier_forget(Notifier *notifier, fuse_ino_t folder, const char *name)
{
    enqueue(notifier, NULL, folder, 0, name, strlen(name) + 1);
}

void notifier_reply(Notifier *notifier, fuse_req_t request, int code, const void *data, size_t size)
{
    if (notifier_is_idle(notifier))
        send_reply(request, code, data, size);
    else
        enqueue(notifier, request, 0, code, data, size);
}

bool notifier_is_idle(Notifier *notifier)
{
    pthread_mutex_lock(&notifier->mutex);
    bool is_idle = !notifier->unfinished;
    pthread_mutex_unlock(&notifier->mutex);
    return is_idle;
}

void notifier_stop(Notifier *notifier)
{
    pthread_mutex_lock(&notifier->mutex);
    notifier->stopping = true;
    pthread_cond_signal(&notifier->wake);
    pthread_mutex_unlock(&notifier->mutex);
    pthread_join(notifier->thread, NULL);
    drop(notifier);
}
