// Views of objects, and their owners.

#ifndef TALUS_OWNERS_HPP
#define TALUS_OWNERS_HPP

#include <utility>

#include "result.hpp"

namespace talus {

/// What every view has. It converts to its C handle, so `def.shape = shape` works.
template <class Id> class Handle {
  public:
    Handle() = default;
    explicit Handle(Id id) : id_(id) {}

    Id id() const { return id_; }
    operator Id() const { return id_; }

    /// Whether it is not null. Its object may still have been destroyed.
    explicit operator bool() const { return id_.bits != 0; }

    friend bool operator==(const Handle& a, const Handle& b) { return a.id_.bits == b.id_.bits; }
    friend bool operator!=(const Handle& a, const Handle& b) { return !(a == b); }

  private:
    Id id_{};
};

/// Destroys its object when it ends, or at `owner = {}`. It may outlive the world. It must not end
/// during a background step, when the world is busy and so keeps the object.
template <class View> class Owned : public View {
  public:
    Owned() = default;

    /// Takes over an object.
    explicit Owned(const View& view) : View(view) {}

    Owned(const Owned&) = delete;
    Owned& operator=(const Owned&) = delete;

    Owned(Owned&& other) noexcept : View(other.detach()) {}

    Owned& operator=(Owned&& other) noexcept {
        const Owned old(std::exchange<View>(*this, other.detach()));
        return *this;
    }

    ~Owned() {
        // The object may have gone already, with its world or by leaving the bounds.
        if (*this) static_cast<void>(this->dispose());
    }

    /// Lets go without destroying. What is in a world then lasts as long as the world does.
    View detach() { return std::exchange<View>(*this, View()); }
};

/// One reference to a counted object. A copy is another.
template <class View> class Shared : public View {
  public:
    Shared() = default;

    /// Takes over a reference that the caller holds.
    explicit Shared(const View& view) : View(view) {}

    /// Adds a reference. It is null if the object has gone.
    static Shared share(const View& view) { return Shared(view && view.retain() ? view : View()); }

    Shared(const Shared& other) : Shared(share(other)) {}
    Shared(Shared&& other) noexcept : View(other.detach()) {}

    Shared& operator=(Shared other) noexcept {
        std::swap<View>(*this, other);
        return *this;
    }

    ~Shared() {
        if (*this) static_cast<void>(View::release());
    }

    /// Hands the reference to the caller, who must release it.
    View detach() { return std::exchange<View>(*this, View()); }

    Status retain() const = delete;
    Status release() const = delete;
};

} // namespace talus

#endif
