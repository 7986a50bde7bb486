using UnityEngine;

namespace Talus.Unity
{
    /// <summary>What a query found.</summary>
    public readonly struct TalusHit
    {
        internal TalusHit(in Hit native, TalusActor actor, TalusCollider collider) =>
            (Native, Actor, Collider) = (native, actor, collider);

        /// <summary>The library's record, which has the rest: the face, chunk or bone, and the surface.</summary>
        public Hit Native { get; }

        /// <summary>Null for a collider that has no body.</summary>
        public TalusActor Actor { get; }

        /// <summary>Null unless the shape is a collider component's.</summary>
        public TalusCollider Collider { get; }

        public Vector3 Point => Native.Point;

        /// <summary>Out of the surface.</summary>
        public Vector3 Normal => Native.Normal;

        /// <summary>In metres.</summary>
        public float Distance => Native.Distance;
    }
}
