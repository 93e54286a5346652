/** @file
 * Each thread's context, and the choice between Fovea and OpenCV for a call.
 */
#ifndef FOVEA_OPENCV_DISPATCH_HPP
#define FOVEA_OPENCV_DISPATCH_HPP

#include "../fovea.h"
#include "fallbacks.hpp"

#include <algorithm>
#include <initializer_list>
#include <opencv2/core.hpp>

/** In a function that returns a Reason: returns one unless `condition` holds. */
#define FOVEA_REQUIRE(condition, requirement)                                                      \
    do {                                                                                           \
        if (!(condition))                                                                          \
            return "requires " requirement;                                                        \
    } while (false)

/* OpenCV 4.11 added a hint parameter to some functions, and OpenCV 5 to the warps. */
#if CV_VERSION_MAJOR * 100 + CV_VERSION_MINOR >= 411
#define FOVEA_HINT_PARAMETER , cv::AlgorithmHint hint = cv::ALGO_HINT_DEFAULT
#define FOVEA_HINT_ARGUMENT , hint
#else
#define FOVEA_HINT_PARAMETER
#define FOVEA_HINT_ARGUMENT
#endif
#if CV_VERSION_MAJOR >= 5
#define FOVEA_SINCE_OPENCV_5(...) , __VA_ARGS__
#else
#define FOVEA_SINCE_OPENCV_5(...)
#endif

/** Forwards a property to the member `fallback`, the OpenCV object that stores the parameters. */
#define FOVEA_FORWARD_PROPERTY(Type, Name)                                                         \
    void set##Name(Type value) override                                                            \
    {                                                                                              \
        fallback->set##Name(value);                                                                \
    }                                                                                              \
    Type get##Name() const override                                                                \
    {                                                                                              \
        return fallback->get##Name();                                                              \
    }

/** Leaves an algorithm's name, and saving and loading its parameters, to `fallback`. */
#define FOVEA_FORWARD_PERSISTENCE()                                                                \
    void write(FileStorage &storage) const override                                                \
    {                                                                                              \
        fallback->write(storage);                                                                  \
    }                                                                                              \
    void read(const FileNode &node) override                                                       \
    {                                                                                              \
        fallback->read(node);                                                                      \
    }                                                                                              \
    String getDefaultName() const override                                                         \
    {                                                                                              \
        return fallback->getDefaultName();                                                         \
    }

namespace fovea
{

// A qualified name resolves to OpenCV's only if this namespace does not declare it. A function
// that is declared here must therefore have all of OpenCV's overloads.
using namespace cv;

namespace adapter
{

/** Why Fovea cannot run a call, or null if it did. */
using Reason = const char *;

/** Trivially destructible, so that it stays readable while the thread exits. */
struct ThreadState {
    fv_context *context;
    int worker_count;
    bool is_unavailable;
};

inline thread_local ThreadState thread_state = {nullptr, 1, false};

struct ContextOwner {
    ~ContextOwner()
    {
        fv_destroy(thread_state.context);
        thread_state = {nullptr, 1, true};
    }
};

inline void run_tasks(void *, int count, fv_task *task, void *job)
{
    cv::parallel_for_(cv::Range(0, count), [=](const cv::Range &range) {
        for (int index = range.start; index < range.end; index++)
            task(job, index);
    });
}

/** Exclusive use of this thread's context. `context` is null in a reentrant call, after the
 * thread's destructors, and if allocation fails. */
struct ContextLease {
    fv_context *context = nullptr;

    ContextLease()
    {
        ThreadState &state = thread_state;
        if (state.is_unavailable)
            return;
        if (!state.context) {
            static thread_local const ContextOwner owner;
            state.context = fv_create(nullptr);
            if (!state.context)
                return;
        }
        const int worker_count = std::clamp(cv::getNumThreads(), 1, FV_MAX_WORKERS);
        if (worker_count != state.worker_count &&
            fv_use_parallel_for(state.context, worker_count, run_tasks, nullptr) == FV_OK)
            state.worker_count = worker_count;
        state.is_unavailable = true;
        context = state.context;
    }
    ContextLease(const ContextLease &) = delete;
    ContextLease &operator=(const ContextLease &) = delete;
    ~ContextLease()
    {
        if (context)
            thread_state.is_unavailable = false;
    }
};

inline Reason get_reason(const fv_context *fv, fv_status status)
{
    return status == FV_OK ? nullptr : fv_error(fv);
}

/** Whether `array` is a non-empty, two-dimensional cv::Mat. */
inline bool is_image(cv::InputArray array)
{
    if (!array.isMat())
        return false;
    const auto *mat = static_cast<const cv::Mat *>(array.getObj());
    return mat->dims == 2 && mat->data && mat->rows > 0 && mat->cols > 0;
}

/** Calls `body(context)`, which returns a Reason. If this returns false, the reason is recorded, no
 * input has changed, and the caller must call OpenCV. */
template <class Body> bool dispatch_call(const char *function, const Body &body)
{
    const ContextLease lease;
    const Reason reason =
        lease.context ? body(lease.context) : "the thread's context is unavailable";
    if (reason)
        record_fallback(function, reason);
    else
        dispatched_call_count++;
    return !reason;
}

/** dispatch_call() for `body(context, src.getMat())`. */
template <class Body>
bool dispatch_image(const char *function, cv::InputArray src, const Body &body)
{
    return dispatch_call(function, [&](fv_context *fv) -> Reason {
        FOVEA_REQUIRE(is_image(src), "a non-empty, two-dimensional cv::Mat");
        return body(fv, src.getMat());
    });
}

/** Records a call of an overload that Fovea never runs. */
inline void record_overload(const char *function)
{
    record_fallback(function, "this overload has no counterpart");
}

} // namespace adapter
} // namespace fovea

#endif
