// What calls take. These only point at the caller's data, so they last no longer than it does.

#ifndef TALUS_ARGUMENTS_HPP
#define TALUS_ARGUMENTS_HPP

#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <string>
#include <type_traits>
#include <utility>

namespace talus {

namespace detail {

/// Lets an array of `talus::Hit` stand for an array of `TalusHit`.
template <class From, class To>
using IfSameLayout =
    std::enable_if_t<std::is_convertible_v<From*, To*> && sizeof(From) == sizeof(To), int>;

template <class Container>
using StandardElement = std::remove_pointer_t<decltype(std::data(std::declval<Container&>()))>;

template <class Container>
using UnrealElement = std::remove_pointer_t<decltype(std::declval<Container&>().GetData())>;

template <class T, class = void> inline constexpr bool is_growable = false;
template <class T> inline constexpr bool is_growable<T, decltype(void(&T::size))> = true;

} // namespace detail

/// An array: a C array, a standard container, a `TArray`, a braced list, or a pointer and a count.
template <class T> class Span {
  public:
    Span() = default;

    template <class U, detail::IfSameLayout<U, T> = 0>
    Span(U* first, std::size_t count) : data_(count == 0 ? nullptr : first), size_(count) {}

    /// Elements that are `stride` bytes apart, such as the positions in a vertex buffer.
    Span(T* first, std::size_t count, uint32_t stride) : Span(first, count) {
        static_assert(!detail::is_growable<T>, "the stride of a growable struct is its size");
        static_assert(sizeof(T) > 1, "bytes and text have no stride");
        stride_ = stride;
    }

    template <class Container, detail::IfSameLayout<detail::StandardElement<Container>, T> = 0>
    Span(Container&& all) : Span(std::data(all), std::size(all)) {}

    template <class Container, detail::IfSameLayout<detail::UnrealElement<Container>, T> = 0,
              class = void>
    Span(Container&& all) : Span(all.GetData(), static_cast<std::size_t>(all.Num())) {}

    Span(std::initializer_list<std::remove_const_t<T>> all) : Span(all.begin(), all.size()) {}

    /// Null if it is empty.
    T* pointer() const { return data_; }
    std::size_t size() const { return size_; }
    uint32_t stride() const { return stride_; }

    /// The size for the C interface. One that does not fit must not wrap round to a valid one.
    uint32_t count() const {
        return size_ < UINT32_MAX ? static_cast<uint32_t>(size_) : UINT32_MAX;
    }

  private:
    T* data_ = nullptr;
    std::size_t size_ = 0;
    uint32_t stride_ = sizeof(T);
};

/// A struct, or `{}` for none.
template <class T> class Optional {
  public:
    Optional() = default;
    Optional(const T& value) : value_(&value) {}
    Optional(const T* value) : value_(value) {}

    const T* pointer() const { return value_; }

  private:
    const T* value_ = nullptr;
};

/// UTF-8 that ends with a zero.
class Text {
  public:
    Text() = default;
    Text(const char* text) : text_(text) {}
    Text(const std::string& text) : text_(text.c_str()) {}

    const char* pointer() const { return text_; }

  private:
    const char* text_ = nullptr;
};

} // namespace talus

#endif
