using System;
using System.Collections;
using System.Collections.Generic;
using System.Linq;
using System.Text.RegularExpressions;
using NUnit.Framework;
using UnityEngine;
using UnityEngine.TestTools;

namespace Talus.Unity.Tests
{
    public sealed class EventTests : WorldFixture
    {
        [Test]
        public void EachSideSeesAHitFromWhereItIs()
        {
            var (below, above) = (Crate(0, 0, 0, Motion.Static), Crate(0, 2, 0));
            var hits = new List<TalusEvent>();
            foreach (var body in new[] { below, above })
            {
                body.notifyHit = Notify.Yes;
                body.Hit += hits.Add;
            }
            Simulate(1);
            Assert.AreEqual(2, hits.Count);
            var (fell, struck) = (hits.Single(hit => hit.Actor == above), hits.Single(hit => hit.Actor == below));
            Assert.AreSame(below, fell.Other);
            Assert.AreSame(above.GetComponent<TalusCollider>(), struck.OtherCollider);
            AssertNear(Vector3.up, fell.Normal, 1e-3f);
            AssertNear(Vector3.down, struck.Normal, 1e-3f);
            AssertNear(Vector3.down * MathF.Sqrt(2 * G), fell.Velocity, 0.25f);
        }

        [Test]
        public void AnOverlapEndsWhenTheOtherIsDisabledAndNotWhenItIsOnlyChanged()
        {
            var (trigger, crate) = (Crate(0, 0, 0, Motion.Static), Crate(0, 0, 0, Motion.Kinematic));
            trigger.preset = "Trigger";
            var seen = new List<(EventKind, TalusActor)>();
            trigger.OverlapBegan += e => seen.Add((e.Kind, e.Other));
            trigger.OverlapEnded += e => seen.Add((e.Kind, e.Other));
            Simulate(0.1f);
            crate.mass = 5;
            crate.Apply();
            Simulate(0.1f);
            crate.gameObject.SetActive(false);
            Simulate(0.1f);
            Assert.IsTrue(seen.SequenceEqual(new (EventKind,
                TalusActor)[] { (EventKind.OverlapBegin, crate), (EventKind.OverlapEnd, crate) }));
        }

        [UnityTest]
        public IEnumerator AHandlerMayDestroyOrThrow()
        {
            Floor();
            var crates = new[] { Crate(0, 1, 0), Crate(2, 1, 0), Crate(4, 1, 0) };
            var sleeps = 0;
            foreach (var crate in crates) crate.notifyHit = crate.notifySleep = Notify.Yes;
            crates[0].Hit += e => UnityEngine.Object.Destroy(e.Actor.gameObject);
            crates[1].Hit += _ => throw new FormatException("On purpose");
            crates[2].FellAsleep += _ => sleeps++;
            LogAssert.Expect(LogType.Exception, new Regex("On purpose"));
            yield return new WaitForSeconds(2);
            Assert.AreEqual(1, sleeps);
            Assert.AreEqual(0, HeightAt(0, 0), 1e-3);
        }

        [Test]
        public void TheWorldHearsCuesAndDisablesWhatLeavesItsBounds()
        {
            Floor();
            (Stage.boundsAction, Stage.bounds) =
                (BoundsAction.Disable, new Bounds(Vector3.zero, new Vector3(400, 6, 400)));
            Crate(0, 2, 0).notifyWorldHit = true;
            var lost = Crate(80, 0, 0);
            var kinds = new HashSet<EventKind>();
            Stage.AnyEvent += e => kinds.Add(e.Kind);
            Simulate(1.5f);
            Assert.IsTrue(kinds.SetEquals(new[] { EventKind.WorldHit, EventKind.ImpactCue, EventKind.OutOfBounds }));
            Assert.IsFalse(lost.gameObject.activeSelf);
        }
    }
}
