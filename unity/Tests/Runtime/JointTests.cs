using NUnit.Framework;
using UnityEngine;

namespace Talus.Unity.Tests
{
    public sealed class JointTests : WorldFixture
    {
        [Test]
        public void AHingeMotorTurnsItsBodyAboutItsAxisUpToItsLimit()
        {
            var door = Crate(3, 0, 0);
            var hinge = door.gameObject.AddComponent<TalusJoint>();
            (hinge.kind, hinge.axis, hinge.anchor) = (JointKind.Hinge, Vector3.up, Vector3.left);
            hinge.axes.Add(
                new JointAxisSettings { freedom = Freedom.Limited, upper = 90, targetVelocity = 60, damping = 1000 });
            Simulate(1);
            Assert.Less(Quaternion.Angle(Quaternion.Euler(0, 60, 0), door.transform.rotation), 3);
            hinge.Apply();
            Simulate(2);
            AssertNear(new Vector3(2, 0, -1), door.transform.position, 0.03f);
        }

        [Test]
        public void ARodHoldsItsLengthWhileBothEndsAreThere()
        {
            var (hook, weight) = (Crate(0, 5, 0, Motion.Kinematic), Crate(3, 5, 0));
            var rod = weight.gameObject.AddComponent<TalusJoint>();
            (rod.kind, rod.connectedBody, rod.matchAnchors) = (JointKind.Distance, hook, false);
            Simulate(0.8f);
            Assert.AreEqual(3, Vector3.Distance(hook.Position, weight.Position), 0.03);
            hook.enabled = false;
            hook.enabled = true;
            Simulate(0.8f);
            Assert.AreEqual(3, Vector3.Distance(hook.Position, weight.Position), 0.06);
            Object.DestroyImmediate(hook.gameObject);
            Simulate(2);
            Assert.Less(weight.Position.y, -5);
        }

        [Test]
        public void AJointBreaksOnceUnderTooMuchWeight()
        {
            var weight = Crate(0, 0, 0);
            var joint = weight.gameObject.AddComponent<TalusJoint>();
            var breaks = 0;
            joint.Broke += _ => breaks++;
            (weight.mass, joint.breakForce) = (95, 1000);
            Simulate(0.3f);
            Assert.IsFalse(joint.IsBroken);
            weight.mass = 110;
            weight.Apply();
            Simulate(0.5f);
            Assert.AreEqual(1, breaks);
            joint.breakForce = 0;
            joint.Repair();
            Simulate(1);
            AssertNear(Vector3.zero, weight.Position, 0.05f);
        }
    }
}
