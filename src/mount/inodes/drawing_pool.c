#include "mount/inodes/drawing_pool.h"

#include <pthread.h>
#include <sched.h>
#include <sys/eventfd.h>
#include <unistd.h>

#define MOST_THREADS 16
/* With more threads than cores, a few long GIFs cannot keep single frames waiting. */
#define SPARE_THREADS 2

typedef struct {
    DrawingTask *first, *last;
} Queue;

struct DrawingPool {
    int finished_count; /* an eventfd that counts as a semaphore */
    pthread_t threads[MOST_THREADS];
    size_t thread_count, most_threads, load;
    /* The threads share only these. */
    pthread_mutex_t mutex;
    pthread_cond_t wake;
    Queue waiting, finished;
    bool stopping;
};

static void push(Queue *queue, DrawingTask *task)
{
    task->next = NULL;
    *(queue->first ? &queue->last->next : &queue->first) = task;
    queue->last = task;
}

static DrawingTask *pop(Queue *queue)
{
    DrawingTask *task = queue->first;
    if (task)
        queue->first = task->next;
    return task;
}

/* Waits for a task. NULL once the pool stops and none is left. */
static DrawingTask *take_task(DrawingPool *pool, bool *is_wanted)
{
    pthread_mutex_lock(&pool->mutex);
    while (!pool->waiting.first && !pool->stopping)
        pthread_cond_wait(&pool->wake, &pool->mutex);
    DrawingTask *task = pop(&pool->waiting);
    *is_wanted = !pool->stopping;
    pthread_mutex_unlock(&pool->mutex);
    return task;
}

static void *work(void *argument)
{
    DrawingPool *pool = argument;
    bool is_wanted;
    for (DrawingTask *task; (task = take_task(pool, &is_wanted));) {
        if (is_wanted)
            task->content = object_adopt(task, task->drawing->render(task->drawing, &task->error));
        else
            error_set(&task->error, ECANCELED, "the mount ended before a picture was drawn");
        pthread_mutex_lock(&pool->mutex);
        push(&pool->finished, task);
        pthread_mutex_unlock(&pool->mutex);
        eventfd_write(pool->finished_count, 1);
    }
    return NULL;
}

void drawing_pool_stop(DrawingPool *pool)
{
    pthread_mutex_lock(&pool->mutex);
    pool->stopping = true;
    pthread_cond_broadcast(&pool->wake);
    pthread_mutex_unlock(&pool->mutex);
    while (pool->thread_count)
        pthread_join(pool->threads[--pool->thread_count], NULL);
}

static void destroy(void *object)
{
    DrawingPool *pool = object;
    drawing_pool_stop(pool);
    while (pool->finished.first)
        drop(pop(&pool->finished));
    close(pool->finished_count);
}

DrawingPool *drawing_pool_new(Error *error)
{
    int finished_count = eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK | EFD_SEMAPHORE);
    if (finished_count < 0)
        return FAIL_ERRNO_NULL(error, "cannot prepare the threads that draw");
    cpu_set_t cores;
    size_t core_count =
        sched_getaffinity(0, sizeof cores, &cores) == 0 ? (size_t)CPU_COUNT(&cores) : 1;
    DrawingPool *pool = NEW(DrawingPool);
    *pool = (DrawingPool){.finished_count = finished_count,
                          .most_threads = MIN(core_count + SPARE_THREADS, MOST_THREADS),
                          .mutex = PTHREAD_MUTEX_INITIALIZER,
                          .wake = PTHREAD_COND_INITIALIZER};
    object_on_destroy(pool, destroy);
    return pool;
}

int drawing_pool_descriptor(const DrawingPool *pool)
{
    return pool->finished_count;
}

size_t drawing_pool_load(const DrawingPool *pool)
{
    return pool->load;
}

bool drawing_pool_submit(DrawingPool *pool, const Drawing *drawing, void *errand)
{
    bool needs_thread = pool->load >= pool->thread_count && pool->thread_count < pool->most_threads;
    if (needs_thread && pthread_create(&pool->threads[pool->thread_count], NULL, work, pool) == 0)
        pool->thread_count++;
    if (!pool->thread_count)
        return false;
    DrawingTask *task = NEW(DrawingTask);
    task->drawing = object_adopt(task, hold(drawing));
    task->errand = object_adopt(task, hold(errand));
    pool->load++;
    pthread_mutex_lock(&pool->mutex);
    push(&pool->waiting, task);
    pthread_cond_signal(&pool->wake);
    pthread_mutex_unlock(&pool->mutex);
    return true;
}

DrawingTask *drawing_pool_collect(DrawingPool *pool)
{
    eventfd_t one;
    if (!pool->load || eventfd_read(pool->finished_count, &one) != 0)
        return NULL;
    pthread_mutex_lock(&pool->mutex);
    DrawingTask *task = pop(&pool->finished);
    pthread_mutex_unlock(&pool->mutex);
    pool->load--;
    return task;
}
