using UnityEngine;

namespace Talus.Unity
{
    /// <summary>A cylinder.</summary>
    [AddComponentMenu("Talus/Cylinder Collider")]
    public sealed class TalusCylinderCollider : TalusRoundCollider
    {
        private protected override Shape BorrowShape()
        {
            var (across, half) = Size;
            return Borrow(null, (ShapeKind.Cylinder, across, half), () => Shape.CreateCylinder(across, half));
        }
    }
}
