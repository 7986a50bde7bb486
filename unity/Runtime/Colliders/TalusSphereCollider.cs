using UnityEngine;

namespace Talus.Unity
{
    /// <summary>A sphere. Under an uneven scale it stays round, and takes the largest.</summary>
    [AddComponentMenu("Talus/Sphere Collider")]
    public sealed class TalusSphereCollider : TalusCollider
    {
        [Section(Section.Shape), Tooltip("In local space."), Min(0)]
        public float radius = 0.5f;

        internal override Vector3 ShapeScale
        {
            get
            {
                var scale = transform.lossyScale.Abs();
                return Vector3.one * Mathf.Max(scale.x, Mathf.Max(scale.y, scale.z));
            }
        }

        private protected override Shape BorrowShape() =>
            Borrow(null, (ShapeKind.Sphere, radius), () => Shape.CreateSphere(radius));
    }
}
