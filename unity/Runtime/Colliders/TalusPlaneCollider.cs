using UnityEngine;

namespace Talus.Unity
{
    /// <summary>An endless floor, solid below its transform's up. It cannot be on a body that moves.</summary>
    [AddComponentMenu("Talus/Plane Collider")]
    public sealed class TalusPlaneCollider : TalusCollider
    {
        private protected override Shape BorrowShape() =>
            Borrow(null, ShapeKind.Plane, () => Shape.CreatePlane(Vector3.up));
    }
}
