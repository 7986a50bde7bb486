// The host's own gravity and ground. The library never calls back, so these are asked beforehand.

#ifndef TALUS_PROVIDERS_HPP
#define TALUS_PROVIDERS_HPP

#include <cstddef>
#include <cstdint>
#include <string>
#include <unordered_map>
#include <vector>

#include "calls.g.hpp"

namespace talus {

/// Gravity for a body, in place of every field.
class GravityProvider {
  public:
    virtual ~GravityProvider() = default;

    /// m/s².
    virtual Vec3 gravity(Body body, const BodyState& state) = 0;
};

/// The floor under a body, for its bone chains. Answer from what the movement code already knows.
class GroundProvider {
  public:
    virtual ~GroundProvider() = default;

    /// The default report says "unknown", and Talus then looks for itself.
    virtual GroundReport ground(Body body) = 0;
};

/// Which provider serves which body, in one world. It does not own the providers.
class Providers {
  public:
    Providers() = default;
    explicit Providers(TalusWorldId world) : world_(world) {}

    /// Null hands the body back to the gravity fields.
    Status set_gravity(BodyId body, GravityProvider* provider) {
        const Status status =
            provider ? exists(body) : Gravity::supply(world_, Span<const BodyId>(&body, 1), {});
        if (status || !provider) entry(body).gravity = provider;
        return status;
    }

    /// Null takes the body's report back.
    Status set_ground(BodyId body, GroundProvider* provider) {
        const Status status = provider ? exists(body) : Body(world_, body).report_ground({});
        if (status || !provider) entry(body).ground = provider;
        return status;
    }

    /// Asks every provider, in the order in which the bodies were added. Call it before each step.
    /// Bodies that have been destroyed are forgotten. A bad answer does not hold up the others, and
    /// the first failure is returned. Providers may call the world, and the setters above.
    Status update() {
        Status outcome;
        const std::size_t count = entries_.size();
        for (std::size_t i = 0; i < count; i++) {
            for (const auto ask : {&Providers::ask_gravity, &Providers::ask_ground}) {
                const Status status = (this->*ask)(i);
                if (status || !outcome) continue;
                failure_ = status.message();
                outcome = Status(status.code(), failure_.c_str());
            }
        }
        forget_idle();
        return outcome;
    }

  private:
    struct Entry {
        BodyId body;
        GravityProvider* gravity;
        GroundProvider* ground;
    };

    Status exists(BodyId body) const { return Body(world_, body).get_state(); }

    Entry& entry(BodyId body) {
        const auto [place, is_new] = places_.try_emplace(body.bits, entries_.size());
        if (is_new) entries_.push_back({body, nullptr, nullptr});
        return entries_[place->second];
    }

    // A provider may add entries or take itself off, so these look the entry up again after it.

    Status ask_gravity(std::size_t place) {
        if (!entries_[place].gravity) return {};
        const Body body(world_, entries_[place].body);
        const Result<BodyState> state = body.get_state();
        if (!state) return unless_gone(place, state);
        const Vec3 pull = entries_[place].gravity->gravity(body, *state);
        if (!entries_[place].gravity) return {};
        return unless_gone(place, Gravity::supply(world_, {body.id()}, {pull}));
    }

    Status ask_ground(std::size_t place) {
        if (!entries_[place].ground) return {};
        const Body body(world_, entries_[place].body);
        const Status status = exists(body);
        if (!status) return unless_gone(place, status);
        const GroundReport report = entries_[place].ground->ground(body);
        if (!entries_[place].ground) return {};
        return unless_gone(place, body.report_ground(report));
    }

    /// A stale handle may also be the world's or the floor's, and those are failures.
    Status unless_gone(std::size_t place, Status status) {
        if (status.code() != TALUS_STATUS_STALE_HANDLE) return status;
        if (exists(entries_[place].body) || !World(world_).get_def()) return status;
        entries_[place].gravity = nullptr;
        entries_[place].ground = nullptr;
        return {};
    }

    void forget_idle() {
        std::size_t kept = 0;
        for (const Entry& each : entries_) {
            if (!each.gravity && !each.ground) {
                places_.erase(each.body.bits);
                continue;
            }
            if (&each != &entries_[kept]) {
                places_[each.body.bits] = kept;
                entries_[kept] = each;
            }
            kept++;
        }
        entries_.resize(kept);
    }

    WorldId world_{};
    std::vector<Entry> entries_;
    std::unordered_map<uint64_t, std::size_t> places_;
    /// Finding that a later body has gone would overwrite the library's message.
    std::string failure_;
};

} // namespace talus

#endif
