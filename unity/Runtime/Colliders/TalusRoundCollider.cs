using UnityEngine;
using UnityPose = UnityEngine.Pose;

namespace Talus.Unity
{
    /// <summary>One of a transform's own axes.</summary>
    public enum LocalAxis
    {
        X = 0,
        Y = 1,
        Z = 2,
    }

    /// <summary>A capsule or cylinder. Under an uneven scale it stays round, and takes the larger across it.</summary>
    public abstract class TalusRoundCollider : TalusCollider
    {
        [Section(Section.Shape), Tooltip("In local space."), Min(0)]
        public float radius = 0.5f;

        [Tooltip("From end to end, in local space."), Min(0)]
        public float height = 2;

        [Tooltip("The axis along which it lies.")]
        public LocalAxis direction = LocalAxis.Y;

        private protected TalusRoundCollider()
        {
        }

        internal override UnityPose ShapePose
        {
            get
            {
                var along = direction == LocalAxis.X ? Vector3.right
                    : direction == LocalAxis.Y ? Vector3.up : Vector3.forward;
                return base.ShapePose.Times(new UnityPose(Vector3.zero, Quaternion.FromToRotation(Vector3.up, along)));
            }
        }

        /// <summary>
        /// In metres, rounded so that the noise in a moving transform's scale does not make a new shape.
        /// </summary>
        internal (float Radius, float HalfHeight) Size
        {
            get
            {
                var (scale, along) = (transform.lossyScale.Abs(), (int)direction);
                var across = Mathf.Max(scale[(along + 1) % 3], scale[(along + 2) % 3]);
                return (Mathf.Round(radius * across * 1e4f) / 1e4f, Mathf.Round(height * scale[along] * 5e3f) / 1e4f);
            }
        }
    }
}
