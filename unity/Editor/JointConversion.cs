using UnityEditor;
using UnityEngine;
using UnityJoint = UnityEngine.Joint;

namespace Talus.Unity.Editor
{
    /// <summary>Adds our counterpart beside one of Unity's joints.</summary>
    internal static class JointConversion
    {
        /// <summary>False if its other end has not been converted.</summary>
        public static bool Convert(UnityJoint old)
        {
            var other = old.connectedBody != null ? old.connectedBody.GetComponent<TalusActor>() : null;
            if ((old.connectedBody != null && other == null) || old.connectedArticulationBody != null)
            {
                SceneConversion.Warn(old, "its connected body has not been converted, so it stays");
                return false;
            }
            var joint = Undo.AddComponent<TalusJoint>(old.gameObject);
            (joint.connectedBody, joint.collide) = (other, old.enableCollision);
            (joint.anchor, joint.axis) = (old.anchor, old.axis != Vector3.zero ? old.axis : Vector3.right);
            (joint.matchAnchors, joint.connectedAnchor) = (old.autoConfigureConnectedAnchor, old.connectedAnchor);
            (joint.breakForce, joint.breakTorque) = (ZeroIfEndless(old.breakForce), ZeroIfEndless(old.breakTorque));
            if (old is HingeJoint hinge) Fill(joint, hinge);
            if (old is SpringJoint spring) Fill(joint, spring);
            if (old is CharacterJoint ball) Fill(joint, ball);
            if (old is ConfigurableJoint any) Fill(joint, any);
            return true;
        }

        private static float ZeroIfEndless(float limit) => limit < float.MaxValue ? limit : 0;

        private static JointAxisSettings Add(TalusJoint joint, JointAxis axis, Freedom freedom,
            float lower, float upper)
        {
            var settings = new JointAxisSettings
            {
                axis = axis,
                freedom = freedom,
                lower = Mathf.Min(lower, upper),
                upper = Mathf.Max(lower, upper)
            };
            joint.axes.Add(settings);
            return settings;
        }

        private static void Fill(TalusJoint joint, HingeJoint old)
        {
            joint.kind = JointKind.Hinge;
            var turn = Add(joint, JointAxis.TurnX, old.useLimits ? Freedom.Limited : Freedom.Free, old.limits.min,
                old.limits.max);
            if (old.useMotor && old.motor.force > 0)
            {
                // A motor that is stiff enough for its force to be the limit.
                (turn.motorMode, turn.damping) = (MotorMode.Acceleration, 1000);
                (turn.targetVelocity, turn.maxForce) = (old.motor.targetVelocity, ZeroIfEndless(old.motor.force));
            }
            else if (old.useSpring)
            {
                (turn.targetPosition, turn.stiffness, turn.damping) =
                    (old.spring.targetPosition, old.spring.spring, old.spring.damper);
            }
        }

        // Unity's pulls only outside its two distances, as a soft limit does.
        private static void Fill(TalusJoint joint, SpringJoint old)
        {
            joint.kind = JointKind.Spring;
            if (old.spring <= 0) return;
            var distance = Add(joint, JointAxis.Distance, Freedom.Limited, old.minDistance, old.maxDistance);
            (distance.limitStiffness, distance.limitDamping) = (old.spring, old.damper);
        }

        // Unity measures the twist of these two kinds the other way round.
        private static void Fill(TalusJoint joint, CharacterJoint old)
        {
            (joint.kind, joint.secondaryAxis) = (JointKind.Ball, old.swingAxis);
            Add(joint, JointAxis.TurnX, Freedom.Limited, -old.highTwistLimit.limit, -old.lowTwistLimit.limit);
            Add(joint, JointAxis.Swing, Freedom.Limited, 0, Mathf.Max(old.swing1Limit.limit, old.swing2Limit.limit));
        }

        private static void Fill(TalusJoint joint, ConfigurableJoint old)
        {
            void Limit(JointAxis axis, ConfigurableJointMotion motion, float lower, float upper) => Add(joint, axis,
                motion == ConfigurableJointMotion.Locked ? Freedom.Locked
                    : motion == ConfigurableJointMotion.Limited ? Freedom.Limited : Freedom.Free,
                lower, upper);
            (joint.kind, joint.secondaryAxis) = (JointKind.SixDof, old.secondaryAxis);
            var reach = old.linearLimit.limit;
            Limit(JointAxis.MoveX, old.xMotion, -reach, reach);
            Limit(JointAxis.MoveY, old.yMotion, -reach, reach);
            Limit(JointAxis.MoveZ, old.zMotion, -reach, reach);
            Limit(JointAxis.TurnX, old.angularXMotion, -old.highAngularXLimit.limit, -old.lowAngularXLimit.limit);
            Limit(JointAxis.TurnY, old.angularYMotion, -old.angularYLimit.limit, old.angularYLimit.limit);
            Limit(JointAxis.TurnZ, old.angularZMotion, -old.angularZLimit.limit, old.angularZLimit.limit);
            SceneConversion.Warn(old, "its limits are converted as hard ones, and its drives are not");
        }
    }
}
