using System;
using System.Runtime.InteropServices;
using System.Threading;
using Talus.Native;

namespace Talus
{
    public sealed unsafe partial class World : IQueryHandler
    {
        private WorldEvents events;
        private IQueryHandler queries;
        private BodyId[] pulled = Array.Empty<BodyId>();
        private Vec3[] pulls = Array.Empty<Vec3>();

        /// <summary>The world's queues as C# events.</summary>
        public WorldEvents Events
        {
            get
            {
                if (events == null) Interlocked.CompareExchange(ref events, new WorldEvents(this), null);
                return events;
            }
        }

        /// <summary>
        /// Where gameplay code should send its queries, as <c>Trace</c> does. Set it to redirect them,
        /// for instance to a rewound world. By default, and after null, it is this world.
        /// </summary>
        public IQueryHandler Queries
        {
            get => queries ?? this;
            set => queries = value;
        }

        internal Attachments<IGravitySource> GravitySources { get; } = new Attachments<IGravitySource>();

        internal Attachments<IGroundProvider> GroundProviders { get; } = new Attachments<IGroundProvider>();

        /// <summary>Asks <see cref="Queries"/> for one hit of a ray, and says whether there is one.</summary>
        public bool Trace(in Ray ray, out Hit hit, in QueryFilter? filter = null, ReadOnlySpan<Ignore> ignored = default)
        {
            hit = default;
            return Queries.QueryRay(ray, MemoryMarshal.CreateSpan(ref hit, 1), filter, ignored) > 0;
        }

        /// <summary>Asks <see cref="Queries"/> for one hit of a sweep, and says whether there is one.</summary>
        public bool Trace(in Probe probe, out Hit hit, in QueryFilter? filter = null, ReadOnlySpan<Ignore> ignored = default)
        {
            hit = default;
            return Queries.QuerySweep(probe, MemoryMarshal.CreateSpan(ref hit, 1), filter, ignored) > 0;
        }

        /// <summary>Damages every destructible that has collision.</summary>
        public void ApplyDamage(in Damage damage) => Get(default(DestructibleId)).ApplyDamage(damage);

        /// <summary>Applies a field to every destructible that has collision, once.</summary>
        public void ApplyField(in DamageField field) => Get(default(DestructibleId)).ApplyField(field);

        /// <summary>
        /// Asks each ground provider, and reports its answer. Call it once a frame, before updating rigs
        /// and gatherers.
        /// </summary>
        public void ReportGround()
        {
            foreach (var (body, provider) in GroundProviders.All())
            {
                // Taking the old report back finds a destroyed body, also during a background step.
                if (Calls.Exists(Abi.talus_body_report_ground(Id, body, null)))
                {
                    Get(body).ReportGround(provider.FindGround(body));
                }
                else
                {
                    GroundProviders.Set(body, null);
                }
            }
        }

        private void AskGravitySources()
        {
            var sources = GravitySources.All();
            if (pulled.Length < sources.Length)
            {
                pulled = new BodyId[2 * sources.Length];
                pulls = new Vec3[pulled.Length];
            }
            var count = 0;
            foreach (var (body, source) in sources)
            {
                var state = new BodyState { Size = (uint)sizeof(BodyState) };
                if (Calls.Exists(Abi.talus_body_get_state(Id, body, &state)))
                {
                    pulled[count] = body;
                    pulls[count++] = source.GravityAt(body, state);
                }
                else
                {
                    GravitySources.Set(body, null);
                }
            }
            if (count > 0) SupplyGravity(pulled.AsSpan(0, count), pulls.AsSpan(0, count));
        }
    }
}
