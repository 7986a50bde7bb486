using System;
using System.Collections;
using System.Text.RegularExpressions;
using NUnit.Framework;
using UnityEngine;
using UnityEngine.TestTools;

namespace Talus.Unity.Tests
{
    public sealed class BodyTests : WorldFixture
    {
        [UnityTest]
        public IEnumerator ACrateFallsAndComesToRestOnTheFloor()
        {
            Floor();
            var crate = Crate(0, 2, 0);
            yield return new WaitForSeconds(2);
            AssertNear(new Vector3(0, 0.5f, 0), crate.transform.position, 0.01f);
            Assert.IsTrue(crate.IsAsleep);
        }

        [UnityTest]
        public IEnumerator AnInterpolatedTransformMovesEvenlyBetweenSteps()
        {
            var crate = Crate(0, 0, 0);
            crate.enableGravity = false;
            crate.Velocity = Vector3.right * 3;
            yield return new WaitForSeconds(0.1f);
            var lag = Time.timeAsDouble * 3 - crate.transform.position.x;
            for (var frame = 0; frame < 20; frame++)
            {
                yield return null;
                Assert.AreEqual(Time.timeAsDouble * 3 - lag, crate.transform.position.x, 1e-3);
            }
        }

        [UnityTest]
        public IEnumerator ATransformThatIsSetTakesItsBodyAlong()
        {
            var crate = Crate(0, 0, 0);
            crate.enableGravity = false;
            crate.Velocity = Vector3.right;
            yield return new WaitForSeconds(0.1f);
            crate.transform.position = new Vector3(0, 10, 0);
            yield return new WaitForSeconds(0.2f);
            AssertNear(new Vector3(0.2f, 10, 0), crate.transform.position, 0.1f);
            AssertNear(Vector3.right, crate.Velocity, 1e-4f);
        }

        [Test]
        public void ImpulsesAndForcesObeyNewton()
        {
            var crate = Crate(0, 0, 0);
            (crate.mass, crate.enableGravity) = (15, false);
            crate.ApplyImpulse(Vector3.right * 900);
            crate.ApplyForce(Vector3.up * 750);
            Simulate(0.1f);
            AssertNear(new Vector3(60, 1, 0), crate.Velocity, 1e-3f);
        }

        [Test]
        public void AKinematicBodyFollowsItsTransformAndPushes()
        {
            Stage.gravity = Vector3.zero;
            var (ram, crate) = (Crate(0, 0, 0, Motion.Kinematic), Crate(1.5f, 0, 0));
            for (var step = 1; step <= 50; step++)
            {
                ram.transform.position = Vector3.right * (0.04f * step);
                Simulate(0.02f);
            }
            AssertNear(Vector3.right * 2, ram.Position, 1e-3f);
            Assert.Greater(crate.transform.position.x, 2.95);
            ram.MoveTo(Vector3.up * 5, Quaternion.identity);
            Simulate(0.02f);
            AssertNear(Vector3.up * 5, ram.transform.position, 1e-3f);
        }

        [Test]
        public void AChangeOfMotionTakesEffectWithApply()
        {
            var crate = Crate(0, 10, 0, Motion.Kinematic);
            Simulate(0.5f);
            crate.motion = Motion.Dynamic;
            crate.Apply();
            Simulate(1);
            Assert.AreEqual(10 - G / 2, crate.transform.position.y, 0.1);
            crate.motion = Motion.Kinematic;
            crate.Apply();
            Simulate(1);
            Assert.AreEqual(10 - G / 2, crate.Position.y, 0.1);
        }

        [Test]
        public void ASleepingBodyStaysWhereItIsWhenItsParentFalls()
        {
            var parent = Crate(0, 10, 0);
            var child = Crate(5, 10, 0, parent: parent);
            child.startAwake = false;
            Simulate(1);
            Assert.Less(parent.transform.position.y, 6);
            AssertNear(new Vector3(5, 10, 0), child.transform.position, 1e-3f);
            Assert.IsTrue(child.IsAsleep);
        }

        [Test]
        public void AWeldedChildAddsItsMassAndStaysOnItsParent()
        {
            var parent = Crate(0, 10, 0);
            var child = Crate(2, 10, 0, parent: parent);
            (child.autoWeld, child.mass) = (true, 3);
            parent.AngularVelocity = Vector3.up * 2;
            Simulate(1);
            Assert.AreEqual(4, parent.Native.GetState().Mass, 1e-4);
            AssertNear(child.Position, child.transform.position, 1e-3f);
        }

        [Test]
        public void ADisabledBodyIsGoneAndKeepsItsVelocity()
        {
            var crate = Crate(0, 0, 0);
            crate.Velocity = Vector3.forward * 4;
            crate.gameObject.SetActive(false);
            Assert.IsTrue(float.IsNaN(HeightAt(0, 0)));
            Assert.Throws<InvalidOperationException>(() => crate.ApplyImpulse(Vector3.up));
            crate.gameObject.SetActive(true);
            Assert.AreEqual(0.5, HeightAt(0, 0), 1e-4);
            AssertNear(Vector3.forward * 4, crate.Velocity, 1e-4f);
        }

        [Test]
        public void AWorldThatIsEnabledAgainGoesOn()
        {
            var crate = Crate(0, 10, 0);
            Simulate(0.5f);
            Stage.enabled = false;
            Stage.enabled = true;
            Simulate(0.5f);
            Assert.AreEqual(-G, crate.Velocity.y, 1e-3);
        }

        [Test]
        public void ABadSettingIsLoggedAndCostsOnlyItsOwnBody()
        {
            var (bad, good) = (Crate(0, 0, 0), Crate(3, 0, 0));
            bad.preset = "Nonsense";
            LogAssert.Expect(LogType.Error, new Regex("TalusBody on \"Thing\".*Nonsense"));
            Simulate(1);
            Assert.AreEqual(-G, good.Velocity.y, 1e-3);
            bad.preset = "Pawn";
            bad.Apply();
            Assert.AreEqual(0.5, HeightAt(0, 0), 1e-4);
        }

        [Test]
        public void CustomCollisionLetsOneChannelThrough()
        {
            Floor();
            var ghost = Crate(0, 1, 0);
            ghost.preset = CustomCollision.PresetName;
            ghost.customCollision.responses.Add(
                new ChannelResponse { channel = "WorldStatic", response = Response.Ignore });
            Assert.AreEqual(1.5, HeightAt(0, 0), 1e-4);
            Simulate(1);
            Assert.Less(ghost.Position.y, -3);
        }

        [Test]
        public void AGravitySourceFollowsItsTransformAndYieldsToCustomGravity()
        {
            var source = Place(0, 0, 0).AddComponent<TalusGravitySource>();
            var crate = Crate(8, 0, 0);
            Simulate(0.1f);
            AssertNear(Vector3.left * (G * 0.1f), crate.Velocity, 1e-3f);
            source.transform.position = Vector3.right * 12;
            Simulate(0.1f);
            AssertNear(Vector3.zero, crate.Velocity, 1e-3f);
            crate.CustomGravity = new Updraught();
            Simulate(0.1f);
            AssertNear(Vector3.up * 0.2f, crate.Velocity, 1e-3f);
        }

        private sealed class Updraught : IGravitySource
        {
            public Vec3 GravityAt(BodyId body, in BodyState state) => Vector3.up * 2;
        }
    }
}
