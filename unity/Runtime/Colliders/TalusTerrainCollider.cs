using System;
using System.Runtime.InteropServices;
using UnityEngine;
using UnityPose = UnityEngine.Pose;

namespace Talus.Unity
{
    /// <summary>A terrain's heights and holes, without its trees. Like a terrain, it does not turn or scale.</summary>
    [AddComponentMenu("Talus/Terrain Collider")]
    public sealed class TalusTerrainCollider : TalusCollider
    {
        [Section(Section.Shape), Tooltip("With none, the Terrain's is used.")]
        public TerrainData terrainData;

        internal TerrainData Source => terrainData != null ? terrainData
            : TryGetComponent(out Terrain terrain) ? terrain.terrainData : null;

        // A terrain starts at its corner, and a height field at its middle.
        internal override UnityPose ShapePose
        {
            get
            {
                var size = Source != null ? Source.size : throw new InvalidOperationException("it has no terrain data");
                return new UnityPose(transform.position + center + new Vector3(size.x / 2, 0, size.z / 2),
                    Quaternion.identity);
            }
        }

        private protected override Shape BorrowShape() => Borrow(Source, ShapeKind.HeightField, () =>
        {
            var samples = Source.heightmapResolution;
            var (heights, solid) =
                (Source.GetHeights(0, 0, samples, samples), Source.GetHoles(0, 0, samples - 1, samples - 1));
            var (holes, at) = (new byte[solid.Length], 0);
            foreach (var isSolid in solid) holes[at++] = isSolid ? (byte)0 : (byte)1;
            var spacing = Source.size.Over(new Vector3(samples - 1, 1, samples - 1));
            return Shape.CreateHeightField((uint)samples, (uint)samples, spacing,
                MemoryMarshal.CreateSpan(ref heights[0, 0], heights.Length), holes);
        });
    }
}
