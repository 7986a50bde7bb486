using System;
using System.Collections.Generic;
using System.Linq;
using UnityEngine;

namespace Talus.Unity
{
    /// <summary>All the bones below one root. Each curve runs from the root at 0 to the tips at 1.</summary>
    [Serializable]
    public sealed class ChainSettings
    {
        [Tooltip("It stays where the animation has it, and all below it swing.")]
        public Transform root;

        [Tooltip("These, and all below them, do not swing but are carried along, as an ornament is.")]
        public List<Transform> excluded = new List<Transform>();

        [Tooltip("Metres past each last bone, so that it turns too."), Min(0)]
        public float tipLength;

        [Tooltip("The share of speed lost in 1/60 s.")]
        public AnimationCurve damping = AnimationCurve.Constant(0, 1, 0.1f);

        [Tooltip("The share of the way back to the animated direction, in 1/60 s.")]
        public AnimationCurve stiffness = AnimationCurve.Constant(0, 1, 0.05f);

        [Tooltip("The share of the character's own travel and turning that is not felt.")]
        public AnimationCurve ignoredMotion = AnimationCurve.Constant(0, 1, 0.8f);

        [Tooltip("Metres, for collision.")]
        public AnimationCurve radius = AnimationCurve.Constant(0, 1, 0.03f);

        [Tooltip("Degrees from the animated direction. 180 is no limit.")]
        public AnimationCurve coneLimit = AnimationCurve.Constant(0, 1, 180);

        [Tooltip("The share of speed against the parent lost in 1/60 s. At 0 a long chain whips."), Range(0, 1)]
        public float rippleDamping = 0.4f;

        [Tooltip("Multiplies gravity.")]
        public float gravityScale = 1;

        [Tooltip("Multiplies the wind.")]
        public float windScale = 1;

        [Tooltip("Bits: the groups of this component's own colliders that it meets. -1 is all.")]
        public int collidesWith = -1;

        /// <summary>The root, and all that swings from it.</summary>
        internal IEnumerable<Transform> Bones =>
            root.GetComponentsInChildren<Transform>(true)
            .Where(bone => bone == root || !excluded.Any(other => other != null && bone.IsChildOf(other)));

        internal void ApplyTo(RigBone[] bones, Transform[] transforms)
        {
            var def = RigChain.Defaults();
            def.Root = (uint)Array.IndexOf(transforms, root);
            def.TipLength = tipLength;
            def.Damping = Sample(damping, 1, 1);
            def.Stiffness = Sample(stiffness, 1, 1);
            def.IgnoredMotion = Sample(ignoredMotion, 1, 1);
            def.Radius = Sample(radius, 1, float.MaxValue);
            def.ConeLimit = Sample(coneLimit, Mathf.Deg2Rad, Mathf.PI);
            Rig.ApplyChain(def, bones);
            for (var at = 0; at < bones.Length; at++)
            {
                if (transforms[at] == root || !transforms[at].IsChildOf(root)) continue;
                bones[at].RippleDamping = rippleDamping;
                bones[at].GravityScale = gravityScale;
                bones[at].WindScale = windScale;
                bones[at].CollidesWith = unchecked((ulong)collidesWith);
            }
        }

        // Clamped, since a curve's tangents easily overshoot its keys.
        private static RigCurve Sample(AnimationCurve curve, float unit, float most)
        {
            float At(float time) => Mathf.Clamp(curve.Evaluate(time) * unit, 0, most);
            return new RigCurve
            {
                Root = At(0),
                Quarter = At(0.25f),
                Half = At(0.5f),
                ThreeQuarters = At(0.75f),
                Tip = At(1)
            };
        }
    }

    /// <summary>Holds two bones together, as across the chains of a skirt.</summary>
    [Serializable]
    public sealed class BoneLinkSettings
    {
        [Tooltip("A bone.")]
        public Transform first;

        [Tooltip("Another.")]
        public Transform second;

        [Tooltip("Their least distance, as a share of their animated distance."), Min(0)]
        public float shortest = 0.5f;

        [Tooltip("Their greatest distance, likewise."), Min(0)]
        public float longest = 1;

        [Tooltip("Keeps this component's spheres and capsules, such as a leg, from passing between them.")]
        public bool collides = true;

        internal RigLink ToDef(Transform[] bones)
        {
            var def = RigLink.Defaults();
            def.First = (uint)Array.IndexOf(bones, first);
            def.Second = (uint)Array.IndexOf(bones, second);
            def.Shortest = shortest;
            def.Longest = longest;
            def.Collides = collides;
            return def;
        }
    }

    /// <summary>The shapes that a character can carry for its bones.</summary>
    public enum BoneColliderKind
    {
        Sphere = (int)RigShapeKind.Sphere,
        Capsule = (int)RigShapeKind.Capsule,
        TaperedCapsule = (int)RigShapeKind.TaperedCapsule,
        Box = (int)RigShapeKind.Box,
        Plane = (int)RigShapeKind.Plane,
    }

    /// <summary>
    /// A shape of the character's own that its bones meet. Lengths are in metres, before the character's scale.
    /// </summary>
    [Serializable]
    public sealed class BoneColliderSettings
    {
        [Tooltip("It follows this bone's animation. With none, it is on the character itself.")]
        public Transform bone;

        [Tooltip("A capsule lies along Y, and a plane is solid below Y.")]
        public BoneColliderKind kind = BoneColliderKind.Sphere;

        [Tooltip("Of its centre, along the bone's axes.")]
        public Vector3 offset;

        [Tooltip("Euler angles in the bone's frame, in degrees.")]
        public Vector3 rotation;

        [Tooltip("Of a tapered capsule, at its lower end."), Min(0)]
        public float radius = 0.1f;

        [Tooltip("At the upper end of a tapered capsule."), Min(0)]
        public float topRadius = 0.1f;

        [Tooltip("From a capsule's centre to the centre of a cap."), Min(0)]
        public float halfHeight = 0.1f;

        [Tooltip("Of a box.")]
        public Vector3 size = Vector3.one * 0.2f;

        [Tooltip("A sphere or capsule keeps bones in, rather than out.")]
        public bool inside;

        [Tooltip("Bits. It meets the chains whose Collides With shares one.")]
        public int groups = 1;

        internal RigCollider ToDef(Transform[] bones)
        {
            var def = RigCollider.Defaults();
            def.Bone = bone == null ? Constants.NoIndex : (uint)Array.IndexOf(bones, bone);
            def.Kind = (RigShapeKind)kind;
            def.Offset = offset;
            def.Rotation = Quaternion.Euler(rotation);
            def.Radius = radius;
            def.TopRadius = topRadius;
            def.HalfHeight = halfHeight;
            def.HalfExtents = size / 2;
            def.Inside = inside;
            def.Groups = unchecked((ulong)groups);
            return def;
        }
    }
}
