using System.Linq;
using NUnit.Framework;
using UnityEngine;

namespace Talus.Unity.Tests
{
    public sealed class DestructibleTests : WorldFixture
    {
        private static readonly Vector3 Size = new Vector3(4, 2, 0.5f);

        [Test]
        public void OneRendererDrawsItInPlaceOfItsOwn()
        {
            var wall = Wall(Size);
            wall.transform.rotation = Quaternion.Euler(0, 30, 0);
            wall.interiorMaterial = new UnityEngine.Material(wall.GetComponent<MeshRenderer>().sharedMaterials[0]);
            Assert.AreEqual(2, wall.Renderer.sharedMesh.subMeshCount);
            Assert.AreSame(wall.interiorMaterial, wall.Renderer.sharedMaterials[1]);
            Assert.IsTrue(wall.GetComponent<MeshRenderer>().forceRenderingOff);
            var local = Drawn(wall).Select(wall.transform.InverseTransformPoint).ToArray();
            AssertNear(Vector3.one / 2, local.Aggregate(Vector3.Max), 1e-3f);
            AssertNear(-Vector3.one / 2, local.Aggregate(Vector3.Min), 1e-3f);
            wall.enabled = false;
            Assert.IsFalse(wall.GetComponent<MeshRenderer>().forceRenderingOff);
        }

        [Test]
        public void ItsPiecesAreDrawnWhereTheyCollideAndNoneIsLost()
        {
            Floor();
            foreach (var mirror in new[] { 1, -1 })
            {
                var wall = Wall(Vector3.Scale(Size, new Vector3(mirror, 1, 1)));
                var breaks = 0;
                wall.Broke += _ => breaks++;
                Stage.Explode(new Vector3(1, 1.5f, 0.3f), 3, 400, 6);
                Simulate(1);
                Assert.Greater(breaks, 3);
                Assert.AreEqual(4, DrawnVolume(wall) * mirror, 0.01);
                var hits = new TalusHit[32];
                foreach (var vertex in Drawn(wall).Where((_, at) => at % 9 == 0))
                {
                    Assert.IsTrue(hits.Take(Stage.OverlapSphere(vertex, 0.02f, hits)).Any(hit => hit.Actor == wall));
                    Assert.IsTrue(
                        wall.Renderer.localBounds.Contains(wall.Renderer.transform.InverseTransformPoint(vertex)));
                }
                wall.Rebuild();
                Assert.AreEqual(2, HeightAt(1, 0), 1e-3);
                wall.enabled = false;
            }
        }

        [Test]
        public void AnEventNamesTheTransformOfThePieceThatBrokeOff()
        {
            var wall = Wall(Size);
            var (piece, trails) = (default(Transform), 0);
            wall.notifyTrailing = true;
            wall.Broke += e => piece = wall.GetPiece(e.Item);
            wall.Trailed += _ => trails++;
            wall.ApplyDamage(new Vector3(0, 1, 0), 10, 400, 5);
            Simulate(2);
            Assert.Less(piece.position.y, -5);
            Assert.Greater(trails, 0);
        }

        [Test]
        public void RemovedDebrisIsNotDrawn()
        {
            var wall = Wall(Size);
            wall.debrisFilters.Add(new DebrisFilterSettings { maxSize = 10, removeAtOnce = true });
            var removed = 0f;
            wall.Removed += e => removed += e.Native.Volume;
            wall.ApplyDamage(new Vector3(0, 2, 0), 2, 400);
            Simulate(0.1f);
            Assert.Greater(removed, 0.1);
            Assert.AreEqual(4 - removed, DrawnVolume(wall), 0.01);
        }

        [Test]
        public void ChunksThatAreCutInPlayAreDrawnToo()
        {
            var pane = Wall(Size);
            (pane.fracture.cells, pane.shatter.enabled) = (1, true);
            var whole = pane.Renderer.sharedMesh.vertexCount;
            pane.ApplyDamage(new Vector3(0, 1, 0.25f), 1, 400, 3);
            Simulate(0.3f);
            Assert.Greater(pane.Renderer.sharedMesh.vertexCount, 5 * whole);
            Assert.AreEqual(4, DrawnVolume(pane), 0.01);
        }

        [Test]
        public void CopiesShareOneMeshAndANewSettingKeepsTheDamage()
        {
            var (wall, twin) = (Wall(Size), Wall(Size));
            twin.transform.position += Vector3.forward * 10;
            Assert.AreSame(wall.Renderer.sharedMesh, twin.Renderer.sharedMesh);
            wall.ApplyDamage(new Vector3(0, 2, 0), 2, 400);
            Simulate(0.1f);
            (wall.impact.hardness, wall.preset) = (5, "Debris");
            wall.Apply();
            Assert.Greater(wall.Native.GetState().Pieces, 1);
            Assert.AreEqual(1u, twin.Native.GetState().Pieces);
        }

        /// <summary>Its vertices in the world, as Unity skins them.</summary>
        private static Vector3[] Drawn(TalusDestructible destructible)
        {
            var mesh = destructible.Renderer.sharedMesh;
            var matrices = destructible.Renderer.bones.Zip(mesh.bindposes,
                (bone, bind) => bone.localToWorldMatrix * bind).ToArray();
            return mesh.vertices.Zip(mesh.boneWeights,
                (vertex, weight) => matrices[weight.boneIndex0].MultiplyPoint3x4(vertex)).ToArray();
        }

        private static float DrawnVolume(TalusDestructible destructible)
        {
            var (points, corners, volume) = (Drawn(destructible), destructible.Renderer.sharedMesh.triangles, 0f);
            for (var at = 0; at < corners.Length; at += 3)
            {
                volume += Vector3.Dot(points[corners[at]],
                    Vector3.Cross(points[corners[at + 1]], points[corners[at + 2]])) / 6;
            }
            return volume;
        }

        private TalusDestructible Wall(Vector3 size) => Block(Vector3.up, size).AddComponent<TalusDestructible>();
    }
}
