using System.Collections;
using System.Linq;
using NUnit.Framework;
using UnityEngine;
using UnityEngine.TestTools;

namespace Talus.Unity.Tests
{
    public sealed class BoneTests : WorldFixture
    {
        /// <summary>Gives a model a row of bones along X, 0.4 m apart.</summary>
        public static Transform[] AddBones(GameObject model, int count)
        {
            var bones = new Transform[count];
            for (var at = 0; at < count; at++)
            {
                bones[at] = new GameObject($"Bone {at}").transform;
                bones[at].SetParent(at == 0 ? model.transform : bones[at - 1], false);
                bones[at].localPosition = at == 0 ? Vector3.zero : Vector3.right * 0.4f;
            }
            return bones;
        }

        /// <summary>The corners of a box along each bone.</summary>
        public static SkinnedMeshRenderer AddSkin(GameObject model, Transform[] bones)
        {
            var corners = Enumerable.Range(0, 8).Select(bits =>
                new Vector3((bits & 1) * 0.4f, (bits & 2) * 0.05f - 0.05f, (bits & 4) * 0.025f - 0.05f));
            var skin = model.AddComponent<SkinnedMeshRenderer>();
            skin.bones = bones;
            skin.sharedMesh = new Mesh
            {
                vertices = bones.SelectMany(bone => corners.Select(corner =>
                    model.transform.InverseTransformPoint(bone.TransformPoint(corner)))).ToArray(),
                boneWeights = bones.SelectMany((_, at) =>
                    corners.Select(_ => new BoneWeight { boneIndex0 = at, weight0 = 1 })).ToArray(),
                bindposes = bones.Select(bone =>
                    bone.worldToLocalMatrix * model.transform.localToWorldMatrix).ToArray(),
            };
            return skin;
        }

        [UnityTest]
        public IEnumerator AChainSagsToARestAndIsPutBackWhenDisabled()
        {
            var model = Place(0, 5, 0);
            model.transform.localScale = Vector3.one * 2;
            var bones = AddBones(model, 3);
            var chain = model.AddComponent<TalusBoneChain>();
            chain.chains.Add(new ChainSettings { root = bones[0] });
            yield return new WaitForSeconds(2);
            var rest = bones[2].position;
            Assert.Less(rest.y, 4.97);
            Assert.AreEqual(0.8, Vector3.Distance(bones[1].position, rest), 1e-3);
            yield return new WaitForSeconds(1);
            AssertNear(rest, bones[2].position, 0.005f);
            chain.enabled = false;
            AssertNear(new Vector3(1.6f, 5, 0), bones[2].position, 1e-4f);
        }

        [UnityTest]
        public IEnumerator ASharingChainRestsOnWhatThePublisherFinds()
        {
            var owner = Place(0, 5, 0).AddComponent<TalusBody>();
            (owner.motion, owner.preset) = (Motion.Kinematic, "Pawn");
            var publisher = owner.gameObject.AddComponent<TalusSharedPublisher>();
            Place(0, 4.3f, 0).AddComponent<TalusBoxCollider>().size = new Vector3(4, 1, 4);
            var bones = AddBones(owner.gameObject, 3);
            var chain = owner.gameObject.AddComponent<TalusBoneChain>();
            chain.chains.Add(new ChainSettings { root = bones[0], stiffness = AnimationCurve.Constant(0, 1, 0) });
            (chain.simpleWorldCollision, chain.source) = (true, GatherSource.Shared);
            yield return new WaitForSeconds(1.5f);
            Assert.AreEqual(4.83, bones[2].position.y, 0.01);
            publisher.enabled = false;
            yield return new WaitForSeconds(1.5f);
            Assert.Less(bones[2].position.y, 4.4);
        }

        [UnityTest]
        public IEnumerator AChainRestsOnTheGroundThatItsBodyReports()
        {
            var owner = Place(0, 5, 0).AddComponent<TalusBody>();
            (owner.motion, owner.GroundProvider) = (Motion.Kinematic, new Ledge());
            var bones = AddBones(owner.gameObject, 3);
            var chain = owner.gameObject.AddComponent<TalusBoneChain>();
            chain.chains.Add(new ChainSettings { root = bones[0], stiffness = AnimationCurve.Constant(0, 1, 0) });
            chain.simpleWorldCollision = true;
            yield return new WaitForSeconds(1.5f);
            Assert.AreEqual(Ledge.Height + 0.03, bones[2].position.y, 0.01);
        }

        [UnityTest]
        public IEnumerator ARagdollFollowsItsAnimationUntilItIsLetGo()
        {
            Floor();
            var model = Place(2, 1, 0);
            model.transform.rotation = Quaternion.Euler(0, 90, 0);
            var bones = AddBones(model, 3);
            AddSkin(model, bones);
            var ragdoll = model.AddComponent<TalusRagdoll>();
            ragdoll.mode = RagdollMode.Animated;
            model.transform.position += Vector3.up;
            yield return new WaitForSeconds(0.2f);
            Assert.IsTrue(Stage.Raycast(new Vector3(2, 5, -1), Vector3.down, out var hit, channel: Channel.Camera));
            Assert.AreSame(bones[2], ragdoll.GetBone((int)hit.Native.Item));
            Assert.AreEqual(2.07, hit.Point.y, 0.02);

            ragdoll.boneSettings.Add(new RagdollBoneSettings { bone = bones[2] });
            ragdoll.Apply();
            yield return new WaitForSeconds(1);
            AssertNear(new Vector3(2, 2, -0.8f), bones[2].position, 0.02f);
            Assert.Less(bones[2].TransformPoint(Vector3.right * 0.4f).y, 1.75);

            ragdoll.mode = RagdollMode.Simulated;
            ragdoll.Apply();
            yield return new WaitForSeconds(3);
            foreach (var bone in bones) Assert.AreEqual(0.07, bone.position.y, 0.05);
        }

        [UnityTest]
        public IEnumerator ARagdollStartsInThePoseThatItsBonesHave()
        {
            Stage.gravity = Vector3.zero;
            var model = Place(0, 0, 0);
            var bones = AddBones(model, 3);
            AddSkin(model, bones);
            bones[1].localRotation = Quaternion.Euler(0, 0, 30);
            var bent = bones[2].position;
            var ragdoll = model.AddComponent<TalusRagdoll>();
            yield return new WaitForSeconds(0.3f);
            AssertNear(bent, bones[2].position, 0.01f);
            AssertNear(bent, ragdoll.GetBody(bones[2]).GetState().Pose.Position, 0.01f);
        }

        private sealed class Ledge : IGroundProvider
        {
            public const float Height = 4.7f;

            public GroundReport FindGround(BodyId body)
            {
                var report = GroundReport.Defaults();
                (report.Answer, report.Point) = (GroundAnswer.Hit, Vector3.up * Height);
                return report;
            }
        }
    }
}
