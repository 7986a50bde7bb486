using System;

namespace Talus
{
    /// <summary>Gravity that the host works out. See <see cref="Body.SetGravitySource"/>.</summary>
    public interface IGravitySource
    {
        /// <summary>The body's gravity (m/s²) for the coming step. It must not change the world.</summary>
        Vec3 GravityAt(BodyId body, in BodyState state);
    }

    /// <summary>The floor as the host's movement code knows it. See <see cref="Body.SetGroundProvider"/>.</summary>
    public interface IGroundProvider
    {
        /// <summary>What the body stands on now. Start from <see cref="GroundReport.Defaults"/>.</summary>
        GroundReport FindGround(BodyId body);
    }

    /// <summary>
    /// Answers the queries of <see cref="World.Queries"/>. A <see cref="World"/> is one, and its methods
    /// say what each must do.
    /// </summary>
    public interface IQueryHandler
    {
        int QueryRay(in Ray ray, Span<Hit> hits, in QueryFilter? filter = null, ReadOnlySpan<Ignore> ignored = default);

        int QuerySweep(in Probe probe, Span<Hit> hits, in QueryFilter? filter = null, ReadOnlySpan<Ignore> ignored = default);

        int QueryOverlap(in Probe probe, Span<Hit> hits, in QueryFilter? filter = null, ReadOnlySpan<Ignore> ignored = default);

        int QueryClosest(in Probe probe, Span<Hit> hits, in QueryFilter? filter = null, ReadOnlySpan<Ignore> ignored = default);

        Hit QueryPenetration(in Probe probe, in QueryFilter? filter = null, ReadOnlySpan<Ignore> ignored = default);
    }
}
