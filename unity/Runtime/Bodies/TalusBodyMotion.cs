using System;
using UnityEngine;
using UnityPose = UnityEngine.Pose;

namespace Talus.Unity
{
    // The commonest calls in Unity's terms. Native has the rest.
    public sealed partial class TalusBody
    {
        /// <summary>As of the last step. An interpolated transform is up to a step behind it.</summary>
        public Vector3 Position => Native.GetState().Pose.Position;

        /// <summary>As of the last step.</summary>
        public Quaternion Rotation => Native.GetState().Pose.Rotation;

        /// <summary>m/s, of the centre of mass. It is kept while the body is disabled.</summary>
        public Vector3 Velocity
        {
            get => Native.GetState().LinearVelocity;
            set => SetVelocity(Native, value, AngularVelocity);
        }

        /// <summary>rad/s, about the world's axes.</summary>
        public Vector3 AngularVelocity
        {
            get => Native.GetState().AngularVelocity;
            set => SetVelocity(Native, Velocity, value);
        }

        public bool IsAsleep => Native.GetState().Asleep;

        /// <summary>Newtons, for the next step. Call it from <c>FixedUpdate</c>.</summary>
        public void ApplyForce(Vector3 force) => Native.ApplyForce(force);

        /// <summary>The same at a point in the world.</summary>
        public void ApplyForceAt(Vector3 force, Vector3 point) => Native.ApplyForceAt(force, point);

        /// <summary>N·m about the world's axes, for the next step.</summary>
        public void ApplyTorque(Vector3 torque) => Native.ApplyTorque(torque);

        /// <summary>N·s, at once.</summary>
        public void ApplyImpulse(Vector3 impulse) => Native.ApplyImpulse(impulse);

        /// <summary>The same at a point in the world.</summary>
        public void ApplyImpulseAt(Vector3 impulse, Vector3 point) => Native.ApplyImpulseAt(impulse, point);

        /// <summary>Puts it and its transform somewhere else at once, with no contacts on the way.</summary>
        public void Teleport(Vector3 position, Quaternion rotation)
        {
            var pose = new UnityPose(position, rotation);
            Native.Teleport(pose);
            transform.SetPose(pose);
            follower?.Jump(pose);
        }

        /// <summary>Has a kinematic body reach a pose in the next step, with its transform interpolated.</summary>
        public void MoveTo(Vector3 position, Quaternion rotation)
        {
            ReadOnlySpan<BodyId> id = stackalloc[] { Native.Id };
            Simulation.World.SetBodyTargets(id, stackalloc Pose[] { new UnityPose(position, rotation) });
            if (follower != null) follower.TransformLeads = false;
        }

        private void SetVelocity(Body native, Vector3 linear, Vector3 angular)
        {
            native.SetVelocity(linear, angular);
            if (follower != null) follower.TransformLeads = false;
        }
    }
}
