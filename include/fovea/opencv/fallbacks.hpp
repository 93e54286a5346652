/** @file
 * The record of which calls ran on OpenCV instead of Fovea, and why.
 */
#ifndef FOVEA_OPENCV_FALLBACKS_HPP
#define FOVEA_OPENCV_FALLBACKS_HPP

#include <cstdint>
#include <map>
#include <mutex>
#include <string>
#include <string_view>
#include <vector>

namespace fovea
{

/** The calls of one function that ran on OpenCV for one reason. */
struct Fallback {
    std::string function;
    std::string reason;
    std::uint64_t call_count;
};

namespace adapter
{

struct FallbackLog {
    using CallCounts = std::map<std::string, std::uint64_t, std::less<>>;
    std::mutex mutex;
    std::map<std::string, CallCounts, std::less<>> functions;
};

/** The log is never destroyed, so that static destructors can make calls. */
inline FallbackLog &get_fallback_log()
{
    static auto *const log = new FallbackLog;
    return *log;
}

inline thread_local std::uint64_t dispatched_call_count = 0;

inline void record_fallback(const char *function, std::string_view reason)
{
    // Reasons can contain argument values, so their number needs a limit.
    constexpr std::size_t max_reason_count = 32;
    FallbackLog &log = get_fallback_log();
    const std::lock_guard lock(log.mutex);
    FallbackLog::CallCounts &counts = log.functions[function];
    auto entry = counts.find(reason);
    if (entry == counts.end())
        entry =
            counts.emplace(counts.size() < max_reason_count ? reason : "other reasons", 0).first;
    entry->second++;
}

} // namespace adapter

/** Lists the calls of all threads that ran on OpenCV, sorted by function. */
inline std::vector<Fallback> get_fallbacks()
{
    adapter::FallbackLog &log = adapter::get_fallback_log();
    const std::lock_guard lock(log.mutex);
    std::vector<Fallback> fallbacks;
    for (const auto &[function, counts] : log.functions)
        for (const auto &[reason, call_count] : counts)
            fallbacks.push_back({function, reason, call_count});
    return fallbacks;
}

/** Empties the list of get_fallbacks(). */
inline void clear_fallbacks()
{
    adapter::FallbackLog &log = adapter::get_fallback_log();
    const std::lock_guard lock(log.mutex);
    log.functions.clear();
}

/** The number of this thread's calls that ran on Fovea. */
inline std::uint64_t get_dispatched_call_count()
{
    return adapter::dispatched_call_count;
}

} // namespace fovea

#endif
