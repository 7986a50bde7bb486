// How the generated calls fill containers and empty queues.

#ifndef TALUS_LISTS_HPP
#define TALUS_LISTS_HPP

#include <array>
#include <cstddef>
#include <tuple>
#include <type_traits>
#include <utility>

#include "result.hpp"

namespace talus::detail {

template <class Out, class Lists, class Call, std::size_t... I>
Result<Out> fill(Lists lists, const Call& call, std::index_sequence<I...> /*places*/) {
    // Most lists are short, and those take one call.
    (std::get<I>(lists).resize(16), ...);
    for (;;) {
        const auto filled = call(std::get<I>(lists)...);
        const bool again = filled.code() == TALUS_STATUS_BUFFER_TOO_SMALL;
        if (!filled && !again) return Result<Out>(filled);
        // Text needs one more place, for its final zero.
        const std::size_t spare = again ? 1 : 0;
        const std::tuple counts(*filled);
        (std::get<I>(lists).resize(static_cast<std::size_t>(std::get<I>(counts)) + spare), ...);
        if (filled) return Result<Out>(filled, Out(std::move(std::get<I>(lists))...));
    }
}

/// Calls with larger containers until the lists fit. The result is the one list, or a tuple of all.
template <class First, class... Rest, class Call> auto collect(const Call& call) {
    using Lists = std::tuple<First, Rest...>;
    using Out = std::conditional_t<sizeof...(Rest) == 0, First, Lists>;
    return fill<Out>(Lists(), call, std::index_sequence_for<First, Rest...>());
}

/// Empties a queue through a buffer on the stack. No lock is held while `visit` runs.
template <class T, class Call, class Visit> Status drain(const Call& call, Visit& visit) {
    std::array<T, 32> batch;
    for (;;) {
        const auto count = call(batch);
        if (!count) return count;
        for (std::size_t i = 0; i < *count; i++) visit(std::as_const(batch[i]));
        if (*count < batch.size()) return count;
    }
}

} // namespace talus::detail

#endif
