using NUnit.Framework;
using UnityEngine;

namespace Talus.Unity.Tests
{
    public sealed class ColliderTests : WorldFixture
    {
        [Test]
        public void EachShapeHasItsSizeUnderAnUnevenScale()
        {
            T Scaled<T>(float x) where T : TalusCollider =>
                Block(new Vector3(x, 0, 0), new Vector3(2, 3, 4)).AddComponent<T>();
            Scaled<TalusBoxCollider>(0).center = Vector3.up;
            Scaled<TalusSphereCollider>(10);
            Scaled<TalusCapsuleCollider>(20);
            Scaled<TalusCylinderCollider>(30).direction = LocalAxis.Z;
            Scaled<TalusMeshCollider>(40);
            Scaled<TalusMeshCollider>(50).convex = true;
            Scaled<TalusVoxelCollider>(60).voxels.Add(new Vector3Int(0, 1, 0));
            Place(0, -7, 0).AddComponent<TalusPlaneCollider>();
            foreach (var (x,
                top) in new[] { (0, 4.5f), (10, 2), (20, 3), (30, 1.5f), (40, 1.5f), (50, 1.5f), (61, 6), (900, -7) })
            {
                Assert.AreEqual(top, HeightAt(x, 1e-3f), 1e-3);
            }
        }

        [Test]
        public void ATerrainHasItsSlopeAndHoles()
        {
            var (heights, solid) = (new float[33, 33], new bool[32, 32]);
            for (var at = 0; at < heights.Length; at++) heights[at / 33, at % 33] = at % 33 / 32f;
            for (var at = 0; at < solid.Length; at++) solid[at / 32, at % 32] = at != 5 * 32 + 20;
            var data = new TerrainData { heightmapResolution = 33, size = new Vector3(32, 8, 64) };
            data.SetHeights(0, 0, heights);
            data.SetHoles(0, 0, solid);
            Place(100, 1, 0).AddComponent<TalusTerrainCollider>().terrainData = data;
            Assert.AreEqual(1 + 8 * 10.5 / 32, HeightAt(110.5f, 61), 0.01);
            Assert.IsTrue(float.IsNaN(HeightAt(120.5f, 11)));
        }

        [Test]
        public void AColliderBelowABodyTurnsWithItAndIsNamedInHits()
        {
            var body = Crate(0, 0, 0, Motion.Kinematic);
            var arm = Place(3, 0, 0, body).AddComponent<TalusSphereCollider>();
            body.Teleport(Vector3.zero, Quaternion.Euler(0, 90, 0));
            Assert.IsTrue(Stage.Raycast(new Vector3(0, 5, -3), Vector3.down, out var hit));
            Assert.AreSame(arm, hit.Collider);
            Assert.AreSame(body, hit.Actor);
            Assert.IsFalse(Stage.Raycast(new Vector3(0, 5, -3), Vector3.down, out _, ignored: body));
            arm.enabled = false;
            Assert.IsTrue(float.IsNaN(HeightAt(0, -3)));
        }

        [Test]
        public void AColliderJoinsABodyThatIsAddedLater()
        {
            var thing = Place(0, 0, 0).AddComponent<TalusBoxCollider>().gameObject;
            Assert.AreEqual(0.5, HeightAt(0, 0), 1e-4);
            thing.AddComponent<TalusBody>();
            Simulate(1);
            Assert.AreEqual(0.5 - G / 2, HeightAt(0, 0), 0.1);
            Object.DestroyImmediate(thing.GetComponent<TalusBody>());
            Simulate(1);
            Assert.AreEqual(0.5 - G / 2, HeightAt(0, 0), 0.1);
        }

        [Test]
        public void AChangedMaterialReachesItsColliders()
        {
            var material = ScriptableObject.CreateInstance<TalusMaterial>();
            Floor().material = material;
            foreach (var surface in new[] { 3, 4 })
            {
                material.surfaceType = surface;
                TalusWorld.ApplyAsset(material);
                Assert.IsTrue(Stage.SphereCast(Vector3.up * 5, 1, Vector3.down, out var hit));
                Assert.AreEqual((uint)surface, hit.Native.SurfaceType);
                Assert.AreEqual(4, hit.Distance, 1e-3);
            }
        }

        [Test]
        public void AnOverlapFindsAsManyAsThereIsRoomFor()
        {
            foreach (var x in new[] { 0, 2, 4, 20 }) Crate(x, 0, 0);
            Assert.AreEqual(3, Stage.OverlapSphere(Vector3.zero, 5, new TalusHit[8]));
            var few = new TalusHit[2];
            Assert.AreEqual(2, Stage.OverlapSphere(Vector3.zero, 5, few));
            Assert.Less(few[1].Actor.transform.position.x, 5);
        }
    }
}
