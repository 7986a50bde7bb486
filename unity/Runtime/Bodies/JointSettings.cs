using System;
using UnityEngine;

namespace Talus.Unity
{
    /// <summary>
    /// The limits and the motor of one axis of a joint. Turns and the swing are in degrees, and the rest in metres.
    /// </summary>
    [Serializable]
    public sealed class JointAxisSettings
    {
        [Tooltip("X is the joint's Axis. Turn X is a hinge's angle or a ball's twist, and Swing is a ball's cone.")]
        public JointAxis axis = JointAxis.TurnX;

        [Tooltip("Only moves and turns can be locked.")]
        public Freedom freedom = Freedom.Free;

        [Tooltip("Metres or degrees, if it is limited.")]
        public float lower;

        [Tooltip("Metres or degrees, if it is limited.")]
        public float upper;

        [Tooltip("N/m or N·m/rad of a soft limit. 0 is a hard one."), Min(0)]
        public float limitStiffness;

        [Tooltip("N·s/m or N·m·s/rad of a soft limit."), Min(0)]
        public float limitDamping;

        [Tooltip("Whether Stiffness and Damping give a force, or an acceleration whatever the masses.")]
        public MotorMode motorMode = MotorMode.Force;

        [Tooltip("Metres or degrees, toward which Stiffness pulls.")]
        public float targetPosition;

        [Tooltip("Metres or degrees a second, toward which Damping pulls.")]
        public float targetVelocity;

        [Tooltip("For each metre or radian. The motor is off while this and Damping are 0."), Min(0)]
        public float stiffness;

        [Tooltip("For each m/s or rad/s."), Min(0)]
        public float damping;

        [Tooltip("N or N·m. 0 is no limit."), Min(0)]
        public float maxForce;

        internal JointAxisDef ToDef()
        {
            var unit = axis is >= JointAxis.TurnX and <= JointAxis.Swing ? Mathf.Deg2Rad : 1;
            var def = JointAxisDef.Defaults();
            def.Freedom = freedom;
            def.Lower = lower * unit;
            def.Upper = upper * unit;
            def.LimitStiffness = limitStiffness;
            def.LimitDamping = limitDamping;
            def.MotorMode = motorMode;
            def.TargetPosition = targetPosition * unit;
            def.TargetVelocity = targetVelocity * unit;
            def.Stiffness = stiffness;
            def.Damping = damping;
            def.MaxForce = maxForce;
            return def;
        }
    }

    /// <summary>A motor that turns a joint toward a whole rotation.</summary>
    [Serializable]
    public sealed class JointDriveSettings
    {
        [Tooltip("Whether Stiffness and Damping give a torque, or an acceleration whatever the masses.")]
        public MotorMode motorMode = MotorMode.Force;

        [Tooltip("Euler angles in the joint's frame, in degrees.")]
        public Vector3 target;

        [Tooltip("For each radian. The drive is off while this and Damping are 0."), Min(0)]
        public float stiffness;

        [Tooltip("For each rad/s."), Min(0)]
        public float damping;

        [Tooltip("N·m about each axis. 0 is no limit."), Min(0)]
        public float maxTorque;

        internal JointDrive ToDef()
        {
            var def = JointDrive.Defaults();
            def.MotorMode = motorMode;
            def.Target = Quaternion.Euler(target);
            def.Stiffness = stiffness;
            def.Damping = damping;
            def.MaxTorque = maxTorque;
            return def;
        }
    }
}
