using System.Collections.Generic;
using UnityEngine;

namespace Talus.Unity
{
    /// <summary>The filled cells of a grid.</summary>
    [AddComponentMenu("Talus/Voxel Collider")]
    public sealed class TalusVoxelCollider : TalusCollider
    {
        [Section(Section.Shape), Tooltip("Of one cell, in local space.")]
        public Vector3 voxelSize = Vector3.one;

        [Tooltip("Cell (0, 0, 0) has its lowest corner at Center.")]
        public List<Vector3Int> voxels = new List<Vector3Int> { Vector3Int.zero };

        internal override Vector3 ShapeScale => transform.lossyScale;

        private protected override Shape BorrowShape()
        {
            var cells = voxels.ConvertAll(cell => new Voxel { X = cell.x, Y = cell.y, Z = cell.z }).ToArray();
            return Borrow(null, (voxelSize, new Contents<Voxel>(cells)), () => Shape.CreateVoxels(voxelSize, cells));
        }
    }
}
