using System.Collections;
using NUnit.Framework;
using UnityEngine;
using UnityEngine.TestTools;

namespace Talus.Unity.Tests
{
    public sealed class CharacterTests : WorldFixture
    {
        [Test]
        public void ItWalksUpAStepAndJumps()
        {
            Floor();
            var step = Place(3, 0, 0).AddComponent<TalusBoxCollider>();
            step.size = new Vector3(4, 0.6f, 4);
            var hero = Place(0, 0, 0).AddComponent<TalusCharacter>();
            hero.WalkVelocity = Vector3.right * 2;
            Simulate(1.5f);
            AssertNear(new Vector3(3, 0.3f, 0), hero.transform.position, 0.15f);
            Assert.IsTrue(hero.TryGetFloor(out var floor));
            Assert.AreSame(step, floor.Collider);
            hero.WalkVelocity = Vector3.zero;
            hero.Launch(Vector3.up * (G / 2));
            Simulate(0.5f);
            Assert.IsFalse(hero.IsGrounded);
            Assert.AreEqual(0.3 + G / 8, hero.transform.position.y, 0.07);
        }

        [UnityTest]
        public IEnumerator TurningItsTransformInEveryFrameDoesNotSlowIt()
        {
            Floor();
            var hero = Place(0, 0, 0).AddComponent<TalusCharacter>();
            hero.WalkVelocity = Vector3.forward * 3;
            var (start, heading) = (Time.timeAsDouble, Quaternion.identity);
            while (Time.timeAsDouble < start + 1)
            {
                hero.transform.rotation = heading = Quaternion.Euler(0, (float)(Time.timeAsDouble - start) * 90, 0);
                yield return null;
            }
            AssertNear(Vector3.forward * 3, hero.transform.position, 0.2f);
            Assert.Less(Quaternion.Angle(heading, hero.transform.rotation), 1);
            Assert.IsTrue(hero.IsGrounded);
        }

        [Test]
        public void ItRidesALiftAndCrouches()
        {
            var lift = Crate(0, -0.5f, 0, Motion.Kinematic);
            var hero = Place(0, 0, 0).AddComponent<TalusCharacter>();
            lift.Velocity = Vector3.up;
            hero.Crouch = true;
            Simulate(2);
            Assert.AreEqual(2, hero.transform.position.y, 0.05);
            Assert.AreEqual(2 + hero.crouchHeight, HeightAt(0, 0), 0.05);
        }
    }
}
