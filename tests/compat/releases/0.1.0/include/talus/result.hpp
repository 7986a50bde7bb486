// What calls return.

#ifndef TALUS_RESULT_HPP
#define TALUS_RESULT_HPP

#include <utility>

#include "../talus.h"

namespace talus {

/// True if the call succeeded.
class [[nodiscard]] Status {
  public:
    Status() = default;

    /// Takes the message from the library, so make it straight after the call.
    explicit Status(TalusStatus code)
        : code_(code), message_(code == TALUS_STATUS_OK ? "" : talus_last_error()) {}

    /// `message` is not copied.
    Status(TalusStatus code, const char* message) : code_(code), message_(message) {}

    explicit operator bool() const { return code_ == TALUS_STATUS_OK; }

    TalusStatus code() const { return code_; }

    /// The cause, or "". The text lasts until another call fails on the thread that made this one.
    const char* message() const { return message_; }

  private:
    TalusStatus code_ = TALUS_STATUS_OK;
    const char* message_ = "";
};

/// A status and a value. After a failure the value is a null handle, zero or the defaults, except
/// that a count comes with `TALUS_STATUS_BUFFER_TOO_SMALL` and is the size needed.
template <class T> class [[nodiscard]] Result : public Status {
  public:
    explicit Result(Status status, T value = T()) : Status(status), value_(std::move(value)) {}

    T& operator*() & { return value_; }
    const T& operator*() const& { return value_; }
    /// By value, so that `for (auto id : *world.get_bodies())` does not dangle.
    T operator*() && { return std::move(value_); }

    T* operator->() { return &value_; }
    const T* operator->() const { return &value_; }

    T& value() & { return value_; }
    const T& value() const& { return value_; }
    T value() && { return std::move(value_); }

  private:
    T value_;
};

namespace detail {

/// An argument that the wrapper itself refuses, as whatever the call returns.
struct Refusal {
    const char* message;

    operator Status() const { return {TALUS_STATUS_INVALID_ARGUMENT, message}; }
    template <class T> operator Result<T>() const {
        return Result<T>({TALUS_STATUS_INVALID_ARGUMENT, message});
    }
};

} // namespace detail

} // namespace talus

#endif
