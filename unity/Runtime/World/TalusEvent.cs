using UnityEngine;

namespace Talus.Unity
{
    /// <summary>Takes one event.</summary>
    public delegate void TalusEventHandler(TalusEvent e);

    /// <summary>Something that happened in a step, as one of its two sides saw it.</summary>
    public readonly struct TalusEvent
    {
        private readonly Event native;
        private readonly float side;

        internal TalusEvent(Simulation simulation, in Event e, bool isSwapped)
        {
            native = e;
            side = isSwapped ? -1 : 1;
            Actor = simulation.Find<TalusActor>(isSwapped ? e.OtherUserData : e.UserData);
            Other = simulation.Find<TalusActor>(isSwapped ? e.UserData : e.OtherUserData);
            Collider = simulation.Find<TalusCollider>(isSwapped ? e.OtherColliderUserData : e.ColliderUserData);
            OtherCollider = simulation.Find<TalusCollider>(isSwapped ? e.ColliderUserData : e.OtherColliderUserData);
            Item = (int)(isSwapped ? e.OtherItem : e.Item);
        }

        /// <summary>The library's record, which has the rest. Its two sides may be the other way round.</summary>
        public Event Native => native;

        public EventKind Kind => native.Kind;

        /// <summary>Whom it happened to.</summary>
        public TalusActor Actor { get; }

        /// <summary>
        /// The other of a pair. It is null for a collider that has no body, and may have been destroyed.
        /// </summary>
        public TalusActor Other { get; }

        /// <summary>Null unless the shape is a collider component's.</summary>
        public TalusCollider Collider { get; }

        public TalusCollider OtherCollider { get; }

        /// <summary>The actor's chunk or bone, or -1.</summary>
        public int Item { get; }

        /// <summary>The contact point, or else where the body is.</summary>
        public Vector3 Point => native.Point;

        /// <summary>From the other toward the actor.</summary>
        public Vector3 Normal => native.Normal * side;

        /// <summary>In m/s. In a hit, the actor's relative to the other, before the impact.</summary>
        public Vector3 Velocity => native.Velocity * side;

        /// <summary>N·s along the normal.</summary>
        public float Impulse => native.Impulse;
    }
}
